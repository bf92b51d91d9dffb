/* Groups the nodes of an elimination tree into fronts. */
#pragma once

#include "analysis/elimination_tree.h"

/* Each group is a connected piece of the tree. Groups are numbered in postorder. */
typedef struct {
    int32_t count;
    int32_t *group_of; /* for each node */
    int32_t *parent;   /* for each group; NO_INDEX at a root */
    int32_t *pivots, *border;
    int32_t *anchor; /* the node above it, which is the first of its border; no Schur row */
    bool *is_host;   /* of a batch; NULL if none is */
} Grouping;

/* Finds the supernodes, and joins children to their parents where that saves
 * more than the added zeros cost. The Schur rows stay a group of their own, the last. The arrays
 * come from `pool`. */
SDSStatus sds_amalgamate(const Crew *crew, const Graph *graph, const EliminationTree *tree,
                         const SDSTuning *tuning, Pool *pool, Grouping *grouping);
