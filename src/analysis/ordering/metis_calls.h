/* What we ask of METIS. */
#pragma once

#include "analysis/graph.h"
#include "analysis/jobs.h"

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_SEPARATOR, SIDE_COUNT } Side;

typedef struct {
    int32_t seed;
    int32_t tries;     /* of which the lightest separator is kept */
    int32_t imbalance; /* thousandths by which a side may exceed half of the weight */
} SeparatorOptions;

/* Gives each vertex a Side, with no edge from left to right. */
SDSStatus sds_find_separator(Jobs *jobs, const Graph *graph, SeparatorOptions options,
                             int32_t *side);

/* METIS's own nested dissection. */
SDSStatus sds_order_by_metis(Jobs *jobs, const Graph *graph, SeparatorOptions options,
                             int32_t *order);
