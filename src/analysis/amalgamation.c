#include "analysis/amalgamation.h"

#include <stdlib.h>

#include "analysis/arrays.h"
#include "analysis/cost.h"
#include "runtime/integers.h"

/* A supernode, together with the descendants that have joined it. */
typedef struct {
    int32_t pivots, border;
    int64_t zeros;
    int64_t start; /* when its last child finishes, given workers to spare */
} Supernode;

typedef struct {
    int64_t finish;
    int32_t supernode;
} Child;

typedef struct {
    const SDSTuning *tuning;
    int32_t count;
    Supernode *supernodes;
    int32_t *parent;
    bool *joined; /* is now a part of its parent */
    bool has_schur_rows;
} Forest;

static int32_t border_of(const Graph *graph, const EliminationTree *tree, int32_t node)
{
    return tree->length[node] - graph_weight(graph, tree->vertex[node]);
}

/* A node continues a supernode if it has one child, with the same rows. A node with several starts
 * a new one even if a child has its rows, since the others would delay that child's pivots. */
static int32_t label_supernodes(const Graph *graph, const EliminationTree *tree, int32_t *label)
{
    int32_t *child_count = label, count = 0;
    fill_indices(child_count, tree->n, 0);
    for (int32_t node = 0; node < tree->n; node++) {
        count += child_count[node] != 1 || node == tree->n - tree->schur_rows ||
                 border_of(graph, tree, node - 1) != tree->length[node];
        label[node] = count - 1;
        if (tree->parent[node] != NO_INDEX)
            child_count[tree->parent[node]]++;
    }
    return count;
}

static void describe_supernodes(const Graph *graph, const EliminationTree *tree,
                                const int32_t *label, Forest *forest)
{
    for (int32_t node = 0; node < tree->n; node++) {
        Supernode *supernode = &forest->supernodes[label[node]];
        supernode->pivots += graph_weight(graph, tree->vertex[node]);
        supernode->border = border_of(graph, tree, node);
        const int32_t above = tree->parent[node];
        forest->parent[label[node]] = above == NO_INDEX ? NO_INDEX : label[above];
    }
}

static bool is_whole(const Supernode *front, const SDSTuning *tuning)
{
    return front->pivots + front->border <= tuning->whole_front_rows;
}

static int64_t finish_of(const Supernode *front, const SDSTuning *tuning)
{
    return front->start + front_latency(front->pivots, is_whole(front, tuning));
}

/* The child's columns grow to the parent's rows. */
static Supernode joined_with(Supernode parent, const Supernode *child)
{
    const int32_t new_rows = parent.pivots + parent.border - child->border;
    parent.zeros += child->zeros + (int64_t)child->pivots * new_rows;
    parent.pivots += child->pivots;
    parent.start = greater(parent.start, child->start);
    return parent;
}

static bool zeros_are_few(const Supernode *parent, const Supernode *child, const Supernode *joined,
                          const SDSTuning *tuning)
{
    const int64_t added = joined->zeros - parent->zeros - child->zeros;
    if (added <= tuning->amalgamation_zeros)
        return true;
    const double entries = (double)front_entries(joined->pivots, joined->border);
    if (100.0 * (double)joined->zeros > tuning->amalgamation_percent * entries)
        return false;
    /* A small leaf is a small share of a large parent, but would do much work for nothing. */
    const double added_flops = 2.0 * (double)added * (joined->pivots + joined->border);
    return added_flops <= FLOPS_PER_UPDATE_ENTRY * (double)front_entries(child->border, 0);
}

/* A split front may not come to finish later. That keeps two whole fronts from making a split one,
 * and large siblings side by side. `others_finish` is when the children still to be tried do. */
static bool path_stays_short(Supernode parent, const Supernode *child, Supernode joined,
                             int64_t others_finish, const SDSTuning *tuning)
{
    if (is_whole(&joined, tuning))
        return true;
    parent.start = greater(parent.start, finish_of(child, tuning));
    joined.start = greater(joined.start, others_finish);
    const int64_t assembly = CHILD_LATENCY + (int64_t)CHILD_ROW_LATENCY * child->border;
    return finish_of(&joined, tuning) <= finish_of(&parent, tuning) + assembly;
}

static int compare_latest_first(const void *one, const void *other)
{
    const Child *a = one, *b = other;
    if (a->finish != b->finish)
        return a->finish > b->finish ? -1 : 1;
    return a->supernode - b->supernode;
}

/* They come in ascending order. Most fronts have few, or many that finish together. */
static void sort_children(Child *children, int32_t count)
{
    enum { FEW = 32 };
    for (int32_t sorted = 1; sorted < count; sorted++) {
        const Child child = children[sorted];
        int32_t place = sorted;
        if (sorted > FEW && children[place - 1].finish < child.finish) {
            qsort(children, (size_t)count, sizeof *children, compare_latest_first);
            return;
        }
        for (; place > 0 && children[place - 1].finish < child.finish; place--)
            children[place] = children[place - 1];
        children[place] = child;
    }
}

/* Tries the children in turn, the one on the longest path first. */
static void adopt_children(Forest *forest, Supernode *parent, Child *children, int32_t count)
{
    const SDSTuning *tuning = forest->tuning;
    sort_children(children, count);
    for (int32_t c = 0; c < count; c++) {
        const Supernode *child = &forest->supernodes[children[c].supernode];
        const Supernode joined = joined_with(*parent, child);
        const int64_t others_finish = c + 1 < count ? children[c + 1].finish : 0;
        const bool joins = zeros_are_few(parent, child, &joined, tuning) &&
                           path_stays_short(*parent, child, joined, others_finish, tuning);
        forest->joined[children[c].supernode] = joins;
        if (joins)
            *parent = joined;
        else
            parent->start = greater(parent->start, children[c].finish);
    }
}

/* In postorder, a supernode's children are the top of the stack of those that have finished. */
static void join_supernodes(Forest *forest, Child *stack)
{
    int32_t height = 0;
    for (int32_t s = 0; s < forest->count - forest->has_schur_rows; s++) {
        const int32_t end = height;
        while (height > 0 && forest->parent[stack[height - 1].supernode] == s)
            height--;
        adopt_children(forest, &forest->supernodes[s], stack + height, end - height);
        if (forest->parent[s] != NO_INDEX)
            stack[height++] = (Child){finish_of(&forest->supernodes[s], forest->tuning), s};
    }
}

/* The supernodes that did not join a parent are still in postorder. */
static SDSStatus number_groups(const Forest *forest, int32_t *group, Pool *pool, Grouping *grouping)
{
    grouping->count = 0;
    for (int32_t s = 0; s < forest->count; s++)
        grouping->count += !forest->joined[s];
    grouping->parent = POOL_ARRAY(pool, int32_t, grouping->count);
    grouping->pivots = POOL_ARRAY(pool, int32_t, grouping->count);
    grouping->anchor = POOL_ARRAY(pool, int32_t, grouping->count);
    grouping->border = POOL_ARRAY(pool, int32_t, grouping->count);
    SDS_TRY(pool->status);
    for (int32_t s = forest->count - 1, next = grouping->count; s >= 0; s--) {
        const int32_t above = forest->parent[s] == NO_INDEX ? NO_INDEX : group[forest->parent[s]];
        if (forest->joined[s]) {
            group[s] = above;
            continue;
        }
        group[s] = --next;
        grouping->parent[next] = above;
        grouping->pivots[next] = forest->supernodes[s].pivots;
        grouping->border[next] = forest->supernodes[s].border;
    }
    return SDS_OK;
}

static SDSStatus amalgamate(const Graph *graph, const EliminationTree *tree,
                            const SDSTuning *tuning, Pool *scratch, Pool *pool, Grouping *grouping)
{
    int32_t *label = POOL_ARRAY(pool, int32_t, tree->n);
    *grouping = (Grouping){.group_of = label};
    SDS_TRY(pool->status);
    Forest forest = {.tuning = tuning,
                     .count = label_supernodes(graph, tree, label),
                     .has_schur_rows = tree->schur_rows > 0};
    forest.supernodes = POOL_ZEROS(scratch, Supernode, forest.count);
    forest.parent = POOL_ARRAY(scratch, int32_t, forest.count);
    forest.joined = POOL_ZEROS(scratch, bool, forest.count);
    Child *stack = POOL_ARRAY(scratch, Child, forest.count);
    int32_t *group = POOL_ARRAY(scratch, int32_t, forest.count);
    SDS_TRY(scratch->status);

    describe_supernodes(graph, tree, label, &forest);
    join_supernodes(&forest, stack);
    SDS_TRY(number_groups(&forest, group, pool, grouping));
    for (int32_t node = 0; node < tree->n; node++) {
        grouping->group_of[node] = group[label[node]];
        grouping->anchor[grouping->group_of[node]] =
            tree->parent[node] < tree->n - tree->schur_rows ? tree->parent[node] : NO_INDEX;
    }
    return SDS_OK;
}

SDSStatus sds_amalgamate(const Graph *graph, const EliminationTree *tree, const SDSTuning *tuning,
                         Pool *pool, Grouping *grouping)
{
    Pool scratch = {0};
    const SDSStatus status = amalgamate(graph, tree, tuning, &scratch, pool, grouping);
    sds_pool_free(&scratch);
    return status;
}
