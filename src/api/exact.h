/* The calls whose results need a factor of A itself. */
#pragma once

#include "api/solver.h"
#include "batch/exact.h"

/* Refuses a request that cannot be met now. Otherwise it fills in the rest, and waits if need be or
 * if the request does so anyway. */
SDSStatus sds_prepare_exact(SDSSolver *solver, ExactRequest *request);

SDSStatus sds_run_parts_of_solve(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors);
