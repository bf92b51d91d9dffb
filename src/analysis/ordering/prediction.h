/* The time that a factorization and a solve would take in a given order. */
#pragma once

#include "analysis/ordering.h"

/* Nanoseconds, on a typical machine: the same for any number of threads, as the order must be. */
typedef struct {
    double time;
    double waiting; /* the part of it that is due to the critical path */
} Prediction;

SDSStatus sds_predict(const Graph *graph, const EliminationTree *tree,
                      const OrderingOptions *options, Prediction *prediction);
