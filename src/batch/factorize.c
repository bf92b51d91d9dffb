#include "batch/factorize.h"

static SDSStatus factor_unchecked(SolveState *state, const FactorRequest *request, Members members)
{
    return sds_factor_unchecked(state->fused, state->matrix, members, request->scales,
                                request->checks.capturing);
}

static void factor_alone(Batch *batch, const FactorRequest *request, int32_t member)
{
    const Executor *on = batch->on;
    SolveState *state = &batch->states[member];
    const SDSStatus status = request->is_checked ? sds_policy_factorize(state, &request->checks)
                                                 : factor_unchecked(state, request, one_member());
    sds_batch_note(batch, member, status);
    if (status == SDS_OK || on->members == 1)
        return;
    state->checks.outcome = (SDSOutcome){.info = INFO_NOT_FACTORED};
    (void)on->space->upload(&state->fused->record->outcome, &state->checks.outcome,
                            sizeof(SDSOutcome), on->stream);
}

/* On the CPU, scaling and the checks have scratch memory for one member. */
SDSStatus sds_batch_factorize(Batch *batch, const FactorRequest *request)
{
    const Executor *on = batch->on;
    sds_batch_begin(batch);
    for (int32_t member = 0; member < on->members; member++) {
        SolveState *state = &batch->states[member];
        if (batch->selected[member])
            sds_policy_reset(state);
        state->fused->is_scaled = request->scales;
        state->checks.is_on = request->is_checked;
        state->checks.fixed_steps = request->checks.fixed_steps;
    }
    const bool together = on->members > 1 && (on->device || !request->scales);
    FactorRequest rest = *request;
    rest.checks.remembers &= !together;
    if (together && request->is_checked)
        SDS_TRY(sds_attempt_together(batch->states, &request->checks, selected_members(batch),
                                     batch->tests));
    else if (together)
        SDS_TRY(factor_unchecked(batch->states, request, selected_members(batch)));
    for (int32_t member = 0; member < on->members; member++)
        if (batch->selected[member] &&
            (!together || needs_pivoting(&batch->states[member], &request->checks)))
            factor_alone(batch, &rest, member);
    return sds_batch_end(batch);
}
