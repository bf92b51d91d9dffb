/* The steps of sds_run_round, and what they share. Each loop goes over the same parts of the
 * vertices, whose size is a power of two. */
#pragma once

#include <stdatomic.h>
#include <string.h>

#include "analysis/ordering/round.h"

/* Each worker has a mark for each vertex, and more would only wait for memory. */
enum { MOST_WORKERS = 16 };

/* A vertex's fate is its number in the next graph, or MERGED, or PICKED less where its clique
 * starts. */
enum { MERGED = -1, PICKED = -2 };

enum { LINE_INDICES = 16 }; /* in a cache line; the cliques are followed by room for so many */

typedef struct {
    uint32_t signature; /* a hash of the vertex with its neighbours; once picked, its number */
    int32_t border;     /* the weight of the neighbours, or INT32_MAX if merged; once picked, the
                           place of its last column */
} Survey;

/* Of some vertices: the kept and the picked ones, and the columns and the cliques of the latter. */
typedef struct {
    int32_t kept, picked, columns, clique_room;
} Tally;

typedef struct {
    Tally own, before;
    int32_t open_choices;
    int64_t edges;           /* of its kept vertices: first in this graph, then in the next */
    int64_t gathered, first; /* where they start in `gathered`, and in the next graph */
} Part;

typedef struct {
    _Alignas(64) uint32_t stamp; /* the latest; 0 until the marks are cleared */
    uint32_t *mark;
    int32_t *list;
    const Part *following;     /* the one after the last that it gathered, or NULL */
    int64_t added[MOST_PARTS]; /* a bound on the edges that its cliques add to each part */
} Scratch;

struct RoundSpace {
    Crew crew;
    Reduction *reduction;
    Pool *pool;
    int32_t n;
    Survey *survey;
    _Atomic uint8_t *choice;
    int32_t *fate;
    Scratch *scratch; /* by worker */

    /* The next graph and its members take turns in memory with the present ones. */
    Graph graph, next;
    Members *next_members;
    int32_t *gathered; /* the next graph's edges, with gaps between the parts */
    int64_t gathered_room;

    PickLimits limits;
    Round *round;
    int64_t end_of_prefetching; /* among the edges */
    bool is_first;              /* then all weights are 1, and each list of neighbours ascends */
    int32_t part_shift, part_count;
    Part *parts;
};

static inline uint32_t new_stamp(const RoundSpace *space, Scratch *scratch)
{
    if (scratch->stamp == 0 || scratch->stamp == UINT32_MAX) {
        memset(scratch->mark, 0, (size_t)space->n * sizeof *scratch->mark);
        scratch->stamp = 0;
    }
    return ++scratch->stamp;
}

static inline SDSStatus share_vertices(RoundSpace *space, PartJob *job)
{
    return sds_run_parts(&space->crew, space->graph.n, 1 << space->part_shift, job, space);
}

/* Merges the twins, and counts in *total what will be kept and picked. */
SDSStatus sds_choose_picks(RoundSpace *space, Tally *total);

/* Eliminates the picks, and gives each vertex its fate. */
SDSStatus sds_settle_fates(RoundSpace *space);

SDSStatus sds_build_next_graph(RoundSpace *space);
