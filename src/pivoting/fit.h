/* The scaling of Curtis and Reid, which undoes any change of units. */
#pragma once

#include "pivoting/host_matrix.h"

/* Sets the powers that bring the entries' binary exponents nearest to 0, in the sense of least
 * squares. A few tiny entries can pull them far, so they are only a start. */
SDSStatus sds_fit_powers(const HostMatrix *a, const int16_t *exponent, Pool *scratch,
                         int32_t *power);
