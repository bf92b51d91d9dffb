/* The nodes are shared out in stretches of the postorder. Each stretch settles the subtrees that
 * lie within it, and one thread then settles the nodes above those. */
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

/* A supernode that waits for its parent's turn, or a node that waits for its own. */
typedef struct {
    int64_t finish, zeros;
    int32_t last_node;
    int32_t pivots; /* 0 for a node that waits */
} Child;

typedef struct {
    Child *items;
    int32_t height;
    int32_t must_wait; /* the next node with a descendant that is not here, or NO_INDEX */
} Stack;

typedef struct {
    int32_t first_node, waiting; /* so many children lie on the stack from first_node on */
} Stretch;

typedef struct {
    const Graph *graph;
    const EliminationTree *tree;
    const SDSTuning *tuning;
    Child *stack;
    int32_t *pivots; /* by node: those of the group that it ends, or 0 */
    Stretch *stretches;
    Grouping *grouping;
} Forest;

static int32_t border_of(const Forest *forest, int32_t node)
{
    return forest->tree->length[node] - graph_weight(forest->graph, forest->tree->vertex[node]);
}

static bool is_whole(const Supernode *front, const SDSTuning *tuning)
{
    return front->pivots + front->border <= tuning->whole_front_rows;
}

static int64_t finish_of(const Supernode *front, const SDSTuning *tuning)
{
    return front->start + front_latency(front->pivots, is_whole(front, tuning));
}

static Supernode supernode_of(const Forest *forest, const Child *child)
{
    Supernode supernode = {child->pivots, border_of(forest, child->last_node), child->zeros, 0};
    supernode.start = child->finish - finish_of(&supernode, forest->tuning);
    return supernode;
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
    return a->last_node - b->last_node;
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
static void adopt_children(const Forest *forest, Supernode *parent, Child *children, int32_t count)
{
    const SDSTuning *tuning = forest->tuning;
    sort_children(children, count);
    for (int32_t c = 0; c < count; c++) {
        const Supernode child = supernode_of(forest, &children[c]);
        const Supernode joined = joined_with(*parent, &child);
        const int64_t others_finish = c + 1 < count ? children[c + 1].finish : 0;
        if (zeros_are_few(parent, &child, &joined, tuning) &&
            path_stays_short(*parent, &child, joined, others_finish, tuning)) {
            *parent = joined;
            forest->pivots[children[c].last_node] = 0;
        } else {
            parent->start = greater(parent->start, children[c].finish);
        }
    }
}

/* Settles the supernode that starts at `first`, and returns its last node. In postorder, its
 * children are the top of the stack, where it takes their place.
 *
 * A node continues a supernode if it has one child, with the same rows. A node with several starts
 * a new one even if a child has its rows, since the others would delay that child's pivots. */
static int32_t settle_supernode(const Forest *forest, int32_t first, Stack *stack)
{
    const EliminationTree *tree = forest->tree;
    const int32_t *parent = tree->parent, first_schur_row = tree->n - tree->schur_rows;
    Child *items = stack->items;
    int32_t below = stack->height, last = first;
    while (below > 0 && parent[items[below - 1].last_node] == first)
        below--;
    const int32_t next_fork = below > 0 ? parent[items[below - 1].last_node] : stack->must_wait;
    int32_t border = border_of(forest, first);
    for (; parent[last] == last + 1 && last + 1 != next_fork && last + 1 != first_schur_row &&
           border == tree->length[last + 1];
         border = border_of(forest, ++last))
        forest->pivots[last] = 0;

    Supernode supernode = {tree->length[first] - border, border, 0, 0};
    if (first < first_schur_row)
        adopt_children(forest, &supernode, items + below, stack->height - below);
    forest->pivots[last] = supernode.pivots;
    items[below] =
        (Child){finish_of(&supernode, forest->tuning), supernode.zeros, last, supernode.pivots};
    stack->height = below + (parent[last] != NO_INDEX);
    return last;
}

static int32_t next_leaf(const EliminationTree *tree, int32_t node, int32_t end)
{
    while (node > 0 && node < end && tree->parent[node - 1] == node)
        node++;
    return node;
}

/* A stretch starts at a leaf, so that it splits no supernode. The nodes that need an earlier
 * stretch are the ancestors of the node before it. */
static void settle_stretch(void *context, LoopPart part)
{
    const Forest *forest = context;
    const EliminationTree *tree = forest->tree;
    const int32_t first = next_leaf(tree, part.first, part.end);
    const int32_t end = first < part.end ? next_leaf(tree, part.end, tree->n) : first;
    Stack stack = {forest->stack + first, 0, first > 0 ? tree->parent[first - 1] : NO_INDEX};
    for (int32_t node = first; node < end; node++) {
        if (node == stack.must_wait) {
            stack.items[stack.height++] = (Child){.last_node = node};
            stack.must_wait = tree->parent[node];
        } else {
            node = settle_supernode(forest, node, &stack);
        }
    }
    forest->stretches[part.index] = (Stretch){first, stack.height};
}

static void settle_top(const Forest *forest, int32_t stretch_count)
{
    Stack stack = {forest->stack, 0, NO_INDEX};
    for (int32_t s = 0, settled = NO_INDEX; s < stretch_count; s++) {
        const Stretch stretch = forest->stretches[s];
        for (int32_t i = 0; i < stretch.waiting; i++) {
            const Child child = forest->stack[stretch.first_node + i];
            if (child.pivots > 0)
                stack.items[stack.height++] = child;
            else if (child.last_node > settled)
                settled = settle_supernode(forest, child.last_node, &stack);
        }
    }
}

static int64_t count_groups(void *context, LoopPart part)
{
    const Forest *forest = context;
    int32_t count = 0;
    for (int32_t node = part.first; node < part.end; node++)
        count += forest->pivots[node] > 0;
    return count;
}

/* The groups are in the postorder of their last nodes. Only those get their final number here. */
static int64_t number_groups(void *context, LoopPart part, int64_t count)
{
    const Forest *forest = context;
    for (int32_t node = part.first; node < part.end; node++) {
        forest->grouping->group_of[node] = (int32_t)count;
        count += forest->pivots[node] > 0;
    }
    return count;
}

/* Going backwards, the parents that lie beyond the part never descend. `beyond` ends the group of
 * the latest. */
static void describe_groups(void *context, LoopPart part)
{
    const Forest *forest = context;
    const EliminationTree tree = *forest->tree;
    const Grouping grouping = *forest->grouping;
    for (int32_t node = part.end - 1, beyond = 0; node >= part.first; node--) {
        const int32_t parent = tree.parent[node];
        if (parent >= part.end && parent > beyond)
            for (beyond = parent; forest->pivots[beyond] == 0;)
                beyond = tree.parent[beyond];
        const int32_t above =
            parent == NO_INDEX ? NO_INDEX : grouping.group_of[parent < part.end ? parent : beyond];
        if (forest->pivots[node] == 0) {
            grouping.group_of[node] = above;
            continue;
        }
        const int32_t group = grouping.group_of[node];
        grouping.parent[group] = above;
        grouping.pivots[group] = forest->pivots[node];
        grouping.border[group] = border_of(forest, node);
        grouping.anchor[group] = parent < tree.n - tree.schur_rows ? parent : NO_INDEX;
    }
}

static SDSStatus amalgamate(const Crew *crew, Forest *forest, Pool *scratch, Pool *pool)
{
    const int32_t n = forest->tree->n, stretch_count = part_count(crew, n);
    forest->stack = POOL_ARRAY(scratch, Child, n);
    forest->pivots = POOL_ARRAY(scratch, int32_t, n);
    forest->stretches = POOL_ARRAY(scratch, Stretch, stretch_count);
    SDS_TRY(scratch->status);
    SDS_TRY(share_loop(crew, n, settle_stretch, forest));
    settle_top(forest, stretch_count);

    Grouping *grouping = forest->grouping;
    grouping->group_of = POOL_ARRAY(pool, int32_t, n);
    SDS_TRY(pool->status);
    int64_t count = 0;
    SDS_TRY(
        sds_share_prefix_sum(crew, n, (PrefixSum){count_groups, number_groups, forest}, &count));
    *grouping = (Grouping){.count = (int32_t)count,
                           .group_of = grouping->group_of,
                           .parent = POOL_ARRAY(pool, int32_t, count),
                           .pivots = POOL_ARRAY(pool, int32_t, count),
                           .border = POOL_ARRAY(pool, int32_t, count),
                           .anchor = POOL_ARRAY(pool, int32_t, count)};
    SDS_TRY(pool->status);
    return share_loop(crew, n, describe_groups, forest);
}

SDSStatus sds_amalgamate(const Crew *crew, const Graph *graph, const EliminationTree *tree,
                         const SDSTuning *tuning, Pool *pool, Grouping *grouping)
{
    Pool scratch = {0};
    Forest forest = {graph, tree, tuning, .grouping = grouping};
    const SDSStatus status = amalgamate(crew, &forest, &scratch, pool);
    sds_pool_free(&scratch);
    return status;
}
