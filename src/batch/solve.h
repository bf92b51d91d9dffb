/* The solve for a batch's selected members. */
#pragma once

#include "batch/batch.h"

/* Continues a call that has begun, with vectors that have been checked. `request` has all but a
 * state. If it waits, the members that have failed already get NaN, unless there is only one. */
SDSStatus sds_batch_solve(Batch *batch, const SDSVectors *vectors, Call request);

/* x += alpha A b, with the current values. */
SDSStatus sds_batch_multiply(Batch *batch, const SDSVectors *vectors, double alpha, bool capturing);
