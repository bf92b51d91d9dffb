/* The groups, while their siblings are regrouped. */
#pragma once

#include "analysis/amalgamation.h"
#include "analysis/cost.h"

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
    int32_t *merged_into; /* a later sibling, an ancestor, or the group itself */
    int32_t *earlier;     /* for a host: the one before it in its lane, or itself; else NO_INDEX */
    int32_t *thin_pivots; /* of the thin fronts that could join each group */
    Load *load;
    double *beneath;     /* the sum of the updates below each group, before any merge */
    double entries;      /* of all of L */
    double crowds;       /* the sum of the updates of all that have many siblings */
    bool has_schur_rows; /* in the last root, which merges with no other */
    bool has_changed;
} Forest;

static inline int32_t rows_of(const Forest *forest, int32_t group)
{
    return group < forest->count ? forest->pivots[group] + forest->border[group] : 0;
}

static inline double entries_of(const Forest *forest, int32_t group)
{
    return (double)front_entries(forest->pivots[group], forest->border[group]);
}

/* With about the padding that the CPU's vectors add. */
static inline double update_of(int32_t border)
{
    return 0.5 * border * (border + 7.0);
}

static inline double own_updates(const Forest *forest, const int32_t *siblings, int32_t count)
{
    double sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += update_of(forest->border[siblings[i]]);
    return sum;
}

/* Each needs the lists of children to be up to date, and leaves them out of date. */
void sds_merge_siblings(Forest *forest);
void sds_form_batches(Forest *forest);

/* Leaves the lists of children out of date. */
void sds_absorb_thin_fronts(Forest *forest);
