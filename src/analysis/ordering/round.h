/* One round of a reduction. It merges twins, picks cheap vertices of which no two are neighbours,
 * and builds the graph that their elimination leaves. That adds one level to the elimination tree,
 * and halves a path. */
#pragma once

#include "analysis/arrays.h"
#include "analysis/crew.h"
#include "analysis/graph.h"
#include "runtime/memory.h"

/* The most for a vertex to go: the weight of its neighbours, and that times its own. */
typedef struct {
    int32_t border, entries;
} PickLimit;

/* A vertex is tied if it is as cheap as its cheapest neighbour, as all over a path or a regular
 * mesh. */
typedef struct {
    PickLimit any, tied;
} PickLimits;

/* The columns that a vertex stands for, as a list. */
typedef struct {
    int32_t first, last;
} Members;

/* The kept neighbours of a picked vertex, as the next graph numbers them. */
typedef struct {
    int32_t last_place; /* of the picked vertex's columns, in the order */
    int32_t size;
    int32_t member[];
} Clique;

/* What a round leaves for finding the parents of its pivots. */
typedef struct Round {
    struct Round *earlier;
    int32_t picked;
    int32_t *clique_start; /* in `cliques` */
    int32_t *cliques;
    int32_t *first_column; /* of each kept vertex */
} Round;

typedef struct {
    Pool pool;
    Graph graph;      /* what is left, with its fill; a vertex stands for columns that are alike */
    Members *members; /* by vertex */
    int32_t *next_member; /* by column; NO_INDEX at the end */
    Round *last_round;

    bool is_large_network; /* so minimum degree may start in two halves of it */
    int32_t eliminated;
    int32_t *order, *length; /* the caller's, filled as far as `eliminated` */
} Reduction;

/* Arrays that serve all rounds. */
typedef struct RoundSpace RoundSpace;

SDSStatus sds_round_space_open(const Crew *crew, Reduction *reduction, Pool *pool,
                               RoundSpace **opened);

SDSStatus sds_run_round(RoundSpace *space, PickLimits limits);

/* After the last round. */
void sds_release_spare_graph(RoundSpace *space);

/* Puts a vertex's columns in the order from `place` on, the first with that length. */
static inline void eliminate_members(const Reduction *reduction, int32_t vertex, int32_t place,
                                     int32_t length)
{
    for (int32_t column = reduction->members[vertex].first; column != NO_INDEX;
         column = reduction->next_member[column]) {
        reduction->order[place] = column;
        reduction->length[place++] = length--;
    }
}

static inline Clique *clique_at(const Round *round, int32_t start)
{
    return (Clique *)(round->cliques + start);
}
