/* An assembled entry is a sum, and its rounding error goes with the size of the terms, even where
 * they cancel. In a definite matrix that size is at most sqrt(a_ii a_jj), in any units. Where a
 * diagonal entry is small or zero, as in a KKT matrix, max_k a_ik^2 / |a_kk| stands in for it. */
#include "symmetry.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Thousands of roundings, or the last of 13 printed digits. */
static const double tolerance = 1e-12;

typedef struct {
    double root;    /* of the diagonal entry */
    double scale;   /* that, or what stands in for it */
    double largest; /* entry */
} RowSize;

bool nearly_equal(double lower, double upper)
{
    return fabs(lower - upper) <= tolerance * fabs(lower);
}

static void note_entry(RowSize *row, const RowSize *other, double size)
{
    row->largest = fmax(row->largest, size);
    if (other->root > 0)
        row->scale = fmax(row->scale, size / other->root);
}

static void measure_rows(const SparseMatrix *a, RowSize *sizes)
{
    for (int32_t j = 0; j < a->n; j++)
        if (a->starts[j] < a->starts[j + 1] && a->rows[a->starts[j]] == j)
            sizes[j].root = sqrt(fabs(a->values[a->starts[j]]));
    for (int32_t j = 0; j < a->n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++) {
            note_entry(&sizes[a->rows[k]], &sizes[j], fabs(a->values[k]));
            note_entry(&sizes[j], &sizes[a->rows[k]], fabs(a->values[k]));
        }
}

/* One of the two rows must take the other's value, and change by no more than rounding. */
static bool settle(double *lower, double upper, const RowSize *row, const RowSize *column)
{
    const double gap = fabs(*lower - upper) / tolerance;
    if (!(gap <= row->scale * column->scale && gap <= fmax(row->largest, column->largest)))
        return false;
    if (gap > column->largest)
        *lower = upper;
    return true;
}

bool reconcile(SparseMatrix *matrix, const Mismatch *mismatches, int32_t count,
               const char *complaint, FileError *error)
{
    RowSize *sizes = calloc((size_t)matrix->n, sizeof *sizes);
    if (!sizes)
        return fail_system(error, ENOMEM);
    measure_rows(matrix, sizes);
    for (const Mismatch *at = mismatches; at < mismatches + count && !has_failed(error); at++) {
        const int32_t i = matrix->rows[at->position], j = at->column;
        double *lower = &matrix->values[at->position];
        if (!settle(lower, at->upper, &sizes[i], &sizes[j]))
            record_fault(error, 0, "%s: (%d,%d) is %.15g, (%d,%d) is %.15g", complaint, i + 1,
                         j + 1, *lower, j + 1, i + 1, at->upper);
    }
    free(sizes);
    return !has_failed(error);
}
