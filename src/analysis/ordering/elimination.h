/* One step of minimum degree. It touches only the pivot, its neighbours, and what they list. */
#pragma once

#include "analysis/ordering/lineage.h"
#include "analysis/ordering/queue.h"
#include "analysis/ordering/quotient_graph.h"

typedef struct {
    QuotientGraph graph;
    int32_t free_count;
    Queue queue;          /* of the free variables that are not in the new element */
    int32_t *next_member; /* rings of the vertices that go together */
    int32_t *stale;       /* the new element's, while it is built */
    int32_t *chain;       /* for finding twins */
    int32_t *buckets;
    int32_t *order; /* its next place */
    Lineage lineage;
    int32_t remaining; /* the weight of the variables */
    int32_t all_stale; /* the latest element with only stale variables, or NO_INDEX */
    int64_t entries_read;
} Elimination;

/* Gives each free vertex its first score. */
void sds_score_vertices(const QuotientGraph *graph, int32_t free_count);

/* For the variable that has just left the queue. It is eliminated, unless it is stale. */
void sds_take_turn(Elimination *self, int32_t variable);
