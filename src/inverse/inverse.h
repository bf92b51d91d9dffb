/* Selected inversion: the entries of Z = inverse(L D L') on the pattern of L, from the root down.
 *
 * Z L = inverse(L') inverse(D) is upper triangular. So in a front, and for i >= j,
 *
 *     Z(i, j) = [i = j] / D(j) - the sum over k > j of Z(i, k) L(k, j)
 *
 * (Takahashi, Fagan and Chen). Each row is thus a backward sweep, which starts from its entries in
 * later columns. The border's come from the ancestors, and the others from later rows by symmetry.
 *
 * A plan's tasks run in reverse. One for a split front takes a block of rows, and counts the panels
 * that it has finished in the block's `progress`. The first block needs all the others, so it tells
 * the children. */
#pragma once

#include "fused/factor.h"

extern const PassMethods sds_cpu_inversion, sds_cuda_inversion;

/* They need that pass in the workspace. */
SDSStatus sds_cpu_invert(const Factor *factor, const InverseJob *job);
SDSStatus sds_cuda_invert(const Factor *factor, const InverseJob *job);

/* For the rules of both: no front passes on an update. */
static inline int64_t no_update(const PlanRules *rules, int32_t border)
{
    (void)rules, (void)border;
    return 0;
}
