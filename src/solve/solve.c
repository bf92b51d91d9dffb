#include "solve/solve.h"

#include <inttypes.h>

#include "solve/staging.h"

void sds_solve_open(SolveState *state, Matrix *matrix, const ScanOperations *scans, Factor *fused,
                    const FrontTree *tree, const Space *host_space)
{
    *state =
        (SolveState){matrix, scans, fused, fused, .fused = fused, .pool.space = matrix->on->space};
    sds_pivoted_open(&state->pivoted, fused, matrix, tree, host_space);
    sds_attempts_forget(state);
}

void sds_solve_close(SolveState *state)
{
    sds_pivoted_clear(&state->pivoted);
    sds_pool_free(&state->pivoted.factor.pool);
    sds_pool_free(&state->pool);
}

/* Takes a column on from the set's plain steps, if the fused factor took any. */
static SDSStatus finish_column(Call *call, const Refinement *refinement, const Goal *goal,
                               ColumnSet *set, int32_t column)
{
    SolveState *state = call->state;
    const Executor *on = refinement->on;
    Verdict *verdict = &call->verdict;
    Search *search = &set->searches[column];
    if (!has_pivoted(state)) {
        SDS_TRY(sds_refine_further(refinement, goal, set, column));
        SDS_TRY(lap(on, PART_REFINEMENT));
    }
    verdict->is_amended |= search->is_steered;
    if (can_pivot(state) && !state->leaves_pivoting && !search->has_passed) {
        verdict->is_amended = true;
        if (!refinement->is_pivoted) /* Perhaps it has only stalled. */
            SDS_TRY(sds_factor_outcome(state->fused, &(SDSOutcome){0}));
        SDS_TRY(sds_policy_solve(state, column_of(on, set->v.x, set->v.ldx, column),
                                 column_of(on, set->v.b, set->v.ldb, column), call->accuracy,
                                 search, verdict));
    } else if (is_checked(state) && !search->has_passed) {
        verdict->is_unconfirmed = true;
    }
    verdict->error = fmax(verdict->error, search->error);
    verdict->steps = greater(verdict->steps, search->steps);
    return SDS_OK;
}

Goal sds_call_goal(const Call *call, const Refinement *refinement)
{
    return is_checked(call->state) ? sds_policy_goal(call->state, refinement, call->accuracy)
                                   : sds_refine_goal(refinement, call->accuracy);
}

SDSStatus sds_call_refine(Call *call, const SolveJob *columns)
{
    SolveState *state = call->state;
    Refinement refinement = refinement_for(state);
    refinement.never_waits = !call->waits;
    const Goal goal = sds_call_goal(call, &refinement);
    Search searches[REFINED_COLUMNS] = {0};
    ColumnSet set = {*columns, .is_first = !call->has_begun, .searches = searches};
    set.expected_steps = goal.tolerance > 0 ? greater(state->steps_taken, 1) : goal.steps;
    call->has_begun = true;
    if (!refinement.is_pivoted)
        SDS_TRY(sds_refine_plainly(&refinement, &goal, &set));
    if (!call->waits) {
        call->verdict.steps = goal.steps;
        return lap(refinement.on, PART_REFINEMENT);
    }
    for (int32_t column = 0; column < columns->count; column++)
        SDS_TRY(finish_column(call, &refinement, &goal, &set, column));
    return SDS_OK;
}

/* A solve in place that fails must not lose b. */
static SDSStatus refine_in_place(Call *call, const SolveJob *columns)
{
    const Executor *on = call->state->matrix->on;
    const SolveJob kept = into_scratch(on, *columns, call->state->vectors.b);
    const SolveJob apart = reading_from(*columns, &kept);
    SDS_TRY(sds_transfer_columns(on, on->space->copy, &kept, on->n));
    const SDSStatus status = sds_call_refine(call, &apart);
    if (status != SDS_OK)
        SDS_TRY(sds_transfer_columns(on, on->space->copy, &apart, on->n));
    return status;
}

static SDSStatus solve_and_refine(void *context, const SolveJob *job)
{
    Call *call = context;
    const SolveState *state = call->state;
    const Executor *on = state->matrix->on;
    if (!measures(call)) {
        int64_t *check = &state->fused->record->outcome.solve_check;
        if (state->arrays.wear) /* A graph may have confirmed another x. */
            SDS_TRY(on->space->clear(check, sizeof *check, on->stream));
        SDS_TRY(state->fused->methods->solve(state->fused, job));
        return lap(on, PART_KERNELS);
    }
    for (int64_t first = 0; first < job->count; first += REFINED_COLUMNS) {
        const SolveJob some = some_columns(on, job, first, REFINED_COLUMNS);
        SDS_TRY((job->x == job->b ? refine_in_place : sds_call_refine)(call, &some));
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
        return refuse_changed_inertia();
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

SDSStatus sds_call_end(const Call *call, SDSStatus status)
{
    SolveState *state = call->state;
    if (status == SDS_OK) {
        state->refined = measures(call);
        state->steps_taken = call->verdict.steps;
        if (call->waits && (is_checked(state) || call->accuracy.ir_tol > 0))
            status = judge(state, call->verdict, call->accuracy);
    }
    if (call->verdict.is_amended)
        SDS_TRY(amend(state, call->verdict.error, status == SDS_OK));
    return status;
}

/* The members of a batch share the CPU's slices. */
SDSStatus sds_solve_columns(Call *call, const SDSVectors *v)
{
    SolveState *state = call->state;
    const Executor *on = state->matrix->on;
    state->refined = false;
    const bool has_new_values = !state->matrix->is_loaded;
    if (measures(call) && has_new_values)
        SDS_TRY(sds_matrix_load(state->matrix, 1, call->capturing));
    if (measures(call) && (has_new_values || !is_checked(state) || on->members > 1))
        sds_matrix_fill_slices(state->matrix);
    const SolveJob job = sds_solve_job(state->fused, v);
    SDSStatus status = sds_with_staging(on, state->staged, &job, solve_and_refine, call);
    if (v->count == 0 && measures(call))
        status = on->space->clear(state->vectors.error, sizeof(double), on->stream);
    /* No x passes after a stall. */
    const bool is_plain = can_pivot(state) && !call->verdict.is_amended;
    if (status == SDS_OK && call->waits && !is_plain)
        status = sds_factor_outcome(state->factor, &(SDSOutcome){0});
    return sds_call_end(call, status);
}

static SDSStatus multiply_column(const SolveState *state, const MatrixView *a, void *y,
                                 double alpha, const void *x)
{
    const Matrix *matrix = state->matrix;
    const Executor *on = matrix->on;
    if (!state->staged)
        return matrix->operations->multiply(on, a, y, alpha, x);

    void *staged_y = state->staged, *staged_x = column_of(on, staged_y, on->n, 1);
    SDS_TRY(on->space->upload(staged_y, y, vector_bytes(on), on->stream));
    SDS_TRY(on->space->upload(staged_x, x, vector_bytes(on), on->stream));
    SDS_TRY(matrix->operations->multiply(on, a, staged_y, alpha, staged_x));
    return on->space->download(y, staged_y, vector_bytes(on), on->stream);
}

SDSStatus sds_multiply_columns(const SolveState *state, const SDSVectors *v, double alpha,
                               const uint32_t *wanted)
{
    const Executor *on = state->matrix->on;
    MatrixView a = view_of(state->matrix);
    a.members.wanted = wanted;
    if (v->count > 0)
        sds_matrix_fill_slices(state->matrix);
    if (is_checked(state)) /* The copies may no longer hold the factored values. */
        state->matrix->is_loaded = false;
    for (int64_t k = 0; k < v->count; k++)
        SDS_TRY(multiply_column(state, &a, column_of(on, v->x, v->ldx, k), alpha,
                                column_of(on, v->b, v->ldb, k)));
    return SDS_OK;
}
