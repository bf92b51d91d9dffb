/* Elimination within one panel: the diagonal block in scalars, then each sliver by substitution.
 * Every function takes the panel's width as a constant. */
#pragma once

#include "fused/cpu/factorizer.h"
#include "fused/pivot.h"

/* A factored diagonal block, as substitution needs it. */
typedef struct {
    real l[PANEL][PANEL];   /* below the diagonal */
    real reciprocal[PANEL]; /* of D */
} Triangle;

/* An assembled diagonal block. Its entry (j, k) is rows[j][k * LANES]. */
typedef struct {
    const real *rows[PANEL];
} DiagonalBlock;

/* Applies the rules of pivot.h, and returns the pivot to use. */
static inline real review_pivot(Factorizer *self, int64_t index, real pivot)
{
    if (fabs(pivot) < self->pivot_epsilon) {
        const int8_t *sign = self->job->sign;
        pivot = (real)replacement_pivot(self->pivot_epsilon,
                                        sign ? sign[self->tree->order[index]] : 0, pivot);
        self->arguments->replaced[index] = true;
        self->tally.replaced++;
    }
    if (pivot_failed(pivot, 1 / pivot, self->arguments->cpu->pass.must_be_positive))
        self->tally.first_failed = lesser(self->tally.first_failed, index);
    return pivot;
}

/* Unless it may `review` them, it gives up at a pivot that is not ordinary, and returns false. */
INLINE bool try_triangle(const int width, const bool review, Factorizer *self, int64_t first,
                         const DiagonalBlock *block, Triangle *triangle)
{
    const OrdinaryPivots ordinary = self->ordinary;
    real a[PANEL][PANEL] = {0}, *pivots = self->pivots + first;
    int64_t negative = 0;
    UNROLLED
    for (int j = 0; j < PANEL; j++) {
        if (j == width)
            break;
        /* Row j becomes that of L D, and then that of L. */
        real pivot = block->rows[j][(int64_t)j * LANES], scaled[PANEL];
        UNROLLED
        for (int k = 0; k < j; k++) {
            scaled[k] = block->rows[j][(int64_t)k * LANES];
            UNROLLED
            for (int i = 0; i < k; i++)
                scaled[k] -= COUNTED(scaled[i] * a[k][i]);
            triangle->l[j][k] = a[j][k] = COUNTED(scaled[k] * triangle->reciprocal[k]);
            pivot -= COUNTED(scaled[k] * a[j][k]);
        }
        if (__builtin_expect(!review && !is_ordinary(pivot, ordinary), 0))
            return false;
        pivots[j] = pivot = review ? review_pivot(self, first + j, pivot) : pivot;
        triangle->reciprocal[j] = COUNTED(1 / pivot);
        negative += review ? pivot < 0 : (int64_t)(bits_of(pivot) >> SIGN_BIT);
    }
    self->tally.negative += negative;
    return true;
}

static __attribute__((cold, noinline, unused)) void review_triangle(int width, Factorizer *self,
                                                                    int64_t first,
                                                                    const DiagonalBlock *block,
                                                                    Triangle *triangle)
{
    try_triangle(width, true, self, first, block, triangle);
}

/* The rows of a diagonal block that fill whole slivers. It is a constant unless a sliver is higher
 * than a panel is wide, and is negative where that sliver starts above the block. */
INLINE int64_t rows_in_whole_slivers(const int width, int64_t start)
{
    return (int)LANES > PANEL ? sliver_of(start + width, LANES) * LANES - start : width & -LANES;
}

/* Factors the diagonal block and records D. Of L, it stores only the rows in whole slivers. */
INLINE void factor_triangle(const int width, Factorizer *self, const Front *front,
                            const DiagonalBlock *block, Vector *panel, int64_t start,
                            Triangle *triangle)
{
    const int64_t first = front->first_pivot + start;
    if (!try_triangle(width, false, self, first, block, triangle)) {
        const DiagonalBlock copy = *block; /* so that the usual case keeps it in registers */
        review_triangle(width, self, first, &copy, triangle);
    }
    UNROLLED
    for (int j = 1; j < width; j++) {
        UNROLLED
        for (int k = 0; k < j; k++)
            if (j < rows_in_whole_slivers(width, start))
                *diagonal_entry(panel, width, start, j, k) = triangle->l[j][k];
    }
}

/* The triangle of a diagonal block that another task has finished. */
INLINE void recall_triangle(const int width, const Factorizer *self, const Front *front,
                            Vector *panel, int64_t start, Triangle *triangle)
{
    UNROLLED
    for (int k = 0; k < width; k++) {
        triangle->reciprocal[k] = COUNTED(1 / self->pivots[front->first_pivot + start + k]);
        UNROLLED
        for (int j = k + 1; j < width; j++)
            triangle->l[j][k] = *diagonal_entry(panel, width, start, j, k);
    }
}

/* One sliver of a finished panel, times D. */
typedef struct {
    Vector scaled[PANEL];
} Sliver;

/* A copy of a small front's panel has its columns this far apart, which spreads them in cache. */
enum { COLUMN_STRIDE = MOST_SMALL_ROWS / LANES + 1 };

/* Turns an assembled sliver into its `columns` of L. `copy` may be NULL. */
INLINE void eliminate_sliver(const int width, const Triangle *triangle, const Vector *assembled,
                             Vector *columns, Sliver *sliver, Vector *copy)
{
    UNROLLED
    for (int j = 0; j < width; j++) {
        Vector column = assembled[j];
        UNROLLED
        for (int k = 0; k < j; k++)
            column -= COUNTED(sliver->scaled[k] * triangle->l[j][k]);
        sliver->scaled[j] = column;
        const Vector l = columns[j] = COUNTED(column * triangle->reciprocal[j]);
        if (copy)
            copy[(int64_t)j * COLUMN_STRIDE] = l;
    }
}

/* Zeroes what is on and above the diagonal in the sliver, if any, that has both pivots of the panel
 * and later rows. */
INLINE void clear_upper_lanes(const int width, Vector *panel, int64_t start)
{
    const int64_t first = rows_in_whole_slivers(width, start);
    Vector *columns = panel + sliver_of(start + width, LANES) * width;
    UNROLLED
    for (int j = 0; j < width; j++)
        if (j >= first)
            columns[j] = keep_lanes(columns[j], (Mask)(lane_numbers() > (real)(j - first)));
}
