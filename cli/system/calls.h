/* The library's calls that every rank must make, if the solver is spread over ranks. A program
 * links one version of them: system/calls_local.c, or mpi/calls.c.
 *
 * The caller always has the whole of each array. Each call has said what went wrong. */
#pragma once

#include "output/messages.h"

/* If so, there is one solver at a time, and its data is in host memory. */
extern const bool solver_is_distributed;

/* What sds_execute returned, for the caller to judge, and its time by the host's clock. */
typedef struct {
    SDSStatus status;
    double ms;
} Execution;

/* `pattern` is laid out as a SparseMatrix. Destroy *solver even if this fails. */
Status call_create(const SDSMatrix *pattern, SDSStructure structure, SDSBackend backend,
                   const SDSTuning *tuning, SDSSolver **solver);
void call_destroy(SDSSolver *solver);

/* Takes text, SDS_INT32 or SDS_FLOAT64. */
Status call_set_param(SDSSolver *solver, const char *name, SDSType type, const void *values,
                      int32_t count);
Status call_get_perm(SDSSolver *solver, int32_t *order, int32_t n);
Status call_update(SDSSolver *solver, const void *values);

/* The columns of `vectors` have no gaps between them. */
Status call_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                    Execution *execution);
