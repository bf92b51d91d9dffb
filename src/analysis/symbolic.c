#include "analysis/symbolic.h"

#include "analysis/arrays.h"
#include "analysis/borders.h"
#include "analysis/cost.h"
#include "analysis/siblings.h"

/* Gives each front its pivots, its parent and room for its border. */
static SDSStatus lay_out_fronts(const EliminationTree *columns, const Grouping *grouping,
                                FrontTree *tree)
{
    Pool *pool = &tree->pool;
    const int32_t count = tree->count = grouping->count;
    tree->order = POOL_ARRAY(pool, int32_t, tree->n);
    tree->first_pivot = POOL_ZEROS(pool, int32_t, (int64_t)count + 1);
    tree->parent = POOL_ARRAY(pool, int32_t, count);
    tree->is_host = POOL_ARRAY(pool, bool, count);
    tree->child_start = POOL_ZEROS(pool, int32_t, (int64_t)count + 1);
    tree->children = POOL_ARRAY(pool, int32_t, count);
    tree->border_start = POOL_ZEROS(pool, int64_t, (int64_t)count + 1);
    SDS_TRY(pool->status);

    for (int32_t front = 0; front < count; front++) {
        tree->parent[front] = grouping->parent[front];
        tree->is_host[front] = grouping->is_host && grouping->is_host[front];
        tree->first_pivot[front + 1] = grouping->pivots[front];
        tree->border_start[front + 1] = tree->border_start[front] + grouping->border[front];
    }
    counts_to_cursors(tree->first_pivot, count);
    for (int32_t node = 0; node < tree->n; node++) {
        tree->order[tree->first_pivot[grouping->group_of[node] + 1]++] = columns->vertex[node];
        tree->exact_nnz += columns->length[node];
    }
    list_children(tree->parent, count, tree->child_start, tree->children);
    return SDS_OK;
}

static SDSStatus find_fronts(const Crew *crew, const Pattern *pattern, const Ordering *ordering,
                             const SDSTuning *tuning, Pool *scratch, FrontTree *tree)
{
    EliminationTree columns;
    Grouping grouping;
    SDS_TRY(sds_column_tree(crew, pattern, ordering, scratch, &columns));
    SDS_TRY(sds_check_interrupt(crew));
    SDS_TRY(sds_amalgamate(crew, &(Graph){0}, &columns, tuning, scratch, &grouping));
    SDS_TRY(sds_check_interrupt(crew));
    SDS_TRY(sds_regroup_siblings(&columns, tuning, scratch, &grouping));
    SDS_TRY(sds_check_interrupt(crew));
    return lay_out_fronts(&columns, &grouping, tree);
}

SDSStatus sds_fronts_build(const Crew *crew, const Pattern *pattern, const Ordering *ordering,
                           const SDSTuning *tuning, FrontTree *tree)
{
    Pool scratch = {0};
    *tree = (FrontTree){.n = pattern->n, .schur_rows = ordering->schur_rows};
    SDSStatus status = find_fronts(crew, pattern, ordering, tuning, &scratch, tree);
    sds_pool_free(&scratch);
    if (status == SDS_OK)
        status = sds_fill_fronts(crew, pattern, tree);
    if (status != SDS_OK) {
        sds_pool_free(&tree->pool);
        *tree = (FrontTree){0};
    }
    for (int32_t front = 0; front < tree->count; front++) {
        tree->lu_nnz += front_entries(front_pivots(tree, front), front_border(tree, front));
        if (!is_schur_front(tree, front))
            tree->flops += front_flops(front_pivots(tree, front), front_border(tree, front));
    }
    return status;
}
