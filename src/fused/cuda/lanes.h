/* The warp operations that the CUDA kernels spend on a submatrix of a front. An mma counts as the
 * multiply-adds of a warp that would do the same. */
#pragma once

#include "fused/cuda/tables.h"
#include "profile/trace.h"

static inline int64_t rounded_up(int32_t count, int32_t step)
{
    return (int64_t)blocks_of(count, step) * step;
}

/* Of the panel that starts at pivot `first`. */
static inline int32_t width_at(int32_t pivots, int32_t first)
{
    return extent_length(extent_before((Extent){first, first + PANEL}, pivots));
}

void sds_cuda_count_factorization(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
