/* Nested dissection, as jobs: METIS finds the separators, and minimum degree orders the leaves.
 * Under ORDERING_METIS, METIS does it all. */
#pragma once

#include "analysis/ordering.h"

/* `greedy` is the tree of another order, which shows where the flops are; or NULL. */
SDSStatus sds_dissect(const Graph *graph, const EliminationTree *greedy,
                      const OrderingOptions *options, int32_t *order);
