/* The public calls that run a phase. */
#include "api/checks.h"
#include "api/exact.h"
#include "runtime/nvtx.h"

SDSStatus sds_run_phase(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors)
{
    const char *name = NULL;
    SDS_TRY(sds_name_phase(phase, &name));
    sds_nvtx_push(name);
    const SDSStatus status = phase & SDS_PHASE_ANALYSIS ? sds_run_analysis(solver, phase)
                             : phase == SDS_PHASE_SOLVE ? sds_run_solve(solver, vectors)
                             : phase > SDS_PHASE_SOLVE
                                 ? sds_run_parts_of_solve(solver, phase, vectors)
                                 : sds_run_factorization(solver, phase);
    sds_nvtx_pop();
    return status;
}

SDSStatus sds_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors)
{
    SDS_TRY(require_pointer(solver, "solver"));
    if (solver->distribution)
        return solver->distribution->execute(solver, phase, vectors);
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, sds_run_phase(solver, phase, vectors));
    return status;
}

SDSStatus sds_analyze(SDSSolver *solver)
{
    return sds_execute(solver, SDS_PHASE_ANALYSIS, NULL);
}

SDSStatus sds_factorize(SDSSolver *solver)
{
    return sds_execute(solver, SDS_PHASE_FACTORIZATION, NULL);
}

SDSStatus sds_refactorize(SDSSolver *solver)
{
    return sds_execute(solver, SDS_PHASE_REFACTORIZATION, NULL);
}

SDSStatus sds_solve(SDSSolver *solver, void *x, const void *b, int64_t count, int64_t ldx,
                    int64_t ldb)
{
    const SDSVectors vectors = {sizeof vectors, x, b, count, ldx, ldb};
    return sds_execute(solver, SDS_PHASE_SOLVE, &vectors);
}

SDSStatus sds_multiply(SDSSolver *solver, void *y, double alpha, const void *x, int64_t count,
                       int64_t ldy, int64_t ldx)
{
    SDS_TRY(require_pointer(solver, "solver"));
    const SDSVectors vectors = {sizeof vectors, y, x, count, ldy, ldx};
    if (solver->distribution)
        return solver->distribution->multiply(solver, alpha, &vectors);
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, sds_run_product(solver, alpha, &vectors));
    return status;
}
