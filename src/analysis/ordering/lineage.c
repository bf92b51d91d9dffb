#include "analysis/ordering/lineage.h"

#include "analysis/arrays.h"

enum { ORPHAN_HEADER = 2 };

SDSStatus sds_lineage_open(const Graph *graph, Ordering *ordering, Pool *pool, Lineage *lineage)
{
    *lineage = (Lineage){graph, ordering, .capacity = graph->start[graph->n]};
    if (ordering->parent) {
        lineage->last_place = POOL_ARRAY(pool, int32_t, graph->n);
        lineage->orphans = POOL_ARRAY(pool, int32_t, lineage->capacity);
    }
    return pool->status;
}

void sds_record_pivot(Lineage *lineage, int32_t pivot, const int32_t *end, int32_t rows)
{
    const Ordering ordering = *lineage->ordering;
    if (!ordering.parent)
        return;
    const int32_t last = (int32_t)(end - ordering.order) - 1;
    for (int32_t place = lineage->placed; place <= last; place++) {
        ordering.parent[place] = place < last ? place + 1 : NO_INDEX;
        ordering.length[place] = rows;
        rows -= graph_weight(lineage->graph, ordering.order[place]);
    }
    lineage->last_place[pivot] = last;
    lineage->placed = last + 1;
}

void sds_record_orphan(Lineage *lineage, int32_t element, const int32_t *variables, int32_t count,
                       const int32_t *first_member)
{
    if (count == 0) /* a root */
        return;
    if (lineage->used + ORPHAN_HEADER + count > lineage->capacity)
        lineage->ordering->parent = NULL;
    if (!lineage->ordering->parent)
        return;
    int32_t *orphan = lineage->orphans + lineage->used;
    orphan[0] = lineage->last_place[element];
    orphan[1] = count;
    for (int32_t i = 0; i < count; i++)
        orphan[ORPHAN_HEADER + i] = first_member[variables[i]];
    lineage->used += ORPHAN_HEADER + count;
}

void sds_adopt_orphans(const Lineage *lineage)
{
    const Ordering ordering = *lineage->ordering;
    if (!ordering.parent)
        return;
    int32_t *position = lineage->last_place; /* which is no longer needed */
    invert_permutation(ordering.order, lineage->graph->n, position);
    for (const int32_t *orphan = lineage->orphans; orphan < lineage->orphans + lineage->used;
         orphan += ORPHAN_HEADER + orphan[1]) {
        int32_t parent = INT32_MAX;
        for (int32_t i = 0; i < orphan[1]; i++)
            parent = (int32_t)lesser(parent, position[orphan[ORPHAN_HEADER + i]]);
        ordering.parent[orphan[0]] = parent;
    }
}
