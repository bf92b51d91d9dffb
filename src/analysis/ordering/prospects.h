/* Whether nested dissection may save more time than it takes, judged from a greedy order. */
#pragma once

#include "analysis/ordering.h"

/* `step_time` is predicted for the greedy order, in nanoseconds. */
SDSStatus sds_dissection_may_pay(const Graph *graph, const EliminationTree *greedy,
                                 double step_time, const OrderingOptions *options, bool *may_pay);
