/* A batch of small matrices on the CPU, with one member in each lane of a vector.
 *
 * Such a group does the index work once for all, and its fronts need no padding. One thread takes
 * it through the whole tree. fused/cpu/entries.h has the layout of L. */
#pragma once

#include "fused/factor.h"

/* Whether the batch is large enough, and its matrix small enough. */
bool sds_interleaving_pays(const Executor *on, const FrontTree *tree);

/* The factorization's pass, which serves the sweeps too. */
extern const PassMethods sds_interleaved_pass;

SDSStatus sds_interleaved_factorize(Factor *factor, const FactorJob *job);
SDSStatus sds_interleaved_solve(const Factor *factor, const SolveJob *job);
