/* Products with A, and of vectors. Needs the type `real`. */
#pragma once

#include "matrix/cpu/ranges.h"
#include "matrix/row_sum.h"

/* Half of a row's values lie scattered, so they are fetched this many entries early. */
enum { LOOK_AHEAD = 64 };

static inline RowSum row_times(const MatrixView *a, int32_t row, const real *x, Terms terms)
{
    const real *values = a->values;
    const double shift = row_shift(a, row);
    const int32_t shifted_column = shift != 0 ? row : -1;
    RowSum sum = {0};
    for (int64_t k = a->rows.start[row]; k < a->rows.start[row + 1]; k++) {
        if (k + LOOK_AHEAD < a->rows.entry_count)
            __builtin_prefetch(values + a->rows.source[k + LOOK_AHEAD]);
        const int32_t column = a->rows.column[k];
        if (column == shifted_column)
            sum.diagonal = values[a->rows.source[k]];
        else
            add_term(&sum, values[a->rows.source[k]], x[column], terms);
    }
    if (shift != 0)
        add_term(&sum, sum.diagonal + shift, x[row], terms);
    return sum;
}

/* y += alpha A x, or y += alpha x where there is no A. */
typedef struct {
    const MatrixView *a;
    real *y;
    double alpha;
    const real *x;
    Terms terms;
} Update;

static double multiply_range(const void *arguments, int32_t first, int32_t end)
{
    const Update job = *(const Update *)arguments;
    for (int32_t row = first; row < end; row++) {
        const RowSum sum = row_times(job.a, row, job.x, job.terms);
        job.y[row] = (real)(job.y[row] + job.alpha * row_total(&sum));
    }
    return 0;
}

static SDSStatus multiply(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x, Terms terms)
{
    sds_run_ranges(on, on->n, a->rows.entry_count, multiply_range,
                   &(Update){a, y, alpha, x, terms});
    return SDS_OK;
}

static double axpy_range(const void *arguments, int32_t first, int32_t end)
{
    const Update job = *(const Update *)arguments;
    for (int32_t row = first; row < end; row++)
        job.y[row] = (real)(job.y[row] + job.alpha * (job.x ? job.x[row] : 1));
    return 0;
}

static SDSStatus axpy(const Executor *on, void *y, double alpha, const void *x)
{
    sds_run_ranges(on, on->n, on->n, axpy_range, &(Update){.y = y, .alpha = alpha, .x = x});
    return SDS_OK;
}

typedef struct {
    const real *u, *v, *size;
} Dot;

static double dot_range(const void *arguments, int32_t first, int32_t end)
{
    const Dot *job = arguments;
    double sum = 0;
    for (int32_t row = first; row < end; row++)
        sum += job->size ? weighted_product(job->u[row], job->v[row], job->size[row])
                         : (double)job->u[row] * job->v[row];
    return sum;
}

static SDSStatus dot(const Executor *on, const void *u, const void *v, const void *sizes,
                     double *partials, double *result)
{
    (void)partials;
    *result = sds_run_ranges(on, on->n, on->n, dot_range, &(Dot){u, v, sizes}).sum;
    return SDS_OK;
}
