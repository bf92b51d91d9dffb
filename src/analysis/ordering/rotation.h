/* A greedy ordering takes a chain from one end, with the least work but on one thread. The filled
 * graph can just as well be eliminated towards any of its cliques (Liu), so with the root in the
 * centre both ends go at once, and L is no larger. */
#pragma once

#include "analysis/elimination_tree.h"

typedef struct {
    int32_t node; /* the root that would make the costliest path shortest */
    double share; /* of that path's cost that would be left */
} Centre;

SDSStatus sds_find_centre(const Graph *graph, const EliminationTree *tree, bool for_gpu,
                          Centre *centre);

/* Writes an order whose last clique is that of the node. */
SDSStatus sds_rotate_tree(const Graph *graph, const EliminationTree *tree, int32_t centre,
                          int32_t *order);
