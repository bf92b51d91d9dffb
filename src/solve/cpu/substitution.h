/* Substitution with one panel of L and one right-hand side.
 *
 * `pivots` and `unknowns` start at the front's first pivot. `block` holds the rows in hand, a
 * vector for each of `slivers`. Every function takes the panel's width as a constant. */
#pragma once

#include "fused/cpu/front.h"
#include "solve/cpu/kernel.h"

/* What a task works on: some rows of a front. */
typedef struct {
    const Front *front;
    const real *pivots; /* NULL but for the last rows, which come first going backward */
    real *unknowns;
    Range slivers;
    Vector *block;
    int64_t lookahead; /* in bytes of L; the processor's own keeps up only with the forward sweep */
} Rows;

INLINE real *row_in_block(const Rows *rows, int64_t row)
{
    return (real *)rows->block + (row - rows->slivers.begin * LANES);
}

/* The slivers in hand that have rows below a panel's diagonal block. */
INLINE Range slivers_below(const Rows *rows, int64_t start, int64_t width)
{
    return (Range){greater(rows->slivers.begin, sliver_of(start + width, LANES)),
                   rows->slivers.end};
}

/* Solves for the panel's unknowns if its pivots are in hand, and subtracts their columns from the
 * block. The results go to `result`, which starts at the first sliver below the diagonal block. */
INLINE void forward_one(const int width, const Rows *rows, Vector *panel, int64_t start,
                        Vector *result)
{
    real y[PANEL];
    UNROLLED
    for (int j = 0; j < width; j++)
        y[j] = rows->unknowns[start + j];
    if (start >= rows->slivers.begin * LANES) {
        UNROLLED
        for (int j = 0; j < width; j++) {
            y[j] += *row_in_block(rows, start + j);
            UNROLLED
            for (int k = 0; k < j; k++)
                y[j] -= COUNTED(*diagonal_entry(panel, width, start, j, k) * y[k]);
            rows->unknowns[start + j] = y[j];
        }
    }
    const Range slivers = slivers_below(rows, start, width);
    for (int64_t s = slivers.begin; s < slivers.end; s++) {
        Vector sum = rows->block[s - rows->slivers.begin];
        UNROLLED
        for (int k = 0; k < width; k++)
            sum -= COUNTED(panel[s * width + k] * y[k]);
        *result++ = sum;
    }
}

/* Subtracts the block's rows, times the panel's transpose, from the panel's unknowns, and solves
 * for those if its pivots are in hand. Rows that are not yet solved must be zero in the block. */
INLINE void backward_one(const int width, const Rows *rows, Vector *panel, int64_t start)
{
    Vector sum[PANEL] = {0};
    const Range slivers = slivers_below(rows, start, width);
    for (int64_t s = slivers.end - 1; s >= slivers.begin; s--) {
        prefetch_ahead(panel + s * width, width, -rows->lookahead);
        UNROLLED
        for (int k = width - 1; k >= 0; k--)
            sum[k] += COUNTED(panel[s * width + k] * rows->block[s - rows->slivers.begin]);
    }
    real x[PANEL];
    UNROLLED
    for (int k = 0; k < width; k++)
        x[k] = rows->unknowns[start + k];
    if (rows->pivots) {
        UNROLLED
        for (int k = 0; k < width; k++)
            COUNTED(x[k] /= rows->pivots[start + k]);
    }
    UNROLLED
    for (int k = 0; k < width; k++)
        x[k] -= sum_lanes(sum[k]);
    if (start >= rows->slivers.begin * LANES) {
        UNROLLED
        for (int j = width - 1; j >= 0; j--) {
            *row_in_block(rows, start + j) = x[j];
            UNROLLED
            for (int k = 0; k < j; k++)
                x[k] -= COUNTED(*diagonal_entry(panel, width, start, j, k) * x[j]);
        }
    }
    UNROLLED
    for (int k = 0; k < width; k++)
        rows->unknowns[start + k] = x[k];
}
