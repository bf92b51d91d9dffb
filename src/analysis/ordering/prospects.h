/* Whether nested dissection may save more time than it takes, judged from a greedy order. */
#pragma once

#include "analysis/ordering/prediction.h"

SDSStatus sds_dissection_may_pay(const Graph *graph, const EliminationTree *greedy,
                                 const Prediction *prediction, const OrderingOptions *options,
                                 bool *may_pay);
