#include "analysis/siblings.h"

#include <math.h>

#include "analysis/arrays.h"
#include "analysis/cost.h"

enum {
    /* A batch is about as large as its host's update, or the hosts would take most of the time.
     * Where memory allows, it is so many times as large, and has so many members. */
    AMPLE_BATCH = 4,
    AMPLE_MEMBERS = 32,
    /* Siblings stop merging when the updates below them are so many times their own. More would
     * save little, and join subtrees that could each have had a worker. */
    MOST_BENEATH = 3,
    MANY_SIBLINGS = 256, /* that are worth summing on several workers */
};

/* Of the entries in L, at worst, when siblings merge that are not tiny. */
static const double MOST_GROWTH = 1.6;

/* Of a border. Up to here its zeros take less memory than the indices of a front of its own. */
static const double MOST_WIDENING = 2.5;

/* The share of their entries in L that the live updates of some siblings should stay under. */
static const double UPDATE_ALLOWANCE = 0.25;

/* Of a subtree, in values. */
typedef struct {
    double entries; /* in L */
    double updates; /* that may be live at once */
} Load;

/* The roots are the children of one more group, which has no rows. */
typedef struct {
    const SDSTuning *tuning;
    int32_t count;
    int32_t *parent, *pivots, *border;
    int32_t *anchor;       /* NO_INDEX once it has several */
    const int32_t *length; /* by node */
    int32_t *child_start, *children;
    int32_t *merged_into; /* a later sibling, or the group itself */
    int32_t *earlier;     /* for a host: the one before it in its lane, or itself; else NO_INDEX */
    Load *load;
    double *beneath; /* the sum of the updates below each group, before any merge */
    double entries;  /* of all of L */
    bool has_changed;
} Forest;

static int32_t rows_of(const Forest *forest, int32_t group)
{
    return group < forest->count ? forest->pivots[group] + forest->border[group] : 0;
}

static double entries_of(const Forest *forest, int32_t group)
{
    return (double)front_entries(forest->pivots[group], forest->border[group]);
}

/* With about the padding that the CPU's vectors add. */
static double update_of(int32_t border)
{
    return 0.5 * border * (border + 7.0);
}

static double own_updates(const Forest *forest, const int32_t *siblings, int32_t count)
{
    double sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += update_of(forest->border[siblings[i]]);
    return sum;
}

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

/* The siblings that have merged so far into the latest of them. */
typedef struct {
    int32_t latest;
    double work_apart, entries_apart;
    double beneath; /* the updates of their descendants */
} Merger;

/* Borders are taken to differ as much as the parent's rows allow, or those of a common anchor. */
static int32_t union_bound(const Forest *forest, int32_t one, int32_t other, int32_t parent_rows)
{
    const int64_t both = (int64_t)forest->border[one] + forest->border[other];
    const int32_t anchor = forest->anchor[one];
    if (anchor == NO_INDEX || anchor != forest->anchor[other])
        return (int32_t)lesser(both, parent_rows);
    return (int32_t)lesser(both - 1, forest->length[anchor]);
}

/* A merger grows while its work falls as a share of its members', and its zeros stay few. Small
 * fronts do not make a split one. */
static void offer_sibling(Forest *forest, Merger *merger, int32_t group, int32_t parent_rows,
                          bool dominate)
{
    const Merger so_far = *merger;
    const int32_t latest = so_far.latest, whole = forest->tuning->whole_front_rows;
    const Merger own = {group, front_work(forest->pivots[group], forest->border[group]),
                        entries_of(forest, group), forest->beneath[group]};
    *merger = own;
    if (so_far.work_apart == 0)
        return;
    const Merger both = {group, so_far.work_apart + own.work_apart,
                         so_far.entries_apart + own.entries_apart, so_far.beneath + own.beneath};
    const int32_t pivots = forest->pivots[latest] + forest->pivots[group];
    const int32_t border = union_bound(forest, latest, group, parent_rows);
    const double entries = (double)front_entries(pivots, border);
    const double zeros = entries - entries_of(forest, latest) - own.entries_apart;
    const bool saves_work =
        front_work(pivots, border) * so_far.work_apart <
        front_work(forest->pivots[latest], forest->border[latest]) * both.work_apart;
    if (!saves_work || so_far.beneath > MOST_BENEATH * update_of(border) ||
        ((int64_t)pivots + border > whole && 2 * rows_of(forest, group) <= whole) ||
        (2 * zeros > forest->tuning->amalgamation_zeros &&
         (!dominate || entries > MOST_GROWTH * both.entries_apart)))
        return;
    *merger = both;
    forest->merged_into[latest] = group;
    forest->pivots[group] = pivots;
    forest->border[group] = border;
    if (forest->anchor[group] != forest->anchor[latest])
        forest->anchor[group] = NO_INDEX;
    forest->has_changed = true;
}

/* Two siblings whose borders may differ gain nothing by merging. But many do, if all their rows
 * come from a set that is not much larger. So each counts as having all of that set. */
static void widen_border(Forest *forest, int32_t group, int32_t parent_rows)
{
    const int32_t anchor = forest->anchor[group];
    const double most = MOST_WIDENING * forest->border[group];
    if (parent_rows <= most)
        forest->border[group] = parent_rows;
    else if (anchor != NO_INDEX && forest->length[anchor] <= most)
        forest->border[group] = forest->length[anchor];
}

/* Each is offered to the latest sibling with a border of about its size. Only tiny ones merge,
 * unless their updates are larger than all of L: elsewhere the zeros cost more than they save. */
static void merge_siblings(Forest *forest)
{
    for (int32_t parent = 0; parent <= forest->count; parent++) {
        const int32_t first = forest->child_start[parent], end = forest->child_start[parent + 1];
        if (end - first < forest->tuning->amalgamation_siblings)
            continue;
        const bool dominate =
            own_updates(forest, forest->children + first, end - first) > forest->entries;
        Merger by_size[32] = {0};
        for (int32_t c = first; c < end; c++) {
            const int32_t child = forest->children[c], rows = rows_of(forest, parent);
            if (dominate && end - first >= AMPLE_MEMBERS)
                widen_border(forest, child, rows);
            offer_sibling(forest, &by_size[31 - __builtin_clz(forest->border[child] + 1)], child,
                          rows, dominate);
        }
    }
    for (int32_t group = forest->count - 1; group >= 0; group--) {
        forest->merged_into[group] = forest->merged_into[forest->merged_into[group]];
        forest->parent[group] = forest->merged_into[forest->parent[group]];
    }
}

static Load load_of(const Forest *forest, const int32_t *siblings, int32_t count)
{
    Load sum = {0};
    for (int32_t i = 0; i < count; i++) {
        sum.entries += forest->load[siblings[i]].entries;
        sum.updates += forest->load[siblings[i]].updates;
    }
    return sum;
}

/* The member with the fewest pivots gets the fewest zeros from a longer border. */
static int32_t form_batch(Forest *forest, const int32_t *members, int32_t count, int32_t earlier,
                          int32_t parent_rows)
{
    int32_t host = NO_INDEX;
    int64_t border = earlier != NO_INDEX ? forest->border[earlier] : 0;
    for (int32_t i = 0; i < count; i++) {
        if (host == NO_INDEX || forest->pivots[members[i]] < forest->pivots[host])
            host = members[i];
        border += forest->border[members[i]];
    }
    Load load = load_of(forest, members, count);
    for (int32_t i = 0; i < count; i++)
        if (members[i] != host)
            forest->parent[members[i]] = host;
    forest->border[host] = (int32_t)lesser(border, parent_rows);
    load.updates = 2 * (load.updates + update_of(forest->border[host]));
    if (earlier != NO_INDEX) {
        forest->parent[earlier] = host;
        load = (Load){load.entries + forest->load[earlier].entries,
                      fmax(load.updates, forest->load[earlier].updates)};
    }
    forest->load[host] = load;
    forest->earlier[host] = earlier != NO_INDEX ? earlier : host;
    forest->has_changed = true;
    return host;
}

/* Replaces the siblings by the last host of each lane, and returns their number. There are as many
 * lanes as memory allows, since they run side by side. */
static int32_t batch_siblings(Forest *forest, int32_t *siblings, int32_t count, int32_t parent_rows)
{
    const Load all = load_of(forest, siblings, count);
    const double host = update_of(parent_rows), allowance = UPDATE_ALLOWANCE * all.entries;
    const double ample = fmax(AMPLE_BATCH * host, AMPLE_MEMBERS * all.updates / count);
    const double least = fmin(host, fmax(host / 2, all.entries / 2));
    const double batch = fmax(least, fmin(ample, allowance / 2));
    const int32_t batches = (int32_t)fmin(all.updates / batch, count / 2.0);
    const double lane = 2 * (batch + host); /* the memory that one takes */
    /* The more time hosts take, the more memory they must save. What lies deeper in the subtrees
     * counts for less, since a stack may hold it. */
    const double at_stake = fmax(own_updates(forest, siblings, count), all.updates / 3);
    const bool pays = batch >= AMPLE_BATCH * host
                          ? count >= MANY_SIBLINGS || at_stake > UPDATE_ALLOWANCE * forest->entries
                          : at_stake > fmax(lane, forest->entries);
    if (batches < 3 || !pays)
        return count;
    const int32_t lanes = (int32_t)fmax(1, fmin(allowance / lane, batches));
    int32_t finished = 0, earlier = NO_INDEX;
    double updates = 0;
    for (int32_t first = 0, end = 1; end <= count; end++) {
        updates += forest->load[siblings[end - 1]].updates;
        if (end < count && (updates < batch || end - first < 2))
            continue;
        earlier = form_batch(forest, siblings + first, end - first, earlier, parent_rows);
        first = end;
        updates = 0;
        if ((int64_t)end * lanes >= (int64_t)(finished + 1) * count) {
            siblings[finished++] = earlier;
            earlier = NO_INDEX;
        }
    }
    return finished;
}

static void form_batches(Forest *forest)
{
    for (int32_t group = 0; group < forest->count; group++) {
        int32_t *children = forest->children + forest->child_start[group];
        int32_t count = forest->child_start[group + 1] - forest->child_start[group];
        const bool is_crowd =
            count >= forest->tuning->amalgamation_siblings / 2; /* after merging */
        for (int32_t before = 0; is_crowd && count != before;)
            count = batch_siblings(forest, children, before = count, rows_of(forest, group));
        Load load = load_of(forest, children, count);
        const double live = update_of(forest->border[group]) + own_updates(forest, children, count);
        load.entries += entries_of(forest, group);
        forest->load[group] = (Load){load.entries, fmax(load.updates, live)};
    }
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
                     .beneath = POOL_ZEROS(scratch, double, count + 1),
                     .load = POOL_ARRAY(scratch, Load, count)};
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
    merge_siblings(&forest);
    if (forest.has_changed)
        find_children(&forest);
    form_batches(&forest);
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
