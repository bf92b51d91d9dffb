/* The solve, and the product. */
#include "batch/solve.h"

#include "api/checks.h"
#include "api/features.h"
#include "api/vectors.h"

SDSStatus sds_run_solve(SDSSolver *solver, const SDSVectors *vectors)
{
    SDS_TRY(sds_require_factor(solver, "the solve"));
    SDS_TRY(sds_require_no_schur_rows(solver, "the solve",
                                      "use SDS_PHASE_CONDENSATION and SDS_PHASE_EXPANSION"));
    SDSVectors v;
    SDS_TRY(sds_import_vectors(solver, vectors, (Roles){"x", "b", true}, &v));
    Batch *batch = &solver->analysis->batch;
    FactorState *state = &solver->analysis->state;
    const bool capturing = is_capturing(solver), checked = can_pivot(batch->states);
    const bool to_tolerance = solver->settings.accuracy.ir_tol > 0 && !is_checked(batch->states);
    const bool waits = solver->value_memory == SDS_HOST || to_tolerance || checked;
    if (waits)
        SDS_TRY(sds_require_no_capture(solver, checked        ? "a checked solve"
                                               : to_tolerance ? "refinement to ir_tol"
                                                              : "the solve"));
    state->in_graph |= capturing; /* It will run with some later factor. */

    /* A failed factor is refused if the host knows of it, or can ask because the call waits anyway.
     */
    if (waits && (!state->info_is_known || checked))
        SDS_TRY(sds_read_outcomes(solver, "the solve"));
    sds_batch_begin(batch);
    for (int32_t member = 0; member < batch->on->members; member++)
        if (batch->selected[member] && (waits || (state->info_is_known && !capturing)))
            sds_batch_note(batch, member, sds_batch_require_success(batch, member, "the solve"));
    sds_check_finite(solver, &v);
    return sds_batch_solve(
        batch, &v,
        (Call){.accuracy = solver->settings.accuracy, .waits = waits, .capturing = capturing});
}

SDSStatus sds_run_product(SDSSolver *solver, double alpha, const SDSVectors *vectors)
{
    SDS_TRY(sds_require_analysis(solver, "sds_multiply"));
    SDSVectors v;
    SDS_TRY(sds_import_vectors(solver, vectors, (Roles){"y", "x", false}, &v));
    SDS_TRY(sds_features_provide(solver, solver->analysis, FEATURE_ROWS, "the first sds_multiply"));
    return sds_batch_multiply(&solver->analysis->batch, &v, alpha, is_capturing(solver));
}
