/* Whether a factor's inertia is the matrix's. */
#pragma once

#include "solve/refine.h"

/* Needs a scaled factor, and the vectors for refinement to a tolerance. `units` gets the diagonal
 * of the inverse of the factor's scaling. Waits. */
SDSStatus sds_confirm_inertia(const Refinement *refinement, void *units, bool *confirmed);
