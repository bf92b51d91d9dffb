/* A graph under elimination, in no more memory than it began with (George and Liu).
 *
 * An eliminated vertex becomes an element: the list of the variables that it joined in a clique.
 * A variable lists its elements, and then at least the neighbours with which it shares none.
 *
 * A long list that is rewritten at every neighbour's elimination takes quadratic time. So a
 * variable may go stale: the elements still list it, but its own list is left as it was. Whatever
 * that names has since been eliminated or merged into something that the variable now touches, so
 * following `heir` brings it up to date. */
#pragma once

#include "analysis/graph.h"
#include "runtime/memory.h"

enum { STALE = -1 };

typedef struct {
    int32_t start, length; /* of its list */
    union {
        int32_t elements; /* in a variable's list, or STALE */
        int32_t current; /* the first of an element's variables, which were not stale in its time */
    };
    int32_t weight; /* 0 unless it is a variable; negated while it is in the new element */
    int32_t degree; /* the weight of a variable's neighbours, or of an element's list */
    uint32_t mark;  /* under `stamp` between uses; 0 once it has an heir */
    int32_t heir;   /* what it was merged into or absorbed by; itself until then */
    union {
        float score;      /* of a free variable; the least is the next pivot */
        uint32_t hash;    /* of a variable's list, while it is in the new element */
        bool lists_stale; /* an element may list a stale variable */
    };
} Node;

typedef struct {
    int32_t n;
    Node *nodes;
    bool *is_overestimated; /* a variable's degree may be; kept only for long lists */
    int32_t *lists;
    int32_t used, capacity; /* of `lists` */
    uint32_t stamp;
    int32_t total_weight;
} QuotientGraph;

/* The vertices from `free_count` on get the edges that the others list. */
SDSStatus sds_quotient_graph_open(const Graph *graph, int32_t free_count, Pool *pool,
                                  QuotientGraph *quotient);

/* Two users may work at once on nodes that are apart. The second gets half of the spare room, and
 * neither may go on once it lacks room. */
QuotientGraph sds_split_quotient_graph(QuotientGraph *graph);
void sds_join_quotient_graphs(QuotientGraph *graph, const QuotientGraph *second);

/* Whether another pivot needs nothing that would touch every node. */
static inline bool has_room(const QuotientGraph *graph)
{
    return graph->capacity - graph->used >= graph->n && graph->stamp < INT32_MAX / 2;
}

/* Makes room for a list of up to n more entries, by closing the gaps. */
void sds_compact_lists(QuotientGraph *graph);

/* Passes every mark up to stamp + `used`. Marks up to stamp + total_weight are then free. */
void sds_advance_stamp(QuotientGraph *graph, int32_t used);

void sds_make_stale(QuotientGraph *graph, int32_t variable);

/* Brings a stale variable's list and degree up to date. If the degree proves far above its bound,
 * the count stops there, and it stays stale for at least as many eliminations as its list is long.
 * Returns the number of entries read. */
int64_t sds_refresh(QuotientGraph *graph, int32_t variable);
