/* Cuts the tree of fronts into parts, and gives each a rank, by proportional mapping (Pothen and
 * Sun). This uses no MPI.
 *
 * A part is some sibling fronts, with those of their descendants that are in no other part. It
 * eliminates their pivots, and leaves one contribution block on the union of their borders. */
#pragma once

#include "analysis/fronts.h"

enum { NO_PART = -1 };

typedef struct {
    int32_t rank;
    int32_t parent;              /* the part that takes its contribution block */
    int32_t first_pivot, pivots; /* in `order`. One with none only adds up its children's blocks. */
    int32_t border_rows;
    int64_t first_border_row;
    int64_t entries; /* of L */
    double work;     /* in nanoseconds, as cost.h has it */
} MappedPart;

/* The parts go by their height in the tree of parts. Each rank takes its own in this order, so it
 * begins with those that wait for none, and nothing deadlocks. */
typedef struct {
    Pool pool;
    int32_t n, count;
    MappedPart *parts;
    int32_t *order; /* the caller's rows, part by part, in the order of elimination */
    int64_t border_count;
    int32_t *border;   /* the caller's rows */
    double work, span; /* of all parts, and until the last one is predicted to end */
} Mapping;

/* Free it through its pool, after a failure too. */
SDSStatus sds_map_tree(const FrontTree *tree, int32_t ranks, Mapping *mapping);
