/* A scaling that is good in any units: that of a matching with the largest product (Olschowka and
 * Neumaier; Duff and Pralet), on binary exponents.
 *
 * Every entry of S A S is below 2, and a transversal of it has entries near 1. Ruiz's scaling gives
 * each row a large entry too, but several rows may share its column, and so be nearly dependent
 * only because of their units. */
#pragma once

#include "pivoting/host_matrix.h"

/* Scales a finite matrix in place, by powers of two that are within 2^limit either way.
 * The powers suit `block`, which has the same order. a->scale goes into `pool`.
 * The search begins with the powers in `start`, or with a fit to all entries if that is NULL. */
SDSStatus sds_scale_by_matching(HostMatrix *a, const HostMatrix *block, const int32_t *start,
                                int32_t limit, Pool *pool);
