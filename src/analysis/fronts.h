/* The tree of fronts: the structure of the factor, for any back end.
 *
 * A front is a dense symmetric matrix. Its rows are its pivots, which are consecutive columns of
 * the permuted matrix, and then its border. It is the sum of the matrix entries in its pivot
 * columns and of its children's updates. Eliminating the pivots gives their columns of L, and
 * leaves the front's own update on the border. Rows and columns here are in elimination order. */
#pragma once

#include "analysis/pattern.h"

enum { NO_FRONT = -1 };

/* Fronts are in postorder, so a subtree's fronts are consecutive, and so are its pivots. */
typedef struct {
    Pool pool;
    int32_t n;
    int32_t *order;     /* order[k] is the caller's column that is eliminated k-th */
    int32_t schur_rows; /* the last front's pivots if that is only assembled, or 0 */

    int32_t count;
    int32_t *first_pivot; /* count + 1 */
    int32_t *parent;      /* NO_FRONT exactly where the border is empty */
    int32_t *child_start; /* count + 1 */
    int32_t *children;    /* ascending */
    bool *is_host;        /* it sums a batch of its former siblings (siblings.h) */

    int64_t *border_start; /* count + 1 */
    int32_t *border;       /* rows, ascending */
    int32_t *relative;     /* beside `border`: each row's position in the parent's front */

    /* The lower triangle of the permuted matrix, by columns, rows ascending. */
    int32_t *entry_start;  /* n + 1 */
    int32_t *entry_row;    /* the position in the column's front */
    int32_t *entry_source; /* the place in the caller's value array */

    int64_t exact_nnz; /* of L with its diagonal, before amalgamation */
    int64_t lu_nnz;    /* the same, with the zeros that amalgamation adds */
    double flops;      /* the sum of the squared column lengths of the amalgamated L */
} FrontTree;

static inline int32_t front_pivots(const FrontTree *tree, int32_t front)
{
    return tree->first_pivot[front + 1] - tree->first_pivot[front];
}

static inline int32_t front_border(const FrontTree *tree, int32_t front)
{
    return (int32_t)(tree->border_start[front + 1] - tree->border_start[front]);
}

static inline int32_t front_rows(const FrontTree *tree, int32_t front)
{
    return front_pivots(tree, front) + front_border(tree, front);
}

static inline int32_t eliminated_columns(const FrontTree *tree)
{
    return tree->n - tree->schur_rows;
}

static inline bool is_schur_front(const FrontTree *tree, int32_t front)
{
    return tree->schur_rows > 0 && front == tree->count - 1;
}

/* The row at a position in the front. */
static inline int32_t row_at(const FrontTree *tree, int32_t front, int32_t position)
{
    const int32_t pivots = front_pivots(tree, front);
    return position < pivots ? tree->first_pivot[front] + position
                             : tree->border[tree->border_start[front] + position - pivots];
}
