/* What a factorization found, fetched from the back end's memory.
 * Where a graph can hold it, each query fetches afresh: a replay changes the results unseen. */
#include "api/checks.h"

SDSStatus sds_read_outcome(SDSSolver *solver, const char *action, SDSOutcome *outcome)
{
    SDS_TRY(sds_require_factor(solver, action));
    SDS_TRY(sds_require_no_capture(solver, action));
    const SolveState *solve = &solver->analysis->solve;
    if (can_pivot(solve))
        *outcome = solve->checks.outcome;
    else
        SDS_TRY(sds_factor_outcome(solve->factor, action, outcome));
    FactorState *state = &solver->analysis->state;
    state->info = outcome->info;
    state->info_is_known = !state->captured;
    return SDS_OK;
}

SDSStatus sds_get_info(SDSSolver *solver, int64_t *info)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDS_TRY(require_pointer(info, "info"));
    SDSOutcome outcome;
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, sds_read_outcome(solver, "sds_get_info", &outcome));
    SDS_TRY(status);
    *info = outcome.info;
    return SDS_OK;
}

SDSStatus sds_get_inertia(SDSSolver *solver, SDSInertia *inertia)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDS_TRY(sds_require_size(inertia, "inertia", "SDSInertia", offsetof(SDSInertia, negative)));
    SDSOutcome outcome;
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, sds_read_outcome(solver, "sds_get_inertia", &outcome));
    SDS_TRY(status);
    const SDSInertia found = {inertia->size, outcome.positive, outcome.negative, outcome.zero};
    memcpy(inertia, &found, found.size < sizeof found ? found.size : sizeof found);
    return SDS_OK;
}
