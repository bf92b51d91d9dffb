/* What is in a submatrix of a front, whichever kernel works on it. */
#pragma once

#include "analysis/fronts.h"

/* Rows or columns of a front, from `begin` up to `end`. */
typedef struct {
    int32_t begin, end;
} Extent;

/* The entries of a front's lower triangle that are in these rows and columns. */
typedef struct {
    int32_t front;
    Extent rows, columns;
} Submatrix;

static inline int32_t extent_length(Extent extent)
{
    return extent.end > extent.begin ? extent.end - extent.begin : 0;
}

static inline Extent extent_before(Extent extent, int32_t end)
{
    return (Extent){extent.begin, extent.end < end ? extent.end : end};
}

static inline Extent extent_from(Extent extent, int32_t begin)
{
    return (Extent){extent.begin > begin ? extent.begin : begin, extent.end};
}

/* How many entries a submatrix has. */
int64_t sds_submatrix_size(Submatrix sub);

/* The matrix's entries in a submatrix. */
int64_t sds_submatrix_entries(const FrontTree *tree, Submatrix sub);

/* The entries of the children's updates that land in a submatrix whose rows are either its columns
 * or below them all. */
int64_t sds_submatrix_updates(const FrontTree *tree, Submatrix sub);

/* The rows of the children's borders that land in a submatrix's rows. */
int64_t sds_submatrix_update_rows(const FrontTree *tree, Submatrix sub);

/* The rows of a child's border that land in `rows` of its parent. */
int32_t sds_rows_landing(const FrontTree *tree, int32_t child, Extent rows);

/* Cuts a submatrix's rows into runs of `width`, and counts the pairs of a child and a run that it
 * lands in. */
int64_t sds_submatrix_segments(const FrontTree *tree, Submatrix sub, int32_t width);
