/* The factorization, and what a graph capture asks of it. */
#include "api/checks.h"

/* A solve must know whether its factor is scaled, and the host cannot tell when a graph runs. So
 * all the factors that a graph can meet must agree. */
static SDSStatus check_scaling(const SDSSolver *solver, bool capturing)
{
    const FactorState *state = &solver->analysis->state;
    const bool is_scaled = factor_of(solver)->is_scaled;
    if (!state->ever_begun || is_scaled == (solver->settings.scaling != 0))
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

SDSStatus sds_run_factorization(SDSSolver *solver)
{
    SDS_TRY(sds_require_analysis(solver, "the factorization"));
    Analysis *analysis = solver->analysis;
    const bool capturing = is_capturing(solver);
    SDS_TRY(check_scaling(solver, capturing));
    if (analysis->matrix.is_staged)
        SDS_TRY(sds_require_no_capture(solver, "reading values from host memory"));
    SDS_TRY(sds_matrix_load(&analysis->matrix, capturing));
    FactorState *state = &analysis->state;
    state->ever_begun = true;
    state->in_graph |= capturing;
    state->captured |= capturing;
    state->info_is_known = false;
    const SDSStatus status = sds_factor_compute(factor_of(solver), &analysis->matrix,
                                                solver->settings.scaling, capturing);
    state->begun = status == SDS_OK;
    return status;
}
