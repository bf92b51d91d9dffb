#include "analysis/ordering/rotation.h"

#include <math.h>

#include "analysis/arrays.h"
#include "analysis/cost.h"

/* The costliest paths down from a node. */
typedef struct {
    double own, highest, second; /* its own cost, and its children's two greatest heights */
    int32_t highest_child;
} Heights;

/* On a GPU, a front is taken to begin wherever the tree branches. */
static double cost_of(int32_t weight, double length, bool branches, bool for_gpu)
{
    if (for_gpu)
        return (double)weight * PIVOT_LATENCY + (branches ? WHOLE_FRONT_LATENCY : 0);
    return weight * length * (ENTRY_TIME + FLOP_TIME * length);
}

/* The roots are the children of one more node. `heights` start as zeros. */
static Centre find_centre(const Graph *graph, const EliminationTree *tree, bool for_gpu,
                          Heights *heights)
{
    for (int32_t node = 0; node < tree->n; node++) {
        Heights *own = &heights[node];
        Heights *above = &heights[tree->parent[node] == NO_INDEX ? tree->n : tree->parent[node]];
        own->own = cost_of(graph_weight(graph, tree->vertex[node]), tree->length[node],
                           own->second > 0, for_gpu);
        const double height = own->own + own->highest;
        if (height > above->highest)
            *above = (Heights){0, height, above->highest, node};
        else if (height > above->second)
            above->second = height;
    }
    const Heights *forest = &heights[tree->n];
    int32_t node = forest->highest_child;
    double behind = 0; /* the costliest path from the node that leaves through its parent */
    for (; heights[node].highest > 0; node = heights[node].highest_child) {
        const double next = heights[node].own + fmax(behind, heights[node].second);
        if (next >= heights[node].highest)
            break;
        behind = next;
    }
    const double height = heights[node].own + fmax(behind, heights[node].highest);
    return (Centre){node, fmax(height, forest->second) / forest->highest};
}

SDSStatus sds_find_centre(const Graph *graph, const EliminationTree *tree, bool for_gpu,
                          Centre *centre)
{
    Pool pool = {0};
    Heights *heights = POOL_ZEROS(&pool, Heights, (int64_t)tree->n + 1);
    const SDSStatus status = pool.status;
    if (status == SDS_OK)
        *centre = tree->n > 0 ? find_centre(graph, tree, for_gpu, heights) : (Centre){NO_INDEX, 1};
    sds_pool_free(&pool);
    return status;
}

/* The path from the centre to the root is reversed: a vertex on it goes the earlier, the higher up
 * its row first meets that path. All other vertices go before them, as they did. */
static SDSStatus rotate(const Graph *graph, const EliminationTree *tree, int32_t centre, Pool *pool,
                        int32_t *order)
{
    const int32_t n = tree->n;
    int32_t *meets = POOL_ARRAY(pool, int32_t, n); /* by vertex: its first ancestor on the path */
    int32_t *key = POOL_ARRAY(pool, int32_t, n), *start = POOL_ZEROS(pool, int32_t, n + 2);
    SDS_TRY(pool->status);
    fill_indices(meets, n, n);
    for (int32_t node = centre; node != NO_INDEX; node = tree->parent[node])
        meets[tree->vertex[node]] = node;
    for (int32_t node = n - 1; node >= 0; node--)
        if (meets[tree->vertex[node]] != node && tree->parent[node] != NO_INDEX)
            meets[tree->vertex[node]] = meets[tree->vertex[tree->parent[node]]];

    for (int32_t node = 0; node < n; node++) {
        const int32_t vertex = tree->vertex[node];
        int32_t first = meets[vertex] == node ? node : n;
        for (int32_t i = 0; first < n && i < graph_degree(graph, vertex); i++)
            first = (int32_t)lesser(first, meets[graph_neighbours(graph, vertex)[i]]);
        key[node] = n - first;
        start[key[node] + 1]++;
    }
    counts_to_cursors(start, n + 1);
    for (int32_t node = 0; node < n; node++)
        order[start[key[node] + 1]++] = tree->vertex[node];
    return SDS_OK;
}

SDSStatus sds_rotate_tree(const Graph *graph, const EliminationTree *tree, int32_t centre,
                          int32_t *order)
{
    Pool pool = {0};
    const SDSStatus status = rotate(graph, tree, centre, &pool, order);
    sds_pool_free(&pool);
    return status;
}
