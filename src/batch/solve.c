#include "batch/solve.h"

#include "solve/staging.h"

static SDSStatus sweep_together(void *context, const SolveJob *job)
{
    const Factor *first = ((const Batch *)context)->states->fused;
    return first->methods->solve(first, job);
}

static SDSStatus solve_unrefined(Batch *batch, SolveJob *job)
{
    const Executor *on = batch->on;
    for (int32_t member = 0; member < on->members; member++) {
        SolveState *state = &batch->states[member];
        int64_t *check = &state->fused->record->outcome.solve_check;
        if (!is_selected(job->members, member))
            continue;
        state->refined = false;
        state->steps_taken = 0;
        if (state->arrays.wear) /* A graph may have confirmed another x. */
            SDS_TRY(on->space->clear(check, sizeof *check, on->stream));
    }
    return sds_with_staging(on, batch->states->staged, job, sweep_together, batch);
}

/* Takes what the plain steps have found, if that is the end of these columns. */
static bool accept(Call *call, const Goal *goal, const Search *searches, int64_t count)
{
    Verdict verdict = call->verdict;
    for (const Search *search = searches; search < searches + count; search++) {
        if (is_checked(call->state) ? !search->has_passed
                                    : goal->tolerance > 0 && search->error > goal->tolerance)
            return false;
        verdict.error = fmax(verdict.error, search->error);
        verdict.steps = greater(verdict.steps, search->steps);
    }
    call->verdict = verdict;
    return true;
}

/* The members in `pending` take their plain steps together. Whoever needs more starts again. */
static SDSStatus refine_columns(Batch *batch, const SolveJob *job, bool was_in_place)
{
    const Executor *on = batch->on;
    int32_t leader = -1;
    int64_t expected = 1;
    for (int32_t member = on->members - 1; member >= 0; member--) {
        const SolveState *state = &batch->states[member];
        batch->pending[member] =
            is_selected(job->members, member) && is_under_way(batch, member) && !has_pivoted(state);
        if (batch->pending[member] || !batch->calls[member].waits)
            leader = member;
        expected = greater(expected, batch->pending[member] ? state->steps_taken : 0);
    }
    Members members = job->members;
    Goal goal = {0};
    if (leader >= 0) {
        const Call *call = &batch->calls[leader];
        if (call->waits)
            SDS_TRY(sds_batch_pending(batch, &members));
        Refinement refinement = fused_refinement(batch->states, members);
        refinement.never_waits = !call->waits;
        goal = sds_call_goal(call, &refinement);
        ColumnSet set = {*job, !call->has_begun, goal.tolerance > 0 ? expected : goal.steps,
                         batch->searches};
        SDS_TRY(sds_refine_plainly(&refinement, &goal, &set));
    }
    for (int32_t member = 0; member < on->members; member++) {
        Call *call = &batch->calls[member];
        call->has_begun = true;
        if (!call->waits)
            call->verdict.steps = goal.steps;
        if (!call->waits || !is_under_way(batch, member) ||
            (batch->pending[member] &&
             accept(call, &goal, batch->searches + (int64_t)member * REFINED_COLUMNS, job->count)))
            continue;
        const SolveJob own = solve_of_member(on, job, member);
        call->verdict.is_amended = true;
        sds_batch_note(batch, member, sds_call_refine(call, &own));
        if (was_in_place && !is_under_way(batch, member))
            SDS_TRY(sds_transfer_columns(on, on->space->copy, &own, on->n));
    }
    return SDS_OK;
}

/* A graph copies all members' b, since the mask can change between its replays. */
static SDSStatus refine_together(void *context, const SolveJob *job)
{
    Batch *batch = context;
    const Executor *on = batch->on;
    const bool is_in_place = job->x == job->b;
    for (int64_t first = 0; first < job->count; first += REFINED_COLUMNS) {
        SolveJob some = some_columns(on, job, first, REFINED_COLUMNS);
        if (is_in_place) {
            SolveJob kept = into_scratch(on, some, batch->states->vectors.b);
            kept.members.selected = NULL;
            SDS_TRY(sds_transfer_columns(on, on->space->copy, &kept, on->n));
            some = reading_from(some, &kept);
        }
        SDS_TRY(refine_columns(batch, &some, is_in_place));
    }
    return SDS_OK;
}

static SDSStatus solve_refined(Batch *batch, SolveJob *job, Call request)
{
    bool is_loaded = true;
    for (int32_t member = 0; member < batch->on->members; member++) {
        request.state = &batch->states[member];
        batch->calls[member] = request;
        request.state->refined &= !batch->selected[member];
        is_loaded &= request.state->matrix->is_loaded || !batch->selected[member];
    }
    if (!is_loaded)
        SDS_TRY(sds_batch_load(batch, request.capturing));
    return sds_with_staging(batch->on, batch->states->staged, job, refine_together, batch);
}

static SDSStatus solve_together(Batch *batch, SolveJob job, Call request)
{
    const bool is_refined = measures(&request);
    job.members = selected_members(batch);
    for (int32_t member = 0; member < batch->on->members; member++)
        batch->pending[member] = is_under_way(batch, member);
    if (request.waits && !is_refined)
        SDS_TRY(sds_batch_pending(batch, &job.members));
    SDS_TRY(is_refined ? solve_refined(batch, &job, request) : solve_unrefined(batch, &job));
    if (request.waits)
        SDS_TRY(sds_batch_download(batch));
    for (int32_t member = 0; is_refined && member < batch->on->members; member++)
        if (is_under_way(batch, member) || request.capturing)
            sds_batch_note(batch, member, sds_call_end(&batch->calls[member], SDS_OK));
    return SDS_OK;
}

/* As opposed to the failures that leave an x, or b in its place. */
static bool was_refused(SDSStatus status)
{
    return status == SDS_ERROR_FAILED_FACTOR || status == SDS_ERROR_STATE ||
           status == SDS_ERROR_ARGUMENT;
}

static SDSVectors vectors_of_member(const Executor *on, const SDSVectors *all, int32_t member)
{
    SDSVectors own = *all;
    own.x = part_of(on, all->x, all->count * all->ldx, member);
    own.b = part_of(on, all->b, all->count * all->ldb, member);
    return own;
}

SDSStatus sds_batch_solve(Batch *batch, const SDSVectors *vectors, Call request)
{
    const Executor *on = batch->on;
    const SolveJob job = sds_solve_job(batch->states->fused, vectors);
    request.state = batch->states;
    const bool together = on->members > 1 && (on->device || !measures(&request)) && job.count > 0;
    if (together)
        SDS_TRY(solve_together(batch, job, request));
    for (int32_t member = 0; member < on->members; member++) {
        if (!together && is_under_way(batch, member)) {
            const SDSVectors own = vectors_of_member(on, vectors, member);
            Call call = request;
            call.state += member;
            sds_batch_note(batch, member, sds_solve_columns(&call, &own));
        } else if (request.waits && on->members > 1 &&
                   was_refused((SDSStatus)batch->statuses[member])) {
            SDS_TRY(sds_batch_fill_with_nan(batch, &job, on->n, member));
        }
    }
    return sds_batch_end(batch);
}

/* A graph has the launches of all members, and each looks at the mask when it runs. */
SDSStatus sds_batch_multiply(Batch *batch, const SDSVectors *vectors, double alpha, bool capturing)
{
    if (vectors->count > 0)
        SDS_TRY(sds_batch_load(batch, capturing));
    for (int32_t member = 0; member < batch->on->members; member++) {
        const SDSVectors own = vectors_of_member(batch->on, vectors, member);
        const uint32_t *wanted =
            capturing && batch->sent_selected ? batch->sent_selected + member : NULL;
        if (wanted || batch->selected[member])
            SDS_TRY(sds_multiply_columns(&batch->states[member], &own, alpha, wanted));
    }
    return SDS_OK;
}
