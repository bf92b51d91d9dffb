/* Undirected graphs, as the orderings and the elimination tree see a pattern. */
#pragma once

#include <inttypes.h>

#include "runtime/status.h"

/* Each edge is listed at both of its ends, and is no loop. The arrays belong to someone else. */
typedef struct {
    int32_t n;
    int64_t *start; /* n + 1 */
    int32_t *neighbour;
    int32_t *weight; /* the columns that each vertex stands for; NULL for one each */
} Graph;

static inline int32_t graph_degree(const Graph *graph, int32_t vertex)
{
    return (int32_t)(graph->start[vertex + 1] - graph->start[vertex]);
}

static inline const int32_t *graph_neighbours(const Graph *graph, int32_t vertex)
{
    return graph->neighbour + graph->start[vertex];
}

static inline int32_t graph_weight(const Graph *graph, int32_t vertex)
{
    return graph->weight ? graph->weight[vertex] : 1;
}

/* The orderings index their workspace, which is a little larger than the graph, by 32 bits. */
static inline SDSStatus check_graph_size(int32_t n, int64_t ends)
{
    if (ends + ends / 4 + 8 * (int64_t)n < INT32_MAX)
        return SDS_OK;
    return sds_fail(SDS_ERROR_TOO_LARGE,
                    "a graph of %d vertices and %" PRId64
                    " edges is too large to order; give an order as user_perm",
                    n, ends / 2);
}
