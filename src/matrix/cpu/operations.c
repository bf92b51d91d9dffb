/* The CPU's MatrixOperations. */
#include "matrix/cpu/products.h"
#include "matrix/cpu/values.h"

/* y += alpha A x, or y += alpha x where there is no A. */
typedef struct {
    const MatrixView *a;
    real *y;
    double alpha;
    const real *x;
} Update;

static double multiply_range(const void *arguments, RowRange range)
{
    const Update job = *(const Update *)arguments;
    WindowVector totals;
    for (int32_t first = range.first, end = 0; first < range.end; first = end) {
        end = window_end(first, range.end);
        sum_window(job.a, first, job.x, ROUNDED_TERMS, 0, &totals, NULL);
        for (int32_t row = first; row < end; row++)
            job.y[row] = (real)(job.y[row] + job.alpha * *entry_for(&totals, row));
    }
    return 0;
}

static SDSStatus multiply(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x)
{
    sds_run_ranges(on, on->n, a->rows.entry_count, multiply_range, &(Update){a, y, alpha, x});
    return SDS_OK;
}

INLINE void axpy_rows(int32_t row, int count, const Update *job)
{
    store_reals(job->y + row, count,
                load_reals(job->y + row, count) + job->alpha * load_reals(job->x + row, count));
}

static double axpy_range(const void *arguments, RowRange range)
{
    const Update job = *(const Update *)arguments;
    FOR_VECTORS(range.first, range.end, axpy_rows, &job);
    return 0;
}

static SDSStatus axpy(const Executor *on, void *y, double alpha, const void *x)
{
    sds_run_ranges(on, on->n, on->n, axpy_range, &(Update){.y = y, .alpha = alpha, .x = x});
    return SDS_OK;
}

typedef struct {
    const real *u, *v, *weights;
} Dot;

INLINE void dot_rows(int32_t row, int count, const Dot *job, Doubles *sum)
{
    const Doubles weight = load_reals(job->weights + row, count);
    *sum += (load_reals(job->u + row, count) * weight) * (load_reals(job->v + row, count) * weight);
}

static double dot_range(const void *arguments, RowRange range)
{
    Doubles sum = {0};
    FOR_VECTORS(range.first, range.end, dot_rows, arguments, &sum);
    return total_of(sum);
}

static SDSStatus dot(const Executor *on, const void *u, const void *v, const void *weights,
                     double *partials, double *result)
{
    (void)partials;
    *result = sds_run_ranges(on, on->n, on->n, dot_range, &(Dot){u, v, weights});
    return SDS_OK;
}

INLINE void add_times_zero(int32_t row, int count, const real *b, Doubles *sum)
{
    *sum += 0 * load_reals(b + row, count);
}

/* Zero, or NaN if a value is not finite. */
static double sum_times_zero(const void *arguments, RowRange range)
{
    const SDSVectors *v = arguments;
    Doubles sum = {0};
    for (int64_t k = 0; k < v->count; k++)
        FOR_VECTORS(range.first, range.end, add_times_zero, (const real *)v->b + k * v->ldb, &sum);
    return total_of(sum);
}

static bool is_finite(const Executor *on, const SDSVectors *v)
{
    return sds_run_ranges(on, on->n, v->count * on->n / WIDTH, sum_times_zero, v) == 0;
}

const MatrixOperations IN_VARIANT(sds_cpu_matrix) = {
    .arrange_rows = sds_cpu_slice_rows,
    .fill_slices = sds_cpu_fill_slices,
    .sum_duplicates = sum_duplicates,
    .reserve_scaling = reserve_scaling,
    .equilibrate = equilibrate,
    .multiply = multiply,
    .dot = dot,
    .axpy = axpy,
    .is_finite = is_finite,
};
