/* The tree, as the CPU's kernels read it. */
#pragma once

#include "analysis/fronts.h"
#include "analysis/jobs.h"
#include "fused/cpu/layout.h"

/* The rows of a child's border that fall in one sliver of its parent. They are consecutive in the
 * child. The fields are wide enough for any front that fits in memory. */
typedef struct {
    uint64_t lanes : 16;  /* a bit for each lane that gets a row */
    uint64_t first : 24;  /* the first of the rows, counted in the child's border */
    uint64_t sliver : 24; /* of the parent */
} Segment;

/* What the kernels need of a front, in one cache line. */
typedef struct {
    int64_t factor; /* where its panels start in L */
    const int32_t *relative;
    const Segment *segments; /* ascending */
    const int32_t *children;
    uint32_t segment_count : 31, is_small : 1;
    int32_t child_count;
    int32_t first_pivot, pivots, rows;
    int32_t parent_pivots; /* the rows of its border that are pivots of its parent */
    int32_t first_entry, end_entry;
} Front;

enum { MOST_SMALL_ROWS = 256 }; /* so that a place in a small front has 16 bits */

/* With one panel there is no product worth packing. */
static inline bool takes_small_kernel(const SDSTuning *tuning, int32_t pivots, int32_t rows)
{
    const int32_t most_rows = tuning->cpu_small_front_rows;
    return rows <= tuning->whole_front_rows &&
           (rows <= most_rows ||
            (pivots <= PANEL && rows <= lesser(4 * (int64_t)most_rows, MOST_SMALL_ROWS)));
}

typedef struct {
    Front *fronts;
    int64_t factor_size; /* in vectors */
    int32_t small_rows;  /* of the largest small front */
    uint16_t
        *entry_place;  /* beside the tree's entry_source: its place in a small front, in values */
    int32_t *position; /* the inverse of the tree's order */
    /* Beside the tree's children: a bit for each block of the parent that the child's border meets,
     * modulo 64. Most tiles of a front with many children need only a few of them. */
    uint64_t *blocks_met;
} Tables;

static inline uint64_t bit_of_block(int64_t block)
{
    return UINT64_C(1) << ((uint64_t)block % 64);
}

SDSStatus sds_cpu_tables(Jobs *jobs, const FrontTree *tree, int32_t lanes, const SDSTuning *tuning,
                         Pool *pool, Tables *tables);
