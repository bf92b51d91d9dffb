#include "analysis/ordering/lineage.h"

#include <string.h>

#include "analysis/arrays.h"

enum { ORPHAN_HEADER = 2 };

SDSStatus sds_lineage_open(const Graph *graph, Ordering ordering, Pool *pool, Lineage *lineage)
{
    *lineage = (Lineage){graph, ordering, .capacity = graph->start[graph->n]};
    if (ordering.parent) {
        lineage->last_place = POOL_ZEROS(pool, int32_t, graph->n);
        lineage->orphans = POOL_ARRAY(pool, int32_t, lineage->capacity);
    }
    return pool->status;
}

void sds_record_pivot(Lineage *lineage, int32_t pivot, const int32_t *end, int32_t rows)
{
    const Ordering ordering = lineage->ordering;
    const int32_t first = lineage->placed, last = (int32_t)(end - ordering.order) - 1;
    lineage->placed = last + 1;
    if (!ordering.parent)
        return;
    for (int32_t place = first; place <= last; place++) {
        ordering.parent[place] = place < last ? place + 1 : NO_INDEX;
        ordering.length[place] = rows;
        rows -= graph_weight(lineage->graph, ordering.order[place]);
    }
    lineage->last_place[pivot] = last;
}

void sds_record_orphan(Lineage *lineage, int32_t element, const int32_t *variables, int32_t count,
                       const int32_t *first_member)
{
    if (count == 0) /* a root */
        return;
    if (lineage->used + ORPHAN_HEADER + count > lineage->capacity)
        lineage->ordering.parent = NULL;
    if (!lineage->ordering.parent)
        return;
    int32_t *orphan = lineage->orphans + lineage->used;
    orphan[0] = lineage->last_place[element];
    orphan[1] = count;
    for (int32_t i = 0; i < count; i++)
        orphan[ORPHAN_HEADER + i] = first_member[variables[i]];
    lineage->used += ORPHAN_HEADER + count;
}

Lineage sds_split_lineage(Lineage *lineage, int32_t start)
{
    Lineage second = *lineage;
    second.placed = start;
    second.used = lineage->capacity /= 2;
    return second;
}

void sds_join_lineages(Lineage *lineage, const Lineage *second, int32_t start)
{
    const int32_t gap = start - lineage->placed;
    if (!second->ordering.parent)
        lineage->ordering.parent = NULL;
    const Ordering ordering = lineage->ordering;
    for (int32_t place = start; place < second->placed; place++) {
        const int32_t vertex = ordering.order[lineage->placed++] = ordering.order[place];
        if (!ordering.parent)
            continue;
        const int32_t parent = ordering.parent[place];
        ordering.parent[place - gap] = parent == NO_INDEX ? NO_INDEX : parent - gap;
        ordering.length[place - gap] = ordering.length[place];
        lineage->last_place[vertex] -= gap;
    }
    for (int64_t from = lineage->capacity, size = 0; from < second->used; from += size) {
        int32_t *orphan = lineage->orphans + from;
        orphan[0] -= gap;
        size = ORPHAN_HEADER + orphan[1];
        memmove(lineage->orphans + lineage->used, orphan, (size_t)size * sizeof *orphan);
        lineage->used += size;
    }
    lineage->capacity = second->capacity;
}

void sds_adopt_orphans(const Lineage *lineage)
{
    const Ordering ordering = lineage->ordering;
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
