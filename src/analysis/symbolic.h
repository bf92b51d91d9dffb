/* The symbolic factorization: from an order to the tree of fronts. */
#pragma once

#include "analysis/elimination_tree.h"
#include "analysis/fronts.h"

/* Builds the tree for a valid permutation. The tree's own order is an equivalent one: it has the
 * same pivots and fill. Given back, that order gives the same tree. Memory is linear in the pattern
 * and the borders. On failure the tree is empty. Free it through its pool. */
SDSStatus sds_fronts_build(const Crew *crew, const Pattern *pattern, const Ordering *ordering,
                           const SDSTuning *tuning, FrontTree *tree);
