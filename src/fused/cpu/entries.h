/* Single entries of a member's L, in either of the CPU's layouts. */
#pragma once

#include "fused/cpu/plan.h"
#include "fused/factor.h"

/* The interleaved layout has a vector for each entry of a front's pivot columns, by rows. The
 * diagonal holds the reciprocals of D. */
static inline int64_t interleaved_row(int64_t pivots, int64_t row)
{
    const int64_t above = lesser(row, pivots);
    return above * (above + 1) / 2 + (row - above) * pivots;
}

/* The place of a row's entry in the first column of a panel, in values. Those in the other columns
 * follow, `lanes` apart. In layout.h that holds only outside a factored diagonal block. */
static inline int64_t place_of_row(bool interleaved, const Front *front, int64_t row, int64_t start,
                                   int64_t lanes)
{
    if (interleaved)
        return (front->factor + interleaved_row(front->pivots, row) + start) * lanes;
    const int64_t width = panel_width(front->pivots, start);
    const int64_t origin = panel_origin(front->rows, start, width, front->is_small, lanes);
    return (front->factor + origin + sliver_of(row, lanes) * width) * lanes + (row & (lanes - 1));
}

/* Of any entry below the diagonal of a factored front. */
static inline int64_t place_of_entry(bool interleaved, const Front *front, int64_t row,
                                     int64_t column, int64_t lanes)
{
    const int64_t start = panel_start(column), width = panel_width(front->pivots, start);
    if (interleaved)
        return place_of_row(true, front, row, start, lanes) + (column - start) * lanes;
    const int64_t origin = panel_origin(front->rows, start, width, front->is_small, lanes);
    return (front->factor + origin) * lanes +
           place_in_panel(start, width, row - start, column - start, lanes);
}

/* As in PassMethods and FactorMethods. */
void sds_cpu_read_column(const Pass *pass, const void *lower, int32_t front, int32_t column,
                         double *values);
SDSStatus sds_cpu_schur(const Factor *factor, const SchurJob *job);
