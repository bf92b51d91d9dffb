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

/* Copies the selected members' columns of v.b to v.x, or without a v.b fills them with NaN. */
static cudssStatus_t copy_columns(cudssData_t data, SDSVectors v)
{
    const int64_t size = (int64_t)bytes_of(data->matrix.value_type);
    const size_t bytes = (size_t)(data->matrix.rows * size);
    for (int64_t k = 0; k < v.count * data->members; k++) {
        char *to = (char *)v.x + k * v.ldx * size;
        if (data->selected[k / v.count])
            TRY(v.b ? enqueue_copy(to, (const char *)v.b + k * v.ldb * size, bytes,
                                   data->memory.stream)
                    : from_cuda(cudaMemsetAsync(to, UINT8_MAX, bytes, data->memory.stream)));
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

/* Clients stop at any status but success, and cuDSS tells of numerical trouble only in INFO. So
 * that is where it goes, unless the client has asked for a tolerance. */
static cudssStatus_t run(cudssData_t data, SDSPhase phase, const SDSVectors *v)
{
    const SDSStatus status = sds_execute(data->solver, phase, v);
    if (status != SDS_ERROR_FAILED_FACTOR && status != SDS_ERROR_SINGULAR &&
        status != SDS_ERROR_INACCURATE)
        return from_sds(status);
    if (!data->solve_has_failed)
        log_line(LOG_ERROR, "%s", sds_error_message());
    data->solve_has_failed = true;
    const bool has_written =
        data->members > 1 || (phase == SDS_PHASE_SOLVE && status != SDS_ERROR_FAILED_FACTOR);
    if (!has_written)
        TRY(copy_columns(data, (SDSVectors){.x = v->x, .count = v->count, .ldx = v->ldx}));
#if ABI >= 8
    double tolerance = 0;
    TRY(from_sds(sds_get_param(data->solver, "ir_tol", SDS_FLOAT64, &tolerance, 1)));
    if (phase == SDS_PHASE_SOLVE && tolerance > 0)
        return CUDSS_STATUS_IR_FAILED;
#endif
    return CUDSS_STATUS_SUCCESS;
}

/* The checks take as many steps as they need. cuDSS 0.7 ignores the tolerance. */
static cudssStatus_t choose_refinement(cudssConfig_t config, cudssData_t data, bool refines)
{
    const int steps = refines ? SETTING(config, IR_N_STEPS) : 0;
    TRY(data_set_number(data, "ir_n_steps", data->is_checked ? 0 : steps));
    return data_set_number(data, "ir_tol", ABI >= 8 && steps ? REAL_SETTING(config, IR_TOL) : 0);
}

typedef struct {
    double *diagonal; /* of each member, in the client's numbering */
    int32_t *order;
    void *column;
} Roots;

/* x = inverse(sqrt(D)) b, by way of the host. D is the identity on the Schur rows. */
static cudssStatus_t divide_by_roots(cudssData_t data, SDSVectors v, Roots *roots)
{
    const int64_t n = data->matrix.rows, size = (int64_t)bytes_of(data->matrix.value_type);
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
            if (data->matrix.value_type == CUDA_R_64F)
                ((double *)roots->column)[row] /= root;
            else
                ((float *)roots->column)[row] /= (float)root;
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
    return v.x == v.b ? CUDSS_STATUS_SUCCESS : copy_columns(data, v);
}

static cudssStatus_t run_on_device(int phases, cudssConfig_t config, cudssData_t data, SDSVectors v)
{
    const bool refines = phases & CUDSS_PHASE_SOLVE_REFINEMENT;
    if (phases == CUDSS_PHASE_SOLVE_REFINEMENT || (phases & PARTS) == PARTS) {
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
    SDSVectors v = {sizeof v, x->values, b->values, count, x->ld, b->ld};
    if (is_on_device(v.x) && is_on_device(v.b))
        return run_on_device(phases, config, data, v);

    size_t bytes = 0;
    if (__builtin_mul_overflow((size_t)(n * data->members) * bytes_of(x->value_type), count,
                               &bytes))
        return FAIL(INVALID_VALUE, "no memory can hold %" PRId64 " right-hand sides", count);
    TRY(buffer_reserve(&data->memory, &data->staging, bytes));
    void *staged = data->staging.data;
    TRY(copy_columns(data, (SDSVectors){sizeof v, staged, v.b, count, n, v.ldb}));
    const cudssStatus_t status =
        run_on_device(phases, config, data, (SDSVectors){sizeof v, staged, staged, count, n, n});
    if (status == CUDSS_STATUS_SUCCESS SINCE_8(|| status == CUDSS_STATUS_IR_FAILED)) {
        TRY(copy_columns(data, (SDSVectors){sizeof v, v.x, staged, count, v.ldx, n}));
        TRY(from_cuda(cudaStreamSynchronize(data->memory.stream)));
    }
    return status;
}
