/* The operations that the CPU's kernels spend on a submatrix of a front. A scalar operation counts
 * as one, with a single lane in use. */
#pragma once

#include "fused/cpu/layout.h"
#include "profile/trace.h"

static inline int64_t slivers_holding(Extent rows, int64_t lanes)
{
    return greater(slivers_in(rows.end, lanes) - sliver_of(rows.begin, lanes), 0);
}

/* With a triangle of this order, diagonal included. */
static inline int64_t substitution(int64_t width)
{
    return width * (width + 1) / 2;
}

void sds_cpu_count_factorization(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
