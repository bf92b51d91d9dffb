/* The elimination tree of an ordered graph, and the length of each column of L. */
#pragma once

#include "analysis/crew.h"
#include "analysis/graph.h"
#include "analysis/pattern.h"

/* An order of a pattern's columns or a graph's vertices. Its tree comes with it, if finding the
 * order found that too. */
typedef struct {
    int32_t *order;           /* order[k] is the column eliminated k-th */
    int32_t *parent, *length; /* as below, but by places in `order`; or NULL */
    int32_t schur_rows;       /* the last so many are not eliminated; then there is no tree */
} Ordering;

/* Nodes are numbered in a postorder that depends only on the tree and its vertices. So all orders
 * that differ only in how they walk the tree give the same arrays. */
typedef struct {
    int32_t n;
    int32_t *vertex; /* the graph's vertex at each node */
    int32_t *parent; /* NO_INDEX at a root */
    int32_t *length; /* the weight of the node and of the rows below it in L */
    /* The last so many nodes. They form one path, whose first node has the children of them all. */
    int32_t schur_rows;
} EliminationTree;

/* Takes time almost linear in the graph, whatever the fill. The arrays come from `pool`. */
SDSStatus sds_elimination_tree_build(const Crew *crew, const Graph *graph, const Ordering *ordering,
                                     Pool *pool, EliminationTree *tree);

/* The same for a pattern. */
SDSStatus sds_column_tree(const Crew *crew, const Pattern *pattern, const Ordering *ordering,
                          Pool *pool, EliminationTree *tree);
