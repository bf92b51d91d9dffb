#include "api/exact.h"

#include "api/checks.h"
#include "api/features.h"
#include "api/vectors.h"

SDSStatus sds_prepare_exact(SDSSolver *solver, ExactRequest *request)
{
    const char *action = request->action;
    SDS_TRY(sds_require_factor(solver, action));
    SDS_TRY(sds_require_same_schur_rows(solver));
    FactorState *state = &solver->analysis->state;
    const SolveState *first = solver->analysis->batch.states;
    if (is_checked(first) && !can_pivot(first))
        return sds_fail(SDS_ERROR_NOT_SUPPORTED,
                        "%s needs a factor of A itself, which check_steps cannot promise; set that "
                        "to 0 and factorize again",
                        action);
    const bool capturing = is_capturing(solver);
    request->waits |= solver->value_memory == SDS_HOST || is_checked(first) ||
                      (state->may_be_perturbed && !capturing);
    if (request->waits)
        SDS_TRY(sds_read_outcomes(solver, action));
    request->knows_outcomes = request->waits || (state->info_is_known && !capturing);
    state->in_graph |= capturing; /* It will run with some later factor. */
    sds_update_budget(solver, solver->analysis);
    return SDS_OK;
}

SDSStatus sds_run_parts_of_solve(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors)
{
    ExactRequest request = {"a part of the solve", .needs_inverse = (phase & SDS_PHASE_DIAGONAL) ||
                                                                    solver->schur.count > 0};
    SDSVectors v;
    SDS_TRY(sds_prepare_exact(solver, &request));
    SDS_TRY(sds_import_vectors(solver, vectors, (Roles){"x", "b", true}, &v));
    sds_batch_begin(&solver->analysis->batch);
    sds_check_finite(solver, &v);
    return sds_batch_solve_parts(&solver->analysis->batch, &request, phase, &v);
}

static SDSStatus get_schur(SDSSolver *solver, void *s, int64_t lds)
{
    ExactRequest request = {"the Schur complement", .needs_inverse = true};
    const int32_t rows = solver->schur.count;
    SDS_TRY(require_one_process(solver, request.action));
    if (rows == 0)
        return sds_fail(SDS_ERROR_STATE,
                        "there is no Schur complement; set schur_rows before the analysis");
    SDS_TRY(sds_check_columns(solver, "s", s, rows, rows, &lds));
    SDS_TRY(sds_prepare_exact(solver, &request));
    sds_batch_begin(&solver->analysis->batch);
    return sds_batch_schur(&solver->analysis->batch, &request, s, lds);
}

SDSStatus sds_get_schur(SDSSolver *solver, void *s, int64_t lds)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, get_schur(solver, s, lds));
    return status;
}

static SDSStatus get_inverse(SDSSolver *solver, void *diagonal, void *entries)
{
    ExactRequest request = {"the selected inversion", .needs_inverse = true};
    diagonal = solver->pattern.n > 0 ? diagonal : NULL;
    entries = solver->pattern.value_count > 0 ? entries : NULL;
    if (diagonal)
        SDS_TRY(sds_require_array(solver, diagonal, "diagonal", solver->value_memory));
    if (entries)
        SDS_TRY(sds_require_array(solver, entries, "entries", solver->value_memory));
    SDS_TRY(sds_require_analysis(solver, request.action));
    SDS_TRY(sds_require_no_schur_rows(solver, request.action, "use a solver without them"));
    if (diagonal || entries)
        SDS_TRY(sds_prepare_exact(solver, &request));
    SDS_TRY(sds_features_provide(solver, solver->analysis, FEATURE_INVERSION,
                                 "the first sds_get_inverse"));
    sds_batch_begin(&solver->analysis->batch);
    return diagonal || entries
               ? sds_batch_invert(&solver->analysis->batch, &request, diagonal, entries)
               : SDS_OK;
}

SDSStatus sds_get_inverse(SDSSolver *solver, void *diagonal, void *entries)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, get_inverse(solver, diagonal, entries));
    return status;
}
