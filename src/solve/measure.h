/* The residual and the backward error of an iterate. */
#pragma once

#include "solve/refinement.h"

/* Leaves the residual and the rows' sizes in the vectors. Never waits. */
SDSStatus sds_find_residual(const Refinement *refinement, const void *x, const void *b);

/* Raises *error, in the back end's memory, to the backward error of x. x first loses its noise
 * (matrix/noise.h), if that makes a large error small. It waits only if there is a tolerance, and
 * then leaves the residual of an x that misses it. */
SDSStatus sds_measure(const Refinement *refinement, void *x, const void *b, double *error);
