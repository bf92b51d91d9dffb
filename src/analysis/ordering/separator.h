/* Spends more time on a separator where the factorizations will repay it. */
#pragma once

#include "analysis/ordering.h"
#include "analysis/ordering/metis_calls.h"

/* Nanoseconds that METIS takes to find a separator, for each end of an edge. */
static const double SEPARATOR_TIME = 100;

/* Whether to cut the sides of a separator with that weight, in a graph with so many ends of edges.
 */
bool sds_sides_repay_cuts(const OrderingOptions *options, int64_t separator, int64_t ends);

/* As sds_find_separator, for a weighted graph. The retries leave their sides in `scratch`. */
SDSStatus sds_find_good_separator(Jobs *jobs, const Graph *graph, const OrderingOptions *options,
                                  Pool *scratch, int32_t *side);
