/* Shrinks a graph before the search for an order, by the eliminations that any good one would make.
 * Their columns of L are known exactly, so no later step reads the whole graph for its tree. */
#pragma once

#include "analysis/elimination_tree.h"
#include "analysis/ordering/round.h"

typedef enum {
    REDUCE_TWINS, /* merges them, and eliminates nothing */
    REDUCE_WORK,  /* eliminates what costs about as little as under minimum degree */
    REDUCE_DEPTH  /* goes on where that makes the tree shallower */
} ReductionAim;

/* Starts `ordering`, whose arrays have room for all columns. Free the result through its pool,
 * after a failure too. */
SDSStatus sds_reduce(const Crew *crew, const Pattern *pattern, ReductionAim aim,
                     const Ordering *ordering, Reduction *reduction);

/* Completes it, given the tree of the graph that was left. */
SDSStatus sds_complete_ordering(const Crew *crew, Reduction *reduction, const EliminationTree *core,
                                const Ordering *ordering);
