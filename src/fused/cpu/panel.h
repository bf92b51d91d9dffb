/* Elimination within one panel: the diagonal block in scalars, then each sliver by substitution.
 * Every function takes the panel's width as a constant. */
#pragma once

#include "fused/cpu/factorizer.h"
#include "fused/pivot.h"

/* A factored diagonal block, as substitution needs it. */
typedef struct {
    real scaled[PANEL][PANEL]; /* L D, below the diagonal */
    real reciprocal[PANEL];    /* of D */
} Triangle;

INLINE bool is_ordinary(real pivot, OrdinaryPivots ordinary)
{
    return (real)fabs(pivot) > ordinary.least_size && pivot > ordinary.lowest && pivot < INFINITY;
}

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
INLINE bool try_triangle(const int width, const bool review, Factorizer *self, const Front *front,
                         Vector *panel, int64_t start, Triangle *triangle)
{
    const OrdinaryPivots ordinary = self->ordinary;
    const int64_t first = front->first_pivot + start;
    real a[PANEL][PANEL] = {0}, *pivots = self->pivots + first;
    int64_t negative = 0;
    UNROLLED
    for (int j = 0; j < PANEL; j++) {
        UNROLLED
        for (int k = 0; k <= j; k++)
            if (j < width)
                a[j][k] = *diagonal_entry(panel, width, start, j, k);
    }
    UNROLLED
    for (int k = 0; k < PANEL; k++) {
        if (k == width)
            break;
        if (__builtin_expect(!review && !is_ordinary(a[k][k], ordinary), 0))
            return false;
        const real pivot = review ? review_pivot(self, first + k, a[k][k]) : a[k][k];
        const real reciprocal = triangle->reciprocal[k] = COUNTED(1 / pivot);
        pivots[k] = pivot;
        negative += pivot < 0;
        UNROLLED
        for (int j = k + 1; j < PANEL; j++) {
            if (j == width)
                break;
            triangle->scaled[j][k] = COUNTED(a[j][k]); /* for the row's one a[j][k] * reciprocal */
            UNROLLED
            for (int i = k + 1; i <= j; i++)
                a[j][i] -= COUNTED(a[j][k] * reciprocal * a[i][k]);
        }
    }
    self->tally.negative += negative;
    return true;
}

static __attribute__((cold, noinline, unused)) void review_triangle(int width, Factorizer *self,
                                                                    const Front *front,
                                                                    Vector *panel, int64_t start,
                                                                    Triangle *triangle)
{
    try_triangle(width, true, self, front, panel, start, triangle);
}

/* Factors the diagonal block, and records D. The panel itself stays as it is. */
INLINE void factor_triangle(const int width, Factorizer *self, const Front *front, Vector *panel,
                            int64_t start, Triangle *triangle)
{
    if (!try_triangle(width, false, self, front, panel, start, triangle))
        review_triangle(width, self, front, panel, start, triangle);
}

/* The triangle of a diagonal block that another task has finished. */
INLINE void recall_triangle(const int width, const Factorizer *self, const Front *front,
                            Vector *panel, int64_t start, Triangle *triangle)
{
    UNROLLED
    for (int k = 0; k < width; k++) {
        const real pivot = self->pivots[front->first_pivot + start + k];
        triangle->reciprocal[k] = COUNTED(1 / pivot);
        UNROLLED
        for (int j = k + 1; j < width; j++)
            triangle->scaled[j][k] = COUNTED(*diagonal_entry(panel, width, start, j, k) * pivot);
    }
}

/* One sliver of a finished panel. */
typedef struct {
    Vector l[PANEL], scaled[PANEL]; /* L, and L D */
} Sliver;

/* Turns sliver s of an assembled panel into L. */
INLINE void eliminate_sliver(const int width, const Triangle *triangle, Vector *panel,
                             int64_t start, int64_t s, Sliver *sliver)
{
    Vector *columns = panel + s * width;
    const Vector row = lane_numbers() + (real)(s * LANES - start);
    UNROLLED
    for (int j = 0; j < width; j++) {
        Vector column = columns[j];
        UNROLLED
        for (int k = 0; k < j; k++)
            column -= COUNTED(sliver->l[k] * triangle->scaled[j][k]);
        sliver->scaled[j] = column;
        columns[j] = sliver->l[j] =
            keep_lanes(COUNTED(column * triangle->reciprocal[j]), (Mask)(row > (real)j));
    }
}
