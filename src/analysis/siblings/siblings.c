#include "analysis/siblings.h"

#include "analysis/arrays.h"
#include "analysis/siblings/forest.h"

static void find_children(Forest *forest)
{
    const int32_t count = forest->count;
    fill_indices(forest->child_start, count + 2, 0);
    for (int32_t group = 0; group < count; group++)
        forest->child_start[forest->parent[group] + 1] += forest->merged_into[group] == group;
    counts_to_cursors(forest->child_start, count + 1);
    for (int32_t group = 0; group < count; group++)
        if (forest->merged_into[group] == group)
            forest->children[forest->child_start[forest->parent[group] + 1]++] = group;
}

/* From the last number down. A host's earlier host comes first among its children. */
static void number_in_postorder(const Forest *forest, int32_t kept, int32_t *stack, int32_t *number)
{
    int32_t height = 0;
    for (int32_t group = forest->count;; group = stack[--height]) {
        const int32_t earlier = group < forest->count ? forest->earlier[group] : NO_INDEX;
        number[group] = kept--;
        if (earlier != NO_INDEX && earlier != group)
            stack[height++] = earlier;
        for (int32_t c = forest->child_start[group]; c < forest->child_start[group + 1]; c++)
            if (forest->children[c] != earlier)
                stack[height++] = forest->children[c];
        if (height == 0)
            return;
    }
}

static SDSStatus renumber(Forest *forest, int32_t nodes, Pool *scratch, Pool *pool,
                          Grouping *grouping)
{
    find_children(forest);
    const int32_t kept = forest->child_start[forest->count + 1];
    int32_t *stack = POOL_ARRAY(scratch, int32_t, kept);
    int32_t *number = POOL_ARRAY(scratch, int32_t, forest->count + 1);
    SDS_TRY(scratch->status);
    *grouping = (Grouping){.count = kept,
                           .group_of = grouping->group_of,
                           .parent = POOL_ARRAY(pool, int32_t, kept),
                           .pivots = POOL_ARRAY(pool, int32_t, kept),
                           .border = POOL_ARRAY(pool, int32_t, kept),
                           .is_host = POOL_ARRAY(pool, bool, kept)};
    SDS_TRY(pool->status);
    number_in_postorder(forest, kept, stack, number);
    number[forest->count] = NO_INDEX;
    for (int32_t group = 0; group < forest->count; group++) {
        const int32_t front = number[group] = number[forest->merged_into[group]];
        if (forest->merged_into[group] != group)
            continue;
        grouping->parent[front] = number[forest->parent[group]];
        grouping->pivots[front] = forest->pivots[group];
        grouping->border[front] = forest->border[group];
        grouping->is_host[front] = forest->earlier[group] != NO_INDEX;
    }
    for (int32_t node = 0; node < nodes; node++)
        grouping->group_of[node] = number[grouping->group_of[node]];
    return SDS_OK;
}

static SDSStatus regroup(const EliminationTree *tree, const SDSTuning *tuning, Pool *scratch,
                         Pool *pool, Grouping *grouping)
{
    const int64_t count = grouping->count;
    Forest forest = {.tuning = tuning,
                     .count = grouping->count,
                     .parent = POOL_ARRAY(scratch, int32_t, count),
                     .pivots = grouping->pivots,
                     .border = grouping->border,
                     .anchor = grouping->anchor,
                     .length = tree->length,
                     .child_start = POOL_ARRAY(scratch, int32_t, count + 2),
                     .children = POOL_ARRAY(scratch, int32_t, count),
                     .merged_into = POOL_ARRAY(scratch, int32_t, count + 1),
                     .earlier = POOL_ARRAY(scratch, int32_t, count),
                     .thin_pivots = POOL_ZEROS(scratch, int32_t, count),
                     .beneath = POOL_ZEROS(scratch, double, count + 1),
                     .load = POOL_ARRAY(scratch, Load, count),
                     .has_schur_rows = tree->schur_rows > 0};
    SDS_TRY(scratch->status);
    for (int32_t group = 0; group < count; group++) {
        const int32_t parent = grouping->parent[group];
        forest.parent[group] = parent == NO_INDEX ? forest.count : parent;
        forest.merged_into[group] = group;
        forest.earlier[group] = NO_INDEX;
        forest.beneath[forest.parent[group]] +=
            forest.beneath[group] + update_of(forest.border[group]);
        forest.entries += entries_of(&forest, group);
    }
    forest.merged_into[count] = forest.count;
    find_children(&forest);
    sds_merge_siblings(&forest);
    sds_absorb_thin_fronts(&forest);
    if (forest.has_changed)
        find_children(&forest);
    sds_form_batches(&forest);
    return forest.has_changed ? renumber(&forest, tree->n, scratch, pool, grouping) : SDS_OK;
}

SDSStatus sds_regroup_siblings(const EliminationTree *tree, const SDSTuning *tuning, Pool *pool,
                               Grouping *grouping)
{
    if (tuning->amalgamation_zeros == 0)
        return SDS_OK;
    Pool scratch = {0};
    const SDSStatus status = regroup(tree, tuning, &scratch, pool, grouping);
    sds_pool_free(&scratch);
    return status;
}
