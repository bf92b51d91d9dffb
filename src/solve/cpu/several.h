/* Substitution with one panel of L and several right-hand sides. Each row holds a value for each of
 * them, so every lane works, and an entry of L is read once. It does the arithmetic of
 * substitution.h in the same order, so a column has the same bits alone. */
#pragma once

#include "solve/cpu/substitution.h"

enum {
    PART_VALUES = LANES < ROW_VALUES ? LANES : ROW_VALUES,
    PARTS = ROW_VALUES / PART_VALUES,
    GROUP = PART_VALUES, /* the rows whose sums are held in registers, going forward */
    TOGETHER = LANES * PARTS < 8 ? 2 : 1 /* and the pivots, going backward */
};

typedef real Part __attribute__((vector_size(PART_VALUES * sizeof(real))));

typedef struct {
    Part parts[PARTS];
} Row;

/* *row += weight * other */
INLINE void add_row(Row *row, real weight, const Row *other)
{
    UNROLLED
    for (int p = 0; p < PARTS; p++)
        row->parts[p] += weight * other->parts[p];
}

INLINE void subtract_row(Row *row, real weight, const Row *other)
{
    UNROLLED
    for (int p = 0; p < PARTS; p++)
        row->parts[p] -= weight * other->parts[p];
}

/* A struct's assignment would go through narrower registers. */
INLINE void copy_row(Row *row, const Row *other)
{
    UNROLLED
    for (int p = 0; p < PARTS; p++)
        row->parts[p] = other->parts[p];
}

INLINE Row *wide_row(const Rows *rows, int64_t row)
{
    return (Row *)rows->block + (row - rows->slivers.begin * LANES);
}

INLINE void forward_several(const int width, const Rows *rows, Vector *panel, int64_t start,
                            Row *result)
{
    Row *y = (Row *)rows->unknowns + start;
    if (start >= rows->slivers.begin * LANES) {
        UNROLLED
        for (int j = 0; j < width; j++) {
            Row sum;
            copy_row(&sum, &y[j]);
            add_row(&sum, 1, wide_row(rows, start + j));
            UNROLLED
            for (int k = 0; k < j; k++)
                subtract_row(&sum, *diagonal_entry(panel, width, start, j, k), &y[k]);
            copy_row(&y[j], &sum);
        }
    }
    const Range slivers = slivers_below(rows, start, width);
    for (int64_t row = slivers.begin * LANES; row < slivers.end * LANES; row += GROUP) {
        const real *l = panel_entry(panel, width, row, 0);
        prefetch_ahead((const Vector *)l, width, rows->lookahead);
        Row sum[GROUP];
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            copy_row(&sum[i], wide_row(rows, row + i));
        UNROLLED
        for (int k = 0; k < width; k++) {
            UNROLLED
            for (int i = 0; i < GROUP; i++)
                subtract_row(&sum[i], l[k * LANES + i], &y[k]);
        }
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            copy_row(result++, &sum[i]);
    }
}

/* Subtracts the block's rows from the unknowns of `count` of the panel's pivots, from `first`. Each
 * row of a sliver has a sum of its own, as it has a lane in backward_one. */
INLINE void subtract_transposed(const int width, int64_t first, const int count, const Rows *rows,
                                Vector *panel, int64_t start)
{
    Row sum[TOGETHER][LANES] = {0};
    const Range slivers = slivers_below(rows, start, width);
    for (int64_t s = slivers.end - 1; s >= slivers.begin; s--) {
        const Vector *l = panel + s * width + first;
        prefetch_ahead(l, count, -rows->lookahead);
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            UNROLLED
            for (int k = 0; k < count; k++)
                add_row(&sum[k][i], ((const real *)&l[k])[i], wide_row(rows, s * LANES + i));
        }
    }
    UNROLLED
    for (int k = 0; k < count; k++) {
        UNROLLED
        for (int i = LANES - 1; i > 0; i--) /* by halves, as sum_lanes does */
            add_row(&sum[k][i - (1 << (31 - __builtin_clz(i)))], 1, &sum[k][i]);
        Row *x = (Row *)rows->unknowns + start + first + k;
        UNROLLED
        for (int p = 0; p < PARTS; p++)
            x->parts[p] =
                (rows->pivots ? x->parts[p] / rows->pivots[start + first + k] : x->parts[p]) -
                sum[k][0].parts[p];
    }
}

INLINE void backward_several(const int width, const Rows *rows, Vector *panel, int64_t start)
{
    int64_t first = 0;
    for (; first + TOGETHER <= width; first += TOGETHER)
        subtract_transposed(width, first, TOGETHER, rows, panel, start);
    if (width % TOGETHER != 0)
        subtract_transposed(width, first, width % TOGETHER, rows, panel, start);
    if (start < rows->slivers.begin * LANES)
        return;
    Row *x = (Row *)rows->unknowns + start;
    UNROLLED
    for (int k = width - 1; k >= 0; k--) {
        Row sum;
        copy_row(&sum, &x[k]);
        UNROLLED
        for (int j = width - 1; j > k; j--)
            subtract_row(&sum, *diagonal_entry(panel, width, start, j, k), &x[j]);
        copy_row(&x[k], &sum);
        copy_row(wide_row(rows, start + k), &sum);
    }
}
