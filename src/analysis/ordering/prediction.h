/* The time that a factorization and a solve would take in a given order. */
#pragma once

#include "analysis/ordering.h"

/* Nanoseconds, on a typical machine: the same for any number of threads, as the order must be. */
typedef struct {
    double time;
    double time_at_half_depth;   /* for the same work, were the critical path half as long */
    double entries, own_entries; /* of L, and those of them that the graph has already */
} Prediction;

SDSStatus sds_predict(const Graph *graph, const EliminationTree *tree,
                      const OrderingOptions *options, Prediction *prediction);
