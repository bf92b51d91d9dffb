/* The factorization, and what a graph capture asks of it. */
#include "api/checks.h"
#include "api/features.h"
#include "solve/policy.h"

/* A solve must know whether its factor is scaled, and the host cannot tell when a graph runs. So
 * all the factors that a graph can meet must agree. */
static SDSStatus check_scaling(const SDSSolver *solver, bool capturing)
{
    const FactorState *state = &solver->analysis->state;
    const bool is_scaled = solver->analysis->fused.factor.is_scaled;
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
    if (capturing && can_pivot(&solver->analysis->solve))
        return sds_fail(SDS_ERROR_STATE,
                        "the last factorization was checked; factorize once "
                        "with check_steps, or without the checks, before the capture");
    return SDS_OK;
}

static SDSStatus factorize(const SDSSolver *solver, SDSPhase phase, bool capturing)
{
    const Settings *settings = &solver->settings;
    SolveState *solve = &solver->analysis->solve;
    sds_policy_reset(solve);
    if (settings->checked) {
        sds_update_budget(solver, solver->analysis);
        const CheckRequest request = {.sets_shift = settings->perturbation.static_shift > 0,
                                      .must_be_positive = solver->structure == SDS_SPD,
                                      .remembers = phase == SDS_PHASE_REFACTORIZATION,
                                      .capturing = capturing,
                                      .fixed_steps = settings->check_steps};
        return sds_policy_factorize(solve, &request);
    }
    FactorJob job;
    SDS_TRY(sds_factor_prepare(solve->fused, solve->matrix, settings->scaling, capturing, &job));
    SDS_TRY(solve->fused->methods->factorize(solve->fused, &job));
    return lap(solve->matrix->on, PART_KERNELS);
}

SDSStatus sds_run_factorization(SDSSolver *solver, SDSPhase phase)
{
    SDS_TRY(sds_require_analysis(solver, "the factorization"));
    Analysis *analysis = solver->analysis;
    const bool capturing = is_capturing(solver);
    SDS_TRY(check_graphs(solver, capturing));
    SDS_TRY(check_scaling(solver, capturing));
    if (analysis->matrix.is_staged)
        SDS_TRY(sds_require_no_capture(solver, "reading values from host memory"));
    SDS_TRY(sds_matrix_load(&analysis->matrix, capturing));
    FactorState *state = &analysis->state;
    state->ever_begun = true;
    state->in_graph |= capturing;
    state->captured |= capturing;
    state->info_is_known = false;
    const SDSStatus status = factorize(solver, phase, capturing);
    state->begun = status == SDS_OK;
    return status;
}
