/* Merges siblings into one front. */
#include "analysis/arrays.h"
#include "analysis/siblings/forest.h"

enum {
    /* Siblings stop merging when the updates below them are so many times their own. More would
     * save little, and join subtrees that could each have had a worker. */
    MOST_BENEATH = 2,
    LEAST_TO_WIDEN = 32, /* siblings */
};

/* Of the entries in L, at worst, when siblings merge that are not tiny. */
static const double MOST_GROWTH = 1.6;

/* Of a border. Up to here its zeros take less memory than the indices of a front of its own. */
static const double MOST_WIDENING = 2.5;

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
void sds_merge_siblings(Forest *forest)
{
    for (int32_t parent = 0; parent <= forest->count; parent++) {
        const int32_t first = forest->child_start[parent];
        const int32_t end =
            forest->child_start[parent + 1] - (parent == forest->count && forest->has_schur_rows);
        if (end - first < forest->tuning->amalgamation_siblings)
            continue;
        const bool dominate =
            own_updates(forest, forest->children + first, end - first) > forest->entries;
        Merger by_size[32] = {0};
        for (int32_t c = first; c < end; c++) {
            const int32_t child = forest->children[c], rows = rows_of(forest, parent);
            if (dominate && end - first >= LEAST_TO_WIDEN)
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
