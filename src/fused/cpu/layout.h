/* How the CPU stores fronts.
 *
 * A front's rows are cut into slivers of `lanes` rows, so that one column of one sliver is one
 * aligned vector. Offsets here count vectors.
 *
 * The pivot columns are stored in panels of PANEL columns. A panel holds its slivers one after
 * another, from the one with its first pivot down. In L, the lanes past the last row are zero. So
 * are those on and above the diagonal, in a sliver that reaches below the panel's diagonal block.
 *
 * The update holds the slivers that have border rows one after another, each with the columns from
 * the first of the border to its own last row. Its lanes above the diagonal mean nothing.
 *
 * A small front is assembled apart from both, laid out as an update would be with no pivots. */
#pragma once

#include "runtime/integers.h"

enum { PANEL = 8 };

/* A worker clears its own buffers in steps of this many values. */
enum { CLEARED_VALUES = 32 };

static inline int64_t room_to_clear(int64_t values)
{
    return (values + CLEARED_VALUES - 1) / CLEARED_VALUES * CLEARED_VALUES;
}

/* Unsigned, so that dividing by a constant is one shift. */
static inline int64_t sliver_of(uint64_t row, uint64_t lanes)
{
    return (int64_t)(row / lanes);
}

static inline int64_t slivers_in(int64_t rows, int64_t lanes)
{
    return sliver_of(rows + lanes - 1, lanes);
}

static inline int64_t panel_start(int64_t pivot)
{
    return pivot & -(int64_t)PANEL;
}

static inline int64_t panel_width(int64_t pivots, int64_t start)
{
    return lesser(PANEL, pivots - start);
}

/* Column `start + k` of sliver s is at panel_origin + s * panel_width + k. */
static inline int64_t panel_origin(int64_t pivots, int64_t rows, int64_t start, int64_t lanes)
{
    /* Earlier panel i lacks its first i * PANEL / lanes slivers, rounded down. */
    const uint64_t q = (uint64_t)start / PANEL;
    const uint64_t lacking =
        lanes > PANEL ? (q - 1) * (q - 1) / 4 : q * (q - 1) / 2 * PANEL / lanes;
    return start * slivers_in(rows, lanes) - PANEL * (int64_t)lacking -
           sliver_of(start, lanes) * panel_width(pivots, start);
}

/* Where the panels before pivot `end` end. */
static inline int64_t panels_end(int64_t pivots, int64_t rows, int64_t end, int64_t lanes)
{
    const int64_t last = panel_start(end - 1);
    return panel_origin(pivots, rows, last, lanes) +
           slivers_in(rows, lanes) * panel_width(pivots, last);
}

/* Border column j of a sliver is at update_origin + j. */
static inline int64_t update_origin(int64_t pivots, int64_t sliver, int64_t lanes)
{
    const int64_t first = sliver_of(pivots, lanes), t = sliver - first;
    return t * ((first + sliver + 1) * (lanes / 2) - pivots);
}

/* Column c of a sliver of an assembled small front is at assembled_origin + c. */
static inline int64_t assembled_origin(int64_t sliver, int64_t lanes)
{
    return update_origin(0, sliver, lanes);
}

/* The most that an update takes, which is when its last sliver has one row. */
static inline int64_t update_capacity(int64_t border, int64_t lanes)
{
    const int64_t full = slivers_in(border - 1, lanes);
    return border + full * (border - 1) - full * (full - 1) * (lanes / 2);
}
