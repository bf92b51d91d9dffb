/* Nested dissection, as jobs: METIS finds the separators, and minimum degree orders the leaves.
 * Under ORDERING_METIS, METIS does it all. */
#pragma once

#include "analysis/ordering.h"

SDSStatus sds_dissect(const Graph *graph, const OrderingOptions *options, int32_t *order);
