/* The public call that traces a phase. */
#include <inttypes.h>

#include "api/checks.h"
#include "profile/from_trace.h"
#include "runtime/stopwatch.h"

static SDSStatus check_request(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors)
{
    if (phase != SDS_PHASE_FACTORIZATION && phase != SDS_PHASE_REFACTORIZATION &&
        phase != SDS_PHASE_SOLVE)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "phase is %d; a profile is of a factorization or of a solve", (int)phase);
    SDS_TRY(sds_require_analysis(solver, "a profile"));
    SDS_TRY(sds_require_no_capture(solver, "a profile"));
    if (solver->members.count > 1 || solver->analysis->tree.schur_rows > 0)
        return sds_fail(
            SDS_ERROR_NOT_SUPPORTED,
            "a profile is of one whole matrix, so it cannot go with ubatch_size or schur_rows");
    if (phase != SDS_PHASE_SOLVE)
        return SDS_OK;
    SDS_TRY(sds_require_size(vectors, "vectors", "SDSVectors", offsetof(SDSVectors, ldx)));
    if (vectors->count != 1)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "count is %" PRId64 "; a profile is of the solve of one right-hand side",
                        vectors->count);
    SDS_TRY(sds_read_outcomes(solver, "the solve"));
    return sds_batch_require_success(&solver->analysis->batch, 0, "the solve");
}

static SDSStatus run_to_end(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                            Stopwatch *watch, int64_t *time)
{
    SDS_TRY(solver->backend->space->wait(solver->settings.stream));
    const int64_t start = watch->last = now_ns();
    solver->analysis->on.stopwatch = watch;
    SDS_TRY(sds_run_phase(solver, phase, vectors));
    SDS_TRY(solver->backend->space->wait(solver->settings.stream));
    *time = now_ns() - start;
    return sds_read_outcomes(solver, "a profile"); /* to learn of a stall */
}

static SDSStatus trace_phase(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                             Trace *trace, SDSProfile **profile)
{
    Analysis *analysis = solver->analysis;
    const Pass *pass =
        analysis->passes[phase == SDS_PHASE_SOLVE ? PASS_SWEEPS : PASS_FACTORIZATION];
    int64_t time = 0;
    Stopwatch watch = {0};
    const bool has_tasks = phase != SDS_PHASE_SOLVE || !is_checked(analysis->batch.states);
    SDS_TRY(sds_pass_begin_trace(pass, trace));
    analysis->work.trace = has_tasks ? trace : NULL;
    const SDSStatus status = run_to_end(solver, phase, vectors, &watch, &time);
    analysis->on.stopwatch = NULL;
    SDS_TRY(status);
    if (pass->methods->read_trace && has_tasks)
        SDS_TRY(pass->methods->read_trace(pass, trace));
    SDS_TRY(sds_profile_build(trace, &solver->pattern, profile));
    (*profile)->scaling = watch.spent[PART_SCALING];
    (*profile)->kernels = watch.spent[PART_KERNELS];
    (*profile)->checks = watch.spent[PART_CHECKS];
    (*profile)->refinement = watch.spent[PART_REFINEMENT];
    (*profile)->pivoting = watch.spent[PART_PIVOTING];
    (*profile)->call = time;
    return SDS_OK;
}

static SDSStatus profile_phase(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                               SDSProfile **profile)
{
    SDS_TRY(check_request(solver, phase, vectors));
    Trace trace = {.device.space = &solver->lasting->budget.space};
    const SDSStatus status = trace_phase(solver, phase, vectors, &trace, profile);
    if (status != SDS_OK) /* A kernel may still be writing its stamps. */
        (void)solver->backend->space->wait(solver->settings.stream);
    solver->analysis->work.trace = NULL;
    sds_trace_free(&trace);
    return status;
}

SDSStatus sds_profile(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                      SDSProfile **profile)
{
    SDS_TRY(require_pointer(profile, "profile"));
    *profile = NULL;
    SDS_TRY(require_pointer(solver, "solver"));
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, profile_phase(solver, phase, vectors, profile));
    return status;
}
