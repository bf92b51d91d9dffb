/* The factorization, and what a graph capture asks of it. */
#include "batch/factorize.h"
#include "api/checks.h"
#include "api/features.h"
#include "api/members.h"

/* A solve must know whether its factor is scaled, and the host cannot tell when a graph runs. So
 * all the factors that a graph can meet must agree. */
static SDSStatus check_scaling(const SDSSolver *solver, bool capturing)
{
    const FactorState *state = &solver->analysis->state;
    const bool is_scaled = solver->analysis->batch.factors->factor.is_scaled;
    if (!state->ever_begun || is_scaled == (solver->settings.scaling || solver->settings.checked))
        return SDS_OK;
    if (state->in_graph)
        return sds_fail(SDS_ERROR_STATE,
                        "scaling has changed since a graph was captured; set it back to %d, or "
                        "call sds_analyze again",
                        is_scaled);
    if (capturing)
        return sds_fail(
            SDS_ERROR_STATE,
            "scaling has changed since the last factorization; factorize once before the capture");
    return SDS_OK;
}

/* A graph knows only the fused factor, so it must never meet one that the checks have replaced. */
static SDSStatus check_graphs(const SDSSolver *solver, bool capturing)
{
    const bool may_pivot = solver->settings.checked && solver->settings.check_steps == 0;
    if (may_pivot)
        SDS_TRY(sds_require_no_capture(solver, "a checked factorization without check_steps"));
    if (may_pivot && solver->analysis->state.in_graph)
        return sds_fail(SDS_ERROR_STATE, "a captured graph knows only the unchecked factor; call "
                                         "sds_analyze again, or check with a second solver");
    if (capturing && can_pivot(solver->analysis->batch.states))
        return sds_fail(SDS_ERROR_STATE,
                        "the last factorization was checked; factorize once "
                        "with check_steps, or without the checks, before the capture");
    return SDS_OK;
}

/* The members of a batch are solved together, so their factors must be of one kind. A graph
 * may meet any mask. */
static SDSStatus check_mask(const SDSSolver *solver, const FactorRequest *request)
{
    const Analysis *analysis = solver->analysis;
    const SolveState *first = analysis->batch.states;
    const bool is_in_graph = request->checks.capturing && solver->members.count > 1;
    if (!analysis->state.ever_begun || (selects_all(solver) && !is_in_graph))
        return SDS_OK;
    const char *changed =
        request->is_checked != is_checked(first)     ? "checked"
        : request->scales != first->fused->is_scaled ? "scaling"
        : request->is_checked && request->checks.fixed_steps != first->checks.fixed_steps
            ? "check_steps"
        : analysis->state.sign_version != first->matrix->sign_version ? "pivot_sign"
                                                                      : NULL;
    if (!changed)
        return SDS_OK;
    return sds_fail(
        SDS_ERROR_STATE,
        "%s has changed since the last factorization, so ubatch_mask must select every member%s",
        changed, is_in_graph ? " in a factorization before the capture" : "");
}

SDSStatus sds_run_factorization(SDSSolver *solver, SDSPhase phase)
{
    SDS_TRY(sds_require_analysis(solver, "the factorization"));
    SDS_TRY(sds_require_same_schur_rows(solver));
    Analysis *analysis = solver->analysis;
    Batch *batch = &analysis->batch;
    const Settings *settings = &solver->settings;
    const FactorRequest request = {.scales = settings->scaling || settings->checked,
                                   .is_checked = settings->checked,
                                   .checks = request_for_checks(solver, phase)};
    const bool capturing = request.checks.capturing;
    SDS_TRY(check_graphs(solver, capturing));
    SDS_TRY(check_scaling(solver, capturing));
    SDS_TRY(check_mask(solver, &request));
    if (batch->matrices->is_staged)
        SDS_TRY(sds_require_no_capture(solver, "reading values from host memory"));
    SDS_TRY(sds_batch_load(batch, capturing));
    FactorState *state = &analysis->state;
    state->ever_begun = true;
    state->in_graph |= capturing;
    state->captured |= capturing;
    state->info_is_known = false;
    state->may_be_perturbed =
        perturbs(settings) || (state->may_be_perturbed && !selects_all(solver));
    state->sign_version = batch->matrices->sign_version;
    if (settings->checked)
        sds_update_budget(solver, analysis);
    const SDSStatus status = sds_batch_factorize(batch, &request);
    /* One member's failure leaves the others their factors. */
    state->begun = status == SDS_OK ||
                   (solver->members.count > 1 && batch->first_failed < solver->members.count);
    return status;
}
