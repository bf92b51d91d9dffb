/* The layout of layout.h, as the kernels of the factorization and of the sweeps address it. */
#pragma once

#include "fused/cpu/kernel.h"
#include "fused/cpu/vector.h"
#include "profile/marks.h"

/* Calls function(width, ...) with a panel's width as a constant, so that its loops unroll. `width`
 * is at least 1, and more than PANEL counts as PANEL. */
#define WITH_CONSTANT_WIDTH(width, function, ...)                                                  \
    switch (width) {                                                                               \
    case 1:                                                                                        \
        function(1, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    case 2:                                                                                        \
        function(2, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    case 3:                                                                                        \
        function(3, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    case 4:                                                                                        \
        function(4, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    case 5:                                                                                        \
        function(5, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    case 6:                                                                                        \
        function(6, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    case 7:                                                                                        \
        function(7, __VA_ARGS__);                                                                  \
        break;                                                                                     \
    default:                                                                                       \
        function(PANEL, __VA_ARGS__);                                                              \
    }

/* Rows or columns of a front, from `begin` up to `end`. */
typedef struct {
    int64_t begin, end;
} Range;

INLINE Range block_of(const Front *front, int64_t block, int64_t block_rows)
{
    return (Range){block * block_rows, lesser((block + 1) * block_rows, front->rows)};
}

INLINE Range slivers_of(Range rows)
{
    return (Range){sliver_of(rows.begin, LANES), slivers_in(rows.end, LANES)};
}

/* Column `start + k` of sliver s is element s * width + k of the result. */
INLINE Vector *panel_at(Vector *factor, const Front *front, int64_t start, int64_t width)
{
    return factor +
           (front->factor + panel_origin(front->rows, start, width, front->is_small, LANES));
}

/* The entry in a row of the front and in column k of a panel. */
INLINE real *panel_entry(Vector *panel, int64_t width, uint64_t row, int64_t k)
{
    return (real *)(panel + sliver_of(row, LANES) * width + k) + row % LANES;
}

/* Entry (j, k) of a factored diagonal block. */
INLINE real *diagonal_entry(Vector *panel, int64_t width, int64_t start, int64_t j, int64_t k)
{
    return (real *)panel + place_in_panel(start, width, j, k, LANES);
}

/* Where one worker finds the updates of a pass. */
typedef struct {
    const PlannedFront *planned;
    real *base[2]; /* the arena, and the worker's stack */
} Updates;

INLINE Vector *update_of(const Updates *updates, int32_t front)
{
    const PlannedFront *planned = &updates->planned[front];
    return (Vector *)(updates->base[planned->on_stack] + planned->update);
}

/* Where a segment's rows are in the child. */
typedef struct {
    Spread spread;
    int64_t one, next; /* the child's slivers that hold them; one twice, if it holds all */
    int64_t end;       /* past the last of them, counted in the child's border */
} SegmentSource;

INLINE SegmentSource source_of(int64_t child_pivots, Segment segment)
{
    const uint64_t row = child_pivots + (uint64_t)segment.first;
    const int64_t count = __builtin_popcount(segment.lanes);
    return (SegmentSource){.spread = make_spread(segment.lanes, (int32_t)(row % LANES)),
                           .one = sliver_of(row, LANES),
                           .next = sliver_of(row + count - 1, LANES),
                           .end = (int64_t)segment.first + count};
}

/* Counted in the child's border. Past the last segment, it is the border's end. */
INLINE int64_t first_row_of(const Front *child, int64_t segment)
{
    if (segment == 0) /* spares a whole front the load, which would miss the cache */
        return 0;
    return segment < child->segment_count ? (int64_t)child->segments[segment].first
                                          : child->rows - child->pivots;
}

/* The first of a child's segments that is in `sliver` of the parent or below it. */
INLINE int64_t find_segment(const Front *child, int64_t sliver)
{
    int64_t low = 0, high = child->segment_count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if ((int64_t)child->segments[middle].sliver < sliver)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

INLINE Range segments_within(const Front *child, Range slivers)
{
    return (Range){find_segment(child, slivers.begin), find_segment(child, slivers.end)};
}
