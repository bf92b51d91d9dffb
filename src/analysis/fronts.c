#include "analysis/fronts.h"

#include <assert.h>

#include "analysis/amalgamation.h"
#include "analysis/arrays.h"
#include "analysis/cost.h"

/* A front whose border is being filled, row by row. */
typedef struct {
    int32_t last_row, last_position; /* the latest row so far, and its place in the front */
    int32_t parent;
    int64_t next_slot; /* in `border` */
} OpenFront;

/* Gives each front its pivots, its parent and the size of its border. */
static SDSStatus lay_out_fronts(const EliminationTree *columns, const Grouping *grouping,
                                FrontTree *tree)
{
    Pool *pool = &tree->pool;
    const int32_t count = tree->count = grouping->count;
    tree->order = POOL_ARRAY(pool, int32_t, tree->n);
    tree->first_pivot = POOL_ZEROS(pool, int32_t, (int64_t)count + 1);
    tree->parent = POOL_ARRAY(pool, int32_t, count);
    tree->child_start = POOL_ZEROS(pool, int32_t, (int64_t)count + 1);
    tree->children = POOL_ARRAY(pool, int32_t, count);
    tree->border_start = POOL_ZEROS(pool, int64_t, (int64_t)count + 1);
    SDS_TRY(pool->status);

    for (int32_t front = 0; front < count; front++) {
        const int32_t pivots = grouping->pivots[front], border = grouping->border[front];
        tree->parent[front] = grouping->parent[front];
        tree->first_pivot[front + 1] = pivots;
        tree->border_start[front + 1] = tree->border_start[front] + border;
        tree->lu_nnz += front_entries(pivots, border);
        tree->flops += front_flops(pivots, border);
    }
    counts_to_cursors(tree->first_pivot, count);
    for (int32_t node = 0; node < tree->n; node++) {
        tree->order[tree->first_pivot[grouping->group_of[node] + 1]++] = columns->vertex[node];
        tree->exact_nnz += columns->length[node];
    }
    list_children(tree->parent, count, tree->child_start, tree->children);
    return SDS_OK;
}

static SDSStatus find_fronts(const Pattern *pattern, const int32_t *order, const SDSTuning *tuning,
                             Pool *scratch, FrontTree *tree)
{
    const Graph graph = graph_of_pattern(pattern);
    EliminationTree columns;
    Grouping grouping;
    SDS_TRY(sds_elimination_tree_build(&graph, order, scratch, &columns));
    SDS_TRY(sds_amalgamate(&graph, &columns, tuning, scratch, &grouping));
    return lay_out_fronts(&columns, &grouping, tree);
}

/* Leaves the start of column k in entry_start[k + 1], and returns the number of entries. */
static int32_t count_entries(const Pattern *pattern, const int32_t *position, int32_t *entry_start)
{
    entry_start[0] = 0;
    for (int32_t i = 0; i < pattern->n; i++) {
        int32_t count = 0;
        for (int64_t slot = pattern->row_start[i]; slot < pattern->row_start[i + 1]; slot++)
            count += position[pattern->column[slot]] >= position[i];
        entry_start[position[i] + 1] = count;
    }
    return counts_to_cursors(entry_start, pattern->n);
}

/* The position of `row` in `front`. If it is new there, it joins the border of that front and of
 * each ancestor up to the first that has it already. */
static int32_t place_row(FrontTree *tree, OpenFront *open, OpenFront *front, int32_t row)
{
    for (OpenFront *child = front; child->last_row != row; child = &open[child->parent]) {
        const OpenFront *parent = &open[child->parent];
        const int64_t slot = child->next_slot++;
        tree->border[slot] = child->last_row = row;
        tree->relative[slot] = parent->last_position + (parent->last_row != row);
        child->last_position++;
    }
    return front->last_position;
}

/* Goes through the permuted matrix by rows, so that borders and columns come out sorted. */
static void place_entries(const Pattern *pattern, const int32_t *position, OpenFront *open,
                          int32_t *front_of, int32_t *edges, FrontTree *tree)
{
    const Graph graph = graph_of_pattern(pattern);
    for (int32_t front = 0; front < tree->count; front++) {
        open[front] = (OpenFront){.last_position = -1,
                                  .parent = tree->parent[front],
                                  .next_slot = tree->border_start[front]};
        for (int32_t row = tree->first_pivot[front]; row < tree->first_pivot[front + 1]; row++) {
            front_of[row] = front;
            open[front].last_row = row;
            open[front].last_position++;
            prefetch_edges(&graph, pattern->source, tree->order, row);
            const int32_t count = select_edges(&graph, tree->order[row], position, 0, row, edges);
            for (int32_t e = 0; e < count; e++) {
                const int64_t slot = pattern->row_start[tree->order[row]] + edges[e];
                const int32_t column = position[pattern->column[slot]];
                const int32_t entry = tree->entry_start[column + 1]++;
                tree->entry_row[entry] = place_row(tree, open, &open[front_of[column]], row);
                tree->entry_source[entry] = pattern->source[slot];
            }
        }
    }
}

static SDSStatus fill_fronts(const Pattern *pattern, Pool *scratch, FrontTree *tree)
{
    Pool *pool = &tree->pool;
    int32_t *position = POOL_ARRAY(scratch, int32_t, tree->n);
    int32_t *front_of = POOL_ARRAY(scratch, int32_t, tree->n);
    int32_t *edges = POOL_ARRAY(scratch, int32_t, tree->n);
    OpenFront *open = POOL_ARRAY(scratch, OpenFront, tree->count);
    SDS_TRY(scratch->status);
    tree->border = POOL_ARRAY(pool, int32_t, tree->border_start[tree->count]);
    tree->relative = POOL_ARRAY(pool, int32_t, tree->border_start[tree->count]);
    tree->entry_start = POOL_ARRAY(pool, int32_t, (int64_t)tree->n + 1);
    SDS_TRY(pool->status);

    invert_permutation(tree->order, tree->n, position);
    const int32_t entries = count_entries(pattern, position, tree->entry_start);
    tree->entry_row = POOL_ARRAY(pool, int32_t, entries);
    tree->entry_source = POOL_ARRAY(pool, int32_t, entries);
    SDS_TRY(pool->status);
    place_entries(pattern, position, open, front_of, edges, tree);
    for (int32_t front = 0; front < tree->count; front++)
        assert(open[front].next_slot == tree->border_start[front + 1] &&
               (tree->parent[front] == NO_FRONT) == (front_border(tree, front) == 0));
    return SDS_OK;
}

SDSStatus sds_fronts_build(const Pattern *pattern, const int32_t *order, const SDSTuning *tuning,
                           FrontTree *tree)
{
    Pool scratch = {0};
    *tree = (FrontTree){.n = pattern->n};
    SDSStatus status = find_fronts(pattern, order, tuning, &scratch, tree);
    sds_pool_free(&scratch);
    if (status == SDS_OK)
        status = fill_fronts(pattern, &scratch, tree);
    sds_pool_free(&scratch);
    if (status != SDS_OK) {
        sds_pool_free(&tree->pool);
        *tree = (FrontTree){0};
    }
    return status;
}
