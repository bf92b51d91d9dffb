/* wide_strategy 1: cuSOLVER and cuBLAS factor the wide fronts, between two launches of the kernel.
 *
 * The fronts with at least wide_host_min rows, and their ancestors, are the plan's top fronts. The
 * first launch factors the forest below them, whose roots have borders. The second only writes the
 * record. The libraries have just Cholesky, and cannot replace a pivot. So under a pivot_epsilon
 * their work is dropped, and the second launch factors the top fronts. */
#pragma once

#include "fused/cuda/kernel.h"
#include "fused/cuda/wide/libraries.h"
#include "fused/pass.h"

/* All zero where no front is wide. */
typedef struct {
    const Pass *pass;
    DenseLibraries *libraries; /* close them after a failure too */
    void *dense;               /* the front being factored, as a square matrix by columns */
    int32_t *library_info;
} WideFronts;

/* Sets is_top in the pass's rules, if any front is wide. */
SDSStatus sds_wide_choose(Pass *pass);

/* Loads the libraries if the pass needs them. */
SDSStatus sds_wide_open(WideFronts *wide, const Pass *pass, Pool *host, Pool *device);

/* Enqueues all that comes before the second launch. */
SDSStatus sds_wide_factorize(const WideFronts *wide, int32_t blocks,
                             const FactorArguments *arguments);
