/* What the passes change as they run. It holds no result, and runs in it never overlap. */
#pragma once

#include "fused/pass.h"

typedef struct {
    Pool host, pool;                /* the second is in the back end's memory */
    const Pass *passes[PASS_COUNT]; /* any but the first may be NULL */
    void *states[PASS_COUNT];       /* from each one's `open` */
    void *scratch;                  /* values that they share */
    Trace *trace;                   /* while it is set, the pass that it is for times its tasks */
} Workspace;

/* The test of the inertia sweeps within a factorization, whose trace has no room for that. */
static inline const Trace *trace_of_sweeps(const Workspace *work)
{
    return work->trace && work->trace->of_solve ? work->trace : NULL;
}

int64_t sds_workspace_scratch_values(Pass *const passes[PASS_COUNT]);

/* The workspace starts as zeros. Close it after a failure too, and before its passes go. */
SDSStatus sds_workspace_open(Workspace *work, Pass *const passes[PASS_COUNT]);
void sds_workspace_close(Workspace *work);

/* For a later pass, which has no use for the shared array. It waits, and a failure changes nothing.
 */
SDSStatus sds_workspace_add(Workspace *work, PassKind kind, const Pass *pass);
