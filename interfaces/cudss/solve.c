/* The solve and its parts. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "phases.h"

enum {
    SWEEPS = CUDSS_PHASE_SOLVE_FWD | CUDSS_PHASE_SOLVE_BWD,
    PARTS = CUDSS_PHASE_SOLVE & ~CUDSS_PHASE_SOLVE_REFINEMENT
};

static cudssStatus_t check_vectors(cudssData_t data, cudssMatrix_t vectors, const char *name)
{
    if (!vectors || vectors->format != CUDSS_MFORMAT_DENSE || vectors->rows != data->matrix.rows)
        return FAIL(INVALID_VALUE, "%s must be a dense matrix with %" PRId64 " rows", name,
                    data->matrix.rows);
    if (vectors->value_type != data->matrix.value_type)
        return FAIL(NOT_SUPPORTED, "%s must have the value type of the system's matrix", name);
    if (vectors->layout != CUDSS_LAYOUT_COL_MAJOR)
        return FAIL(NOT_SUPPORTED, "%s must be column-major", name);
    if (!vectors->values && vectors->rows > 0 && vectors->columns > 0)
        return FAIL(INVALID_VALUE, "the values of %s are NULL", name);
    return CUDSS_STATUS_SUCCESS;
}

/* The columns of all the members, but for the first `skipped` members. */
typedef struct {
    const void *data;
    int64_t ld, skipped;
} Columns;

static char *column_at(cudssData_t data, Columns columns, int64_t count, int64_t k)
{
    const int64_t place = (k - columns.skipped * count) * columns.ld;
    return (char *)columns.data + place * (int64_t)bytes_of(data->matrix.value_type);
}

/* For the selected members, which have `count` each. With nothing to copy from, it writes NaN. */
static cudssStatus_t copy_columns(cudssData_t data, Columns to, Columns from, int64_t count)
{
    const size_t bytes = (size_t)data->matrix.rows * bytes_of(data->matrix.value_type);
    cudaStream_t stream = data->memory.stream;
    for (int64_t k = 0; k < count * data->members; k++) {
        if (!data->selected[k / count])
            continue;
        char *column = column_at(data, to, count, k);
        TRY(from.data ? enqueue_copy(column, column_at(data, from, count, k), bytes, stream)
                      : from_cuda(cudaMemsetAsync(column, UINT8_MAX, bytes, stream)));
    }
    return CUDSS_STATUS_SUCCESS;
}

static SDSPhase parts_of(int phases)
{
    return (phases & CUDSS_PHASE_SOLVE_FWD_PERM ? SDS_PHASE_PERMUTATION : 0) |
           (phases & CUDSS_PHASE_SOLVE_FWD ? SDS_PHASE_FORWARD : 0) |
           (phases & CUDSS_PHASE_SOLVE_DIAG ? SDS_PHASE_DIAGONAL : 0) |
           (phases & CUDSS_PHASE_SOLVE_BWD ? SDS_PHASE_BACKWARD : 0) |
           (phases & CUDSS_PHASE_SOLVE_BWD_PERM ? SDS_PHASE_INVERSE_PERMUTATION : 0);
}

static cudssStatus_t run(cudssData_t data, SDSPhase phase, const SDSVectors *v)
{
    const SDSStatus status = sds_execute(data->solver, phase, v);
    if (!goes_to_info(data, status))
        return from_sds(status);
    const bool has_written =
        data->members > 1 || (phase == SDS_PHASE_SOLVE && status != SDS_ERROR_FAILED_FACTOR);
    if (!has_written)
        TRY(copy_columns(data, (Columns){v->x, v->ldx, 0}, (Columns){0}, v->count));
#if ABI >= 8
    if (phase == SDS_PHASE_SOLVE && data->has_tolerance)
        return CUDSS_STATUS_IR_FAILED;
#endif
    return CUDSS_STATUS_SUCCESS;
}

/* The checks take as many steps as they need, and a tolerance may only tighten their own limit.
 * cuDSS 0.7 ignores the tolerance. */
cudssStatus_t choose_refinement(cudssConfig_t config, cudssData_t data, bool refines)
{
    const int steps = refines ? SETTING(config, IR_N_STEPS) : 0;
    const double tolerance = ABI >= 8 && steps ? REAL_SETTING(config, IR_TOL) : 0,
                 limit = data->matrix.value_type == CUDA_R_64F ? 1e-10 : 1e-4;
    data->has_tolerance = tolerance > 0;
    TRY(data_set_number(data, "ir_n_steps", data->is_checked ? 0 : steps));
    return data_set_number(data, "ir_tol", data->is_checked && tolerance >= limit ? 0 : tolerance);
}

typedef struct {
    double *diagonal; /* of each member, in the client's numbering */
    int32_t *order;
    void *column;
} Roots;

/* x = inverse(sqrt(D)) b, by way of the host. D is the identity on the Schur rows. */
static cudssStatus_t divide_by_roots(cudssData_t data, SDSVectors v, Roots *roots)
{
    const cudaDataType_t type = data->matrix.value_type;
    const int64_t n = data->matrix.rows, size = (int64_t)bytes_of(type);
    TRY(host_allocate(&roots->diagonal, (size_t)(n * data->members), sizeof(double)));
    TRY(host_allocate(&roots->order, (size_t)n, sizeof(int32_t)));
    TRY(host_allocate(&roots->column, (size_t)n, (size_t)size));
    TRY(from_sds(
        sds_get_param(data->solver, "diag", SDS_FLOAT64, roots->diagonal, n * data->members)));
    TRY(from_sds(sds_get_param(data->solver, "perm", SDS_INT32, roots->order, n)));
    for (int64_t k = 0; k < v.count * data->members; k++) {
        if (!data->selected[k / v.count])
            continue;
        const double *diagonal = roots->diagonal + k / v.count * n;
        TRY(copy_now(roots->column, (const char *)v.b + k * v.ldb * size, (size_t)(n * size),
                     data->memory.stream));
        for (int64_t row = 0; row < n - data->schur_rows; row++) {
            const double root = sqrt(diagonal[roots->order[row] - (int32_t)data->matrix.base]);
            store_number(roots->column, type, row, real_at(roots->column, type, row) / root);
        }
        TRY(copy_now((char *)v.x + k * v.ldx * size, roots->column, (size_t)(n * size),
                     data->memory.stream));
    }
    return CUDSS_STATUS_SUCCESS;
}

/* Cholesky's factor is L sqrt(D), so each sweep has half of D, and the diagonal phase none. */
static cudssStatus_t run_one_cholesky_sweep(int phases, cudssData_t data, SDSVectors v)
{
    const int before = phases & (CUDSS_PHASE_SOLVE_FWD_PERM | CUDSS_PHASE_SOLVE_FWD),
              after = phases & (CUDSS_PHASE_SOLVE_BWD | CUDSS_PHASE_SOLVE_BWD_PERM);
    const SDSVectors in_place = {sizeof v, v.x, v.x, v.count, v.ldx, v.ldx};
    if (before)
        TRY(run(data, parts_of(before), &v));
    Roots roots = {0};
    const cudssStatus_t status = divide_by_roots(data, before ? in_place : v, &roots);
    free(roots.diagonal);
    free(roots.order);
    free(roots.column);
    return status || !after ? status : run(data, parts_of(after), &in_place);
}

static cudssStatus_t run_parts(int phases, cudssData_t data, SDSVectors v)
{
    if (is_cholesky(&data->matrix)) {
        if ((phases & SWEEPS) != 0 && (phases & SWEEPS) != SWEEPS)
            return run_one_cholesky_sweep(phases, data, v);
        phases =
            phases & SWEEPS ? phases | CUDSS_PHASE_SOLVE_DIAG : phases & ~CUDSS_PHASE_SOLVE_DIAG;
    }
    if (parts_of(phases))
        return run(data, parts_of(phases), &v);
    return v.x == v.b
               ? CUDSS_STATUS_SUCCESS
               : copy_columns(data, (Columns){v.x, v.ldx, 0}, (Columns){v.b, v.ldb, 0}, v.count);
}

static cudssStatus_t run_on_device(int phases, cudssConfig_t config, cudssData_t data, SDSVectors v)
{
    const bool refines = phases & CUDSS_PHASE_SOLVE_REFINEMENT;
    if (phases == CUDSS_PHASE_SOLVE_REFINEMENT || (phases & PARTS) == PARTS) {
        if (data->schur_rows > 0)
            return FAIL(NOT_SUPPORTED, "with a Schur complement, run the forward phases, solve "
                                       "with it, and then run the backward ones");
        TRY(choose_refinement(config, data, refines));
        return run(data, SDS_PHASE_SOLVE, &v);
    }
    if (refines && SETTING(config, IR_N_STEPS) > 0)
        return FAIL(NOT_SUPPORTED, "SDS refines only a whole solve, and not some of its phases");
    return run_parts(phases, data, v);
}

/* The refinement alone is a whole solve, from b. */
cudssStatus_t run_solve(int phases, cudssConfig_t config, cudssData_t data, cudssMatrix_t x,
                        cudssMatrix_t b)
{
    TRY(check_vectors(data, x, "the solution"));
    TRY(check_vectors(data, b, "the right-hand side"));
    if (x->columns != b->columns)
        return FAIL(INVALID_VALUE, "the solution and the right-hand side differ in their columns");
    const int64_t n = x->rows, count = x->columns;
    if (n == 0 || count == 0 ||
        (phases == CUDSS_PHASE_SOLVE_REFINEMENT && SETTING(config, IR_N_STEPS) == 0))
        return CUDSS_STATUS_SUCCESS;
    if (phases == CUDSS_PHASE_SOLVE_REFINEMENT && x->values == b->values)
        return FAIL(INVALID_VALUE, "the refinement needs a right-hand side beside the solution");
    TRY(require_factors(data));
    const SDSVectors v = {sizeof v, x->values, b->values, count, x->ld, b->ld};
    const bool stays_on_device = is_on_device(v.x) && is_on_device(v.b);
    if (stays_on_device && data->index < 0)
        return run_on_device(phases, config, data, v);

    size_t bytes = 0;
    if (__builtin_mul_overflow((size_t)(n * data->members) * bytes_of(x->value_type), count,
                               &bytes))
        return FAIL(INVALID_VALUE, "no memory can hold %" PRId64 " right-hand sides", count);
    TRY(buffer_reserve(&data->memory, &data->staging, bytes));
    void *staged = data->staging.data;
    const Columns own = {staged, n, 0};
    TRY(copy_columns(data, own, (Columns){v.b, v.ldb, members_skipped(data)}, count));
    const cudssStatus_t status =
        run_on_device(phases, config, data, (SDSVectors){sizeof v, staged, staged, count, n, n});
    if (status == CUDSS_STATUS_SUCCESS SINCE_8(|| status == CUDSS_STATUS_IR_FAILED)) {
        TRY(copy_columns(data, (Columns){v.x, v.ldx, members_skipped(data)}, own, count));
        if (!stays_on_device)
            TRY(from_cuda(cudaStreamSynchronize(data->memory.stream)));
    }
    return status;
}
