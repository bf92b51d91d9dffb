/* Whether a factor's inertia is the matrix's. */
#pragma once

#include "solve/refinement.h"

/* *rate is infinite unless it is. Otherwise it is the largest share of the error that a step of
 * refinement was seen to leave.
 * Needs a scaled factor, and the vectors for refinement to a tolerance. `units` gets the diagonal
 * of the inverse of the factor's scaling. Waits. */
SDSStatus sds_test_inertia(const Refinement *refinement, void *units, double *rate);
