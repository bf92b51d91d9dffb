/* Finds an order for a reduced graph, with no more effort than the factorizations will repay. */
#pragma once

#include "analysis/ordering.h"

/* The method is ORDERING_AUTO, ORDERING_ND or ORDERING_AMD. The tree's arrays come from `pool`. */
SDSStatus sds_search_order(const Graph *graph, bool is_large_network,
                           const OrderingOptions *options, Pool *pool, EliminationTree *tree,
                           OrderingMethod *used);
