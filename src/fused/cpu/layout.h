/* How the CPU stores fronts.
 *
 * A front's rows are cut into slivers of `lanes` rows, so that one column of one sliver is one
 * aligned vector. Offsets here count vectors.
 *
 * The pivot columns are stored in panels of PANEL columns. A panel holds its slivers one after
 * another, from the one with its first pivot down. In L, the lanes past the last row are zero. So
 * are those on and above the diagonal, in a sliver that reaches below the panel's diagonal block.
 *
 * The slivers within a diagonal block would be mostly empty. Once it is factored, their part of L
 * is packed by rows at the end of their room. A small front is never assembled there, so its panels
 * are `compact`: they have no more room than that.
 *
 * The update holds the slivers that have border rows one after another, each with the columns from
 * the first of the border to its own last row. Its lanes above the diagonal mean nothing.
 *
 * A small front is assembled apart from both, laid out as an update would be with no pivots. */
#pragma once

#include <stdbool.h>

#include "runtime/integers.h"

enum { PANEL = 8 };

/* A worker clears its own buffers in steps of this many values. */
enum { CLEARED_VALUES = 32 };

static inline int64_t room_to_clear(int64_t values)
{
    return (values + CLEARED_VALUES - 1) / CLEARED_VALUES * CLEARED_VALUES;
}

static inline int64_t sliver_of(uint64_t row, uint64_t lanes)
{
    return (int64_t)(row >> __builtin_ctzll(lanes));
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

/* The rows of a diagonal block that are packed. */
static inline int64_t packed_rows(int64_t width, int64_t lanes)
{
    return lanes > PANEL ? 0 : width & -lanes;
}

static inline int64_t packed_vectors(int64_t width, int64_t lanes)
{
    const int64_t rows = packed_rows(width, lanes);
    return slivers_in(rows * (rows - 1) / 2, lanes);
}

static inline int64_t saved_vectors(int64_t width, int64_t lanes)
{
    return sliver_of(packed_rows(width, lanes), lanes) * width - packed_vectors(width, lanes);
}

/* Column `start + k` of sliver s is at panel_origin + s * width + k. */
static inline int64_t panel_origin(int64_t rows, int64_t start, int64_t width, bool compact,
                                   int64_t lanes)
{
    if (start == 0)
        return -compact * saved_vectors(width, lanes);
    /* Earlier panel i lacks its first i * PANEL / lanes slivers, rounded down. */
    const uint64_t q = (uint64_t)start / PANEL;
    const uint64_t lacking =
        lanes > PANEL ? (q - 1) * (q - 1) / 4 : q * (q - 1) / 2 * PANEL / lanes;
    const int64_t saved = (int64_t)q * saved_vectors(PANEL, lanes) + saved_vectors(width, lanes);
    return start * slivers_in(rows, lanes) - PANEL * (int64_t)lacking -
           sliver_of(start, lanes) * width - compact * saved;
}

/* Where entry (start + j, start + k) of L is, in values from the panel's origin. */
static inline int64_t place_in_panel(int64_t start, int64_t width, int64_t j, int64_t k,
                                     int64_t lanes)
{
    const int64_t top = sliver_of(start, lanes) * width, packed = packed_rows(width, lanes);
    if (j < packed)
        return (top + saved_vectors(width, lanes)) * lanes + j * (j - 1) / 2 + k;
    const int64_t row = (start & (lanes - 1) & -PANEL) + j;
    return (top + sliver_of(row, lanes) * width + k) * lanes + (row & (lanes - 1));
}

static inline int64_t panels_size(int64_t pivots, int64_t rows, bool compact, int64_t lanes)
{
    const int64_t last = panel_start(pivots - 1), width = pivots - last;
    return panel_origin(rows, last, width, compact, lanes) + slivers_in(rows, lanes) * width;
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
