/* The checks of the two calls that take the caller's vectors: the solve, and the product. */
#include <inttypes.h>

#include "api/checks.h"
#include "api/features.h"

/* What a call's documentation names SDSVectors's x and b. */
typedef struct {
    const char *output, *input;
    bool may_coincide;
} Roles;

static SDSStatus check_columns(const SDSSolver *solver, const char *name, const void *array,
                               int64_t count, int64_t *ld)
{
    const int32_t n = solver->pattern.n;
    *ld = *ld == 0 ? n : *ld;
    if (*ld < n)
        return sds_fail(SDS_ERROR_ARGUMENT, "ld%s is %" PRId64 "; it must be 0 or at least n = %d",
                        name, *ld, n);
    if (count > PTRDIFF_MAX / (int64_t)real_bytes(solver->value_type) / *ld)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "%s cannot hold %" PRId64 " columns that are %" PRId64 " values apart",
                        name, count, *ld);
    return sds_require_array(solver, array, name, solver->value_memory);
}

/* The columns of the two arrays may interleave, so this walks both in the order of address. */
static bool columns_overlap(const Executor *on, const SDSVectors *v)
{
    for (int64_t i = 0, j = 0; i < v->count && j < v->count;) {
        const uintptr_t x = (uintptr_t)column_of(on, v->x, v->ldx, i);
        const uintptr_t b = (uintptr_t)column_of(on, v->b, v->ldb, j);
        if ((x < b ? b - x : x - b) < vector_bytes(on))
            return true;
        i += x < b;
        j += x > b;
    }
    return false;
}

static SDSStatus import_vectors(const SDSSolver *solver, const SDSVectors *given, Roles roles,
                                SDSVectors *v)
{
    SDS_TRY(sds_require_size(given, "vectors", "SDSVectors", offsetof(SDSVectors, ldx)));
    sds_import_struct(v, sizeof *v, given);
    if (v->count < 0)
        return sds_fail(SDS_ERROR_ARGUMENT, "count is %" PRId64 "; it cannot be negative",
                        v->count);
    if (solver->pattern.n == 0)
        v->count = 0;
    if (v->count == 0)
        return SDS_OK;
    SDS_TRY(check_columns(solver, roles.output, v->x, v->count, &v->ldx));
    SDS_TRY(check_columns(solver, roles.input, v->b, v->count, &v->ldb));
    const bool coincide = v->x == v->b && (v->ldx == v->ldb || v->count == 1);
    if (!(coincide && roles.may_coincide) && columns_overlap(&solver->analysis->on, v))
        return sds_fail(SDS_ERROR_ARGUMENT, "%s and %s overlap%s", roles.output, roles.input,
                        roles.may_coincide ? " without being the same columns" : "");
    if (solver->analysis->matrix.is_staged)
        return sds_require_no_capture(solver, "reading vectors from host memory");
    return SDS_OK;
}

static SDSStatus check_finite(const Matrix *matrix, const SDSVectors *v)
{
    const Executor *on = matrix->on;
    if (matrix->operations->is_finite && matrix->operations->is_finite(on, v))
        return SDS_OK;
    for (int64_t k = 0; k < v->count; k++) {
        const void *b = column_of(on, v->b, v->ldb, k);
        for (int32_t row = 0; row < on->n; row++)
            if (!isfinite(value_at(on, b, row)))
                return sds_fail(SDS_ERROR_ARGUMENT,
                                "the right-hand side is not finite: b[%" PRId64 "] is %f",
                                k * v->ldb + row, value_at(on, b, row));
    }
    return SDS_OK;
}

/* Refuses a failed factor if the host knows of it, or can ask because the call waits anyway. */
static SDSStatus check_factor(SDSSolver *solver, bool waits)
{
    const FactorState *state = &solver->analysis->state;
    SDSOutcome outcome = {.info = state->info_is_known ? state->info : 0};
    if (waits && (!state->info_is_known || can_pivot(&solver->analysis->solve)))
        SDS_TRY(sds_read_outcome(solver, "the solve", &outcome));
    return sds_require_success(solver, "the solve", outcome.info);
}

SDSStatus sds_run_solve(SDSSolver *solver, const SDSVectors *vectors)
{
    SDS_TRY(sds_require_factor(solver, "the solve"));
    SDSVectors v;
    SDS_TRY(import_vectors(solver, vectors, (Roles){"x", "b", true}, &v));
    const bool on_host = solver->value_memory == SDS_HOST, capturing = is_capturing(solver);
    const bool checked = can_pivot(&solver->analysis->solve);
    const bool to_tolerance =
        solver->settings.accuracy.ir_tol > 0 && !is_checked(&solver->analysis->solve);
    const bool waits = on_host || to_tolerance || checked;
    if (waits)
        SDS_TRY(sds_require_no_capture(solver, checked        ? "a checked solve"
                                               : to_tolerance ? "refinement to ir_tol"
                                                              : "the solve"));
    if (capturing) /* It will run with some later factor. */
        solver->analysis->state.in_graph = true;
    else
        SDS_TRY(check_factor(solver, waits));
    if (on_host)
        SDS_TRY(check_finite(&solver->analysis->matrix, &v));
    return sds_solve_columns(&solver->analysis->solve, &v, solver->settings.accuracy, waits,
                             capturing);
}

SDSStatus sds_run_product(SDSSolver *solver, double alpha, const SDSVectors *vectors)
{
    SDS_TRY(sds_require_analysis(solver, "sds_multiply"));
    SDSVectors v;
    SDS_TRY(import_vectors(solver, vectors, (Roles){"y", "x", false}, &v));
    SDS_TRY(sds_features_provide(solver, solver->analysis, FEATURE_ROWS, "the first sds_multiply"));
    if (v.count > 0)
        SDS_TRY(sds_matrix_load(&solver->analysis->matrix, is_capturing(solver)));
    return sds_multiply_columns(&solver->analysis->solve, &v, alpha);
}
