/* Long doubles keep the products from overflowing. */
#include "timing/accuracy.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    long double product;   /* of A x */
    long double magnitude; /* of |A| |x| */
    double largest;        /* entry of |A| */
} Row;

static void add_term(Row *row, double entry, double x)
{
    const long double term = (long double)entry * x;
    row->product += term;
    row->magnitude += fabsl(term);
    if (fabs(entry) > row->largest)
        row->largest = fabs(entry);
}

static void sum_rows(const System *system, const double *x, Row *rows)
{
    const SparseMatrix *a = &system->matrix;
    memset(rows, 0, (size_t)a->n * sizeof *rows);
    for (int32_t j = 0; j < a->n; j++) {
        double diagonal = diagonal_addition(system, j);
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++) {
            const int32_t i = a->rows[k];
            if (i == j) {
                diagonal += a->values[k];
            } else {
                add_term(&rows[i], a->values[k], x[j]);
                add_term(&rows[j], a->values[k], x[i]);
            }
        }
        add_term(&rows[j], diagonal, x[j]);
    }
}

/* max |b - A x| / (|A| |x| + |b|) over the rows. Where that denominator is mere rounding, the
 * row's largest entry times the largest of x stands in for |b|. */
static double column_error(const System *system, const double *b, const double *x, Row *rows)
{
    const int32_t n = system->matrix.n;
    long double x_largest = 0, worst = 0;
    for (int32_t i = 0; i < n; i++) {
        if (!isfinite(x[i]))
            return INFINITY;
        if (fabs(x[i]) > x_largest)
            x_largest = fabs(x[i]);
    }
    sum_rows(system, x, rows);
    for (int32_t i = 0; i < n; i++) {
        const long double reach = rows[i].largest * x_largest, size = fabs(b[i]);
        const bool negligible =
            rows[i].magnitude + size <= 1000.0 * n * DBL_EPSILON * (reach + size);
        const long double residual = fabsl(b[i] - rows[i].product);
        const long double error = residual / (rows[i].magnitude + (negligible ? reach : size));
        if (residual != 0 && !(error <= worst))
            worst = isnan(error) ? INFINITY : error;
    }
    return (double)worst;
}

Status backward_error(const System *system, const double *x, int32_t count, double *error)
{
    const int64_t n = system->matrix.n;
    Row *rows = NULL;
    TRY(ALLOCATE(rows, n));
    *error = 0;
    for (int64_t c = 0; c < count; c++)
        *error = fmax(*error, column_error(system, system->b.values + c * n, x + c * n, rows));
    free(rows);
    return STATUS_OK;
}
