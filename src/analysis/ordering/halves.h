/* A quick cut of a graph in two, for work that stays away from the cut. */
#pragma once

#include <stdbool.h>

#include "analysis/graph.h"

typedef struct {
    bool is_second;
    bool is_at_cut; /* it has a neighbour in the other half */
    bool waits;     /* at first, if it is near the cut: at it, or next to one that is */
} Side;

/* The first half is the n / 2 vertices that a breadth-first search meets first. `scratch` has room
 * for n, which is at least 2. Returns the number of vertices near the cut. */
int32_t sds_halve_graph(const Graph *graph, int32_t *scratch, Side *sides);
