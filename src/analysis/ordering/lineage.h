/* The elimination tree and the lengths of L's columns, as minimum degree comes upon them.
 *
 * The vertices that go with a pivot form a path, whose parent is the first of the element's
 * variables to go. Usually that is the pivot that absorbs the element. But a pivot also absorbs an
 * element that it merely covers, an orphan, whose parent is found when the order is complete. */
#pragma once

#include "analysis/elimination_tree.h"

typedef struct {
    const Graph *graph;
    Ordering ordering;   /* has no `parent` if no tree is wanted, or once `orphans` overflows */
    int32_t placed;      /* the places before this are in the tree */
    int32_t *last_place; /* by pivot: of the vertices that went with it */
    int32_t *orphans;    /* for each, its last place, a count, and so many vertices */
    int64_t used, capacity;
} Lineage;

SDSStatus sds_lineage_open(const Graph *graph, Ordering ordering, Pool *pool, Lineage *lineage);

/* The order has grown to `end` by a pivot and what went with it, whose front has so many rows. */
void sds_record_pivot(Lineage *lineage, int32_t pivot, const int32_t *end, int32_t rows);

/* The pivot that is recorded next absorbs this element. */
static inline void record_child(const Lineage *lineage, int32_t element)
{
    if (lineage->ordering.parent)
        lineage->ordering.parent[lineage->last_place[element]] = lineage->placed;
}

/* Of the vertices that a variable stands for now, first_member[variable] will go first. */
void sds_record_orphan(Lineage *lineage, int32_t element, const int32_t *variables, int32_t count,
                       const int32_t *first_member);

/* Before any pivot: a second lineage, whose pivots take the places from `start` on. */
Lineage sds_split_lineage(Lineage *lineage, int32_t start);

/* Moves the second's pivots to just after the first's. */
void sds_join_lineages(Lineage *lineage, const Lineage *second, int32_t start);

/* When the order is complete. */
void sds_adopt_orphans(const Lineage *lineage);
