#include "solve/solve.h"

#include <inttypes.h>

#include "runtime/integers.h"
#include "solve/policy.h"

/* A product stages its two vectors together. */
enum { PRODUCT_COLUMNS = 2 };

SDSStatus sds_solve_open(SolveState *state, Matrix *matrix, const ScanOperations *scans,
                         Factor *fused, const FrontTree *tree, const Space *host_space)
{
    const Executor *on = matrix->on;
    *state = (SolveState){matrix, scans, fused, fused, fused, .pool.space = on->space};
    sds_pivoted_open(&state->pivoted, fused, tree, host_space);
    if (matrix->is_staged)
        state->staged = sds_pool_array(&state->pool,
                                       greater(on->tuning->solve_columns, PRODUCT_COLUMNS) * on->n,
                                       real_bytes(on->value_type));
    return state->pool.status;
}

void sds_solve_close(SolveState *state)
{
    sds_pivoted_clear(&state->pivoted);
    sds_pool_free(&state->pivoted.factor.pool);
    sds_pool_free(&state->pool);
}

/* One call's right-hand sides. */
typedef struct {
    SolveState *state;
    Accuracy accuracy;
    bool waits, has_begun;
    Verdict verdict;
} Call;

/* Takes a column on from the batch's plain steps, if the fused factor took any. */
static SDSStatus finish_column(Call *call, const Refinement *refinement, const Goal *goal,
                               Batch *batch, int32_t column)
{
    SolveState *state = call->state;
    const Executor *on = refinement->on;
    Verdict *verdict = &call->verdict;
    Search *search = &batch->searches[column];
    if (!has_pivoted(state)) {
        SDS_TRY(sds_refine_further(refinement, goal, batch, column));
        SDS_TRY(lap(on, PART_REFINEMENT));
    }
    verdict->is_amended |= search->is_steered;
    if (can_pivot(state) && !search->has_passed) {
        verdict->is_amended = true;
        if (!refinement->is_pivoted) /* Perhaps it has only stalled. */
            SDS_TRY(sds_factor_outcome(state->fused, "the solve", &(SDSOutcome){0}));
        SDS_TRY(sds_policy_solve(state, column_of(on, batch->v.x, batch->v.ldx, column),
                                 column_of(on, batch->v.b, batch->v.ldb, column), call->accuracy,
                                 search, verdict));
    } else if (is_checked(state) && !search->has_passed) {
        verdict->is_unconfirmed = true;
    }
    verdict->error = fmax(verdict->error, search->error);
    verdict->steps = greater(verdict->steps, search->steps);
    return SDS_OK;
}

static SDSStatus refine_batch(Call *call, Batch *batch)
{
    SolveState *state = call->state;
    Refinement refinement = refinement_for(state);
    refinement.never_waits = !call->waits;
    const Goal goal = is_checked(state) ? sds_policy_goal(state, &refinement, call->accuracy)
                                        : sds_refine_goal(&refinement, call->accuracy);
    batch->is_first = !call->has_begun;
    batch->expected_steps = goal.tolerance > 0 ? greater(state->steps_taken, 1) : goal.steps;
    call->has_begun = true;
    if (!refinement.is_pivoted)
        SDS_TRY(sds_refine_plainly(&refinement, &goal, batch));
    if (!call->waits) {
        call->verdict.steps = goal.steps;
        return lap(refinement.on, PART_REFINEMENT);
    }
    for (int32_t column = 0; column < batch->v.count; column++)
        SDS_TRY(finish_column(call, &refinement, &goal, batch, column));
    return SDS_OK;
}

static SDSStatus copy_columns(const Executor *on, const SDSVectors *v)
{
    for (int64_t k = 0; k < v->count; k++)
        SDS_TRY(on->space->copy(column_of(on, v->x, v->ldx, k), column_of(on, v->b, v->ldb, k),
                                vector_bytes(on), on->stream));
    return SDS_OK;
}

/* A solve in place that fails must not lose b. */
static SDSStatus refine_in_place(Call *call, Batch *batch)
{
    const Executor *on = call->state->matrix->on;
    SDSVectors *v = &batch->v;
    void *kept = call->state->vectors.b;
    SDS_TRY(copy_columns(on, &(SDSVectors){sizeof *v, kept, v->b, v->count, on->n, v->ldb}));
    v->b = kept;
    v->ldb = on->n;
    const SDSStatus status = refine_batch(call, batch);
    if (status != SDS_OK)
        SDS_TRY(copy_columns(on, v));
    return status;
}

/* For columns in the back end's memory. */
static SDSStatus solve_and_refine(Call *call, const SDSVectors *v)
{
    const Executor *on = call->state->matrix->on;
    if (!is_checked(call->state) && !refines(call->accuracy)) {
        int64_t *check = &call->state->fused->record->outcome.solve_check;
        if (call->state->checks.wear) /* A graph may have confirmed another x. */
            SDS_TRY(on->space->clear(check, sizeof *check, on->stream));
        SDS_TRY(sds_factor_solve(call->state->factor, v, NULL));
        return lap(on, PART_KERNELS);
    }
    for (int64_t first = 0; first < v->count; first += REFINED_COLUMNS) {
        Batch batch = {.v = *v};
        batch.v.x = column_of(on, v->x, v->ldx, first);
        batch.v.b = column_of(on, v->b, v->ldb, first);
        batch.v.count = lesser(v->count - first, REFINED_COLUMNS);
        SDS_TRY((v->x == v->b ? refine_in_place : refine_batch)(call, &batch));
    }
    return SDS_OK;
}

static SDSStatus solve_staged(Call *call, const SDSVectors *v)
{
    const SolveState *state = call->state;
    const Executor *on = state->matrix->on;
    void *staged = state->staged;
    const int64_t n = on->n, most = on->tuning->solve_columns;
    for (int64_t first = 0; first < v->count; first += most) {
        const int64_t count = lesser(v->count - first, most);
        for (int64_t k = 0; k < count; k++)
            SDS_TRY(on->space->upload(column_of(on, staged, n, k),
                                      column_of(on, v->b, v->ldb, first + k), vector_bytes(on),
                                      on->stream));
        const SDSVectors chunk = {sizeof chunk, staged, staged, count, n, n};
        SDS_TRY(solve_and_refine(call, &chunk));
        for (int64_t k = 0; k < count; k++)
            SDS_TRY(on->space->download(column_of(on, v->x, v->ldx, first + k),
                                        column_of(on, staged, n, k), vector_bytes(on), on->stream));
    }
    return SDS_OK;
}

static SDSStatus judge(const SolveState *state, Verdict verdict, Accuracy accuracy)
{
    const double tolerance = sds_policy_tolerance(state, accuracy);
    if (verdict.error == INFINITY)
        return sds_fail(SDS_ERROR_INACCURATE, "the solution or its residual is not finite: the "
                                              "matrix or b has NaN or Inf, or a number overflowed");
    if (verdict.residual_share > 0)
        return sds_fail(SDS_ERROR_SINGULAR,
                        "there is no solution that can be checked: the matrix is singular, or "
                        "within rounding of it, and the x found leaves a residual of %.1e times b",
                        verdict.residual_share);
    if (verdict.error > tolerance)
        return sds_fail(
            SDS_ERROR_INACCURATE,
            "the backward error is %.2g after %" PRId64 " steps of refinement; %s is %.2g",
            verdict.error, verdict.steps, accuracy.ir_tol > 0 ? "ir_tol" : "the limit", tolerance);
    if (verdict.is_unconfirmed)
        return sds_fail(
            SDS_ERROR_INACCURATE,
            "x cannot be confirmed without pivoting; set check_steps to 0 and factorize again");
    if (verdict.inertia_changed)
        return sds_fail(SDS_ERROR_INACCURATE, "x is accurate, but it needed pivoting, which found "
                                              "another inertia; read the inertia again");
    return SDS_OK;
}

/* Replaces the back end's verdict by the host's. */
static SDSStatus amend(const SolveState *state, double error, bool has_passed)
{
    const Executor *on = state->matrix->on;
    const int64_t check = has_passed && is_checked(state) ? SDS_CONFIRMED : SDS_UNCHECKED;
    SDS_TRY(on->space->upload(state->vectors.error, &error, sizeof error, on->stream));
    return on->space->upload(&state->fused->record->outcome.solve_check, &check, sizeof check,
                             on->stream);
}

SDSStatus sds_solve_columns(SolveState *state, const SDSVectors *v, Accuracy accuracy, bool waits,
                            bool capturing)
{
    const Executor *on = state->matrix->on;
    const bool measures = is_checked(state) || refines(accuracy);
    Call call = {state, accuracy, .waits = waits};
    state->refined = false;
    const bool has_new_values = !state->matrix->is_loaded;
    if (measures && has_new_values)
        SDS_TRY(sds_matrix_load(state->matrix, capturing));
    if (measures && (has_new_values || !is_checked(state)))
        sds_matrix_fill_slices(state->matrix);
    SDSStatus status = SDS_OK;
    if (v->count > 0)
        status = (state->staged ? solve_staged : solve_and_refine)(&call, v);
    else if (measures)
        status = on->space->clear(state->vectors.error, sizeof(double), on->stream);
    /* No x passes after a stall. */
    const bool is_plain = can_pivot(state) && !call.verdict.is_amended;
    if (status == SDS_OK && waits && !is_plain)
        status = sds_factor_outcome(state->factor, "the solve", &(SDSOutcome){0});
    if (status == SDS_OK) {
        state->refined = measures;
        state->steps_taken = call.verdict.steps;
        if (waits && (is_checked(state) || accuracy.ir_tol > 0))
            status = judge(state, call.verdict, accuracy);
    }
    if (call.verdict.is_amended)
        SDS_TRY(amend(state, call.verdict.error, status == SDS_OK));
    return status;
}

static SDSStatus multiply_column(const SolveState *state, void *y, double alpha, const void *x)
{
    const Matrix *matrix = state->matrix;
    const Executor *on = matrix->on;
    const MatrixView a = view_of(matrix);
    if (!state->staged)
        return matrix->operations->multiply(on, &a, y, alpha, x);

    void *staged_y = state->staged, *staged_x = column_of(on, staged_y, on->n, 1);
    SDS_TRY(on->space->upload(staged_y, y, vector_bytes(on), on->stream));
    SDS_TRY(on->space->upload(staged_x, x, vector_bytes(on), on->stream));
    SDS_TRY(matrix->operations->multiply(on, &a, staged_y, alpha, staged_x));
    return on->space->download(y, staged_y, vector_bytes(on), on->stream);
}

SDSStatus sds_multiply_columns(const SolveState *state, const SDSVectors *v, double alpha)
{
    const Executor *on = state->matrix->on;
    if (v->count > 0)
        sds_matrix_fill_slices(state->matrix);
    if (is_checked(state)) /* The copies may no longer hold the factored values. */
        state->matrix->is_loaded = false;
    for (int64_t k = 0; k < v->count; k++)
        SDS_TRY(multiply_column(state, column_of(on, v->x, v->ldx, k), alpha,
                                column_of(on, v->b, v->ldb, k)));
    return SDS_OK;
}
