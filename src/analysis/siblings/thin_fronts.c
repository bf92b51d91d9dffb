/* A front with a long border and few pivots has an update far larger than its columns of L. Where
 * such updates would be much of the memory, their fronts join their parents. */
#include "analysis/siblings/forest.h"

/* The share of the entries in L from which an update counts as large. */
static const double LARGE_UPDATE = 1.0 / 16;

/* In its parent, a thin front's columns would hold at most this share of its update. */
static const double THIN = 1.0 / 8;

/* The share of its rows that a front may gain. A crowd that would add more goes in batches. */
static const double MOST_GROWTH = 1.0 / 8;

static bool is_thin(const Forest *forest, int32_t group)
{
    const int32_t parent = forest->parent[group];
    const double update = update_of(forest->border[group]);
    return update >= LARGE_UPDATE * forest->entries && forest->merged_into[group] == group &&
           parent < forest->count - forest->has_schur_rows &&
           (double)forest->pivots[group] * rows_of(forest, parent) <= THIN * update;
}

/* From the roots down, so that the children of one that joins are tried on the same parent. */
static void join_parents(Forest *forest)
{
    int32_t *merged_into = forest->merged_into;
    for (int32_t group = forest->count - 1; group >= 0; group--) {
        const int32_t parent = forest->parent[group] = merged_into[forest->parent[group]];
        merged_into[group] = merged_into[merged_into[group]];
        if (is_thin(forest, group) &&
            forest->thin_pivots[parent] <= MOST_GROWTH * rows_of(forest, parent)) {
            merged_into[group] = parent;
            forest->pivots[parent] += forest->pivots[group];
            forest->has_changed = true;
        }
    }
}

void sds_absorb_thin_fronts(Forest *forest)
{
    bool has_any = false;
    for (int32_t group = 0; group < forest->count; group++) {
        if (!is_thin(forest, group))
            continue;
        forest->thin_pivots[forest->parent[group]] +=
            forest->pivots[group] + forest->thin_pivots[group];
        has_any = true;
    }
    if (has_any)
        join_parents(forest);
}
