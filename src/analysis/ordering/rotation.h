/* A greedy ordering takes a chain from one end, with the least work but on one thread. The filled
 * graph can just as well be eliminated towards any of its cliques (Liu), so with the root in the
 * middle both ends go at once, and L is no larger. */
#pragma once

#include "analysis/elimination_tree.h"

/* Writes an order whose root is half way down the tree's costliest path. */
SDSStatus sds_rotate_tree(const Graph *graph, const EliminationTree *tree, int32_t *order);
