/* The solver is all in this process. */
#include "base/clock.h"
#include "system/calls.h"

const bool solver_is_distributed = false;

Status call_create(const SDSMatrix *pattern, SDSStructure structure, SDSBackend backend,
                   const SDSTuning *tuning, SDSSolver **solver)
{
    return check_library(sds_create(pattern, structure, backend, tuning, solver));
}

void call_destroy(SDSSolver *solver)
{
    sds_destroy(solver);
}

Status call_set_param(SDSSolver *solver, const char *name, SDSType type, const void *values,
                      int32_t count)
{
    return check_library(sds_set_param(solver, name, type, values, count));
}

Status call_get_perm(SDSSolver *solver, int32_t *order, int32_t n)
{
    return check_library(sds_get_param(solver, "perm", SDS_INT32, order, n));
}

Status call_update(SDSSolver *solver, const void *values)
{
    return check_library(sds_update(solver, values));
}

Status call_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                    Execution *execution)
{
    const double start = now_ms();
    execution->status = sds_execute(solver, phase, vectors);
    execution->ms = now_ms() - start;
    return STATUS_OK;
}
