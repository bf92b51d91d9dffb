#include "analysis/ordering/rotation.h"

#include "analysis/arrays.h"
#include "analysis/cost.h"

/* `height` starts as zeros. */
static int32_t find_middle(const Graph *graph, const EliminationTree *tree, double *height,
                           int32_t *highest_child)
{
    int32_t top = tree->n - 1;
    fill_indices(highest_child, tree->n, NO_INDEX);
    for (int32_t node = 0; node < tree->n; node++) {
        const int32_t weight = graph_weight(graph, tree->vertex[node]), parent = tree->parent[node];
        const double length = tree->length[node];
        height[node] += weight * length * (ENTRY_TIME + FLOP_TIME * length);
        if (parent == NO_INDEX) {
            top = height[node] > height[top] ? node : top;
        } else if (height[node] > height[parent]) {
            height[parent] = height[node];
            highest_child[parent] = node;
        }
    }
    int32_t middle = top;
    while (highest_child[middle] != NO_INDEX && 2 * height[middle] > height[top])
        middle = highest_child[middle];
    return middle;
}

/* The path from the middle to the root is reversed: a vertex on it goes the earlier, the higher up
 * its row first meets that path. All other vertices go before them, as they did. */
static SDSStatus rotate(const Graph *graph, const EliminationTree *tree, Pool *pool, int32_t *order)
{
    const int32_t n = tree->n;
    double *height = POOL_ZEROS(pool, double, n);
    int32_t *meets = POOL_ARRAY(pool, int32_t, n); /* by vertex: its first ancestor on the path */
    int32_t *key = POOL_ARRAY(pool, int32_t, n), *start = POOL_ZEROS(pool, int32_t, n + 2);
    SDS_TRY(pool->status);
    const int32_t middle = find_middle(graph, tree, height, key);
    fill_indices(meets, n, n);
    for (int32_t node = middle; node != NO_INDEX; node = tree->parent[node])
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

SDSStatus sds_rotate_tree(const Graph *graph, const EliminationTree *tree, int32_t *order)
{
    Pool pool = {0};
    const SDSStatus status = rotate(graph, tree, &pool, order);
    sds_pool_free(&pool);
    return status;
}
