/* What a factorization found, fetched from the back end's memory.
 * Where a graph can hold it, each query fetches afresh: a replay changes the results unseen. */
#include "api/checks.h"

SDSStatus sds_read_outcomes(SDSSolver *solver, const char *action)
{
    SDS_TRY(sds_require_factor(solver, action));
    SDS_TRY(sds_require_no_capture(solver, action));
    FactorState *state = &solver->analysis->state;
    state->info_is_known = false;
    SDS_TRY(sds_batch_fetch(&solver->analysis->batch, action));
    state->info_is_known = !state->captured;
    return SDS_OK;
}

SDSStatus sds_find_only_member(const SDSSolver *solver, const char *action, int32_t *member)
{
    int32_t count = 0;
    for (int32_t other = *member = 0; other < solver->members.count; other++)
        if (solver->members.selected[other]) {
            *member = other;
            count++;
        }
    if (count == 1)
        return SDS_OK;
    return sds_fail(SDS_ERROR_STATE,
                    "%s is for one member of the batch, but ubatch_mask selects %d", action, count);
}

SDSStatus sds_get_info(SDSSolver *solver, int64_t *info)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDS_TRY(require_pointer(info, "info"));
    if (solver->distribution) {
        SDSOutcome outcome;
        SDS_TRY(solver->distribution->read_outcome(solver, "sds_get_info", &outcome));
        *info = outcome.info;
        return SDS_OK;
    }
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, sds_read_outcomes(solver, "sds_get_info"));
    SDS_TRY(status);
    *info = 0;
    for (int32_t member = 0; member < solver->members.count && *info == 0; member++)
        if (solver->members.selected[member])
            *info = solver->analysis->batch.records[member].outcome.info;
    return SDS_OK;
}

static SDSStatus read_only_outcome(SDSSolver *solver, SDSOutcome *outcome)
{
    if (solver->distribution)
        return solver->distribution->read_outcome(solver, "sds_get_inertia", outcome);
    int32_t member = 0;
    if (sds_find_only_member(solver, "sds_get_inertia", &member) != SDS_OK)
        return sds_fail(SDS_ERROR_STATE, "%s; the result \"inertia\" has every member's",
                        sds_error_message());
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, sds_read_outcomes(solver, "sds_get_inertia"));
    SDS_TRY(status);
    *outcome = solver->analysis->batch.records[member].outcome;
    return SDS_OK;
}

SDSStatus sds_get_inertia(SDSSolver *solver, SDSInertia *inertia)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDS_TRY(sds_require_size(inertia, "inertia", "SDSInertia", offsetof(SDSInertia, negative)));
    SDSOutcome outcome;
    SDS_TRY(read_only_outcome(solver, &outcome));
    const SDSInertia found = {inertia->size, outcome.positive, outcome.negative, outcome.zero};
    memcpy(inertia, &found, found.size < sizeof found ? found.size : sizeof found);
    return SDS_OK;
}
