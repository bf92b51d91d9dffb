/* A warp's first and last steps on a front: summing its inputs, and storing its update. */
#pragma once

#include "fused/cuda/pivots.cuh"

template <typename real>
struct alignas(16) WarpSpace {
    real broadcast[2][WARP]; /* used in turn, to show every lane a column */
    WarpChain chain;
    WarpFront front;
    real window[ENTRY_WINDOW];
    real stack[WARP_STACK];
};

/* How far the warp has come in its chain's tables. */
struct ChainCursor {
    int child, entry;
    int window_start;
};

template <typename real>
DEVICE real *update_at(const Factorizer<real> &self, WarpSpace<real> &space, int64_t place)
{
    return place < 0 ? space.stack + ~place : self.arena() + place;
}

template <typename real>
DEVICE void fill_window(const Factorizer<real> &self, WarpSpace<real> &space, ChainCursor &cursor,
                        int first)
{
    const int32_t *sources = self.arguments.tables.warp_sources + first;
    const int available = space.chain.end_entry - first;
    real values[ENTRY_WINDOW / WARP];
#pragma unroll
    for (int i = 0; i < ENTRY_WINDOW / WARP; i++) {
        const int entry = i * WARP + lane_index();
        values[i] = entry < available ? self.values()[sources[entry]] : 0;
    }
    __syncwarp();
#pragma unroll
    for (int i = 0; i < ENTRY_WINDOW / WARP; i++)
        space.window[i * WARP + lane_index()] = values[i];
    __syncwarp();
    cursor.window_start = first;
}

/* A lane's row of the front, from the next pivot's column on. It is zero above the diagonal, but
 * for the three columns that may share a group with that. */
template <typename real>
using LaneRow = real[WARP];

/* Sets the row to the matrix's entries. Lane c has the rows of column c that have one. */
template <typename real>
DEVICE void load_entries(const Factorizer<real> &self, WarpSpace<real> &space, ChainCursor &cursor,
                         LaneRow<real> &row, LaneMask column_rows)
{
    const int pivots = space.front.pivots, count = space.front.entries;
    for (int taken = 0; taken < count; taken += ENTRY_WINDOW) {
        if (cursor.entry - cursor.window_start + count > ENTRY_WINDOW || taken > 0)
            fill_window(self, space, cursor, cursor.entry + taken);
        int column_start = cursor.entry - cursor.window_start;
#pragma unroll
        for (int c = 0; c < WARP; c++) {
            if (c % COLUMN_GROUP == 0 && c >= pivots)
                break;
            const LaneMask rows = __shfl_sync(ALL_LANES, column_rows, c);
            const uint32_t place = column_start + lanes_below(rows);
            row[c] = GATHERED(has_this_lane(rows) && place < ENTRY_WINDOW ? space.window[place]
                                                                          : row[c]);
            column_start += __popc(rows);
        }
    }
    cursor.entry += count;
}

template <typename real>
DEVICE void shift_diagonal(LaneRow<real> &row, int pivots, real shift)
{
#pragma unroll
    for (int c = 0; c < WARP; c++) {
        if (c % COLUMN_GROUP == 0 && c >= pivots)
            break;
        row[c] += c == lane_index() ? shift : 0;
    }
}

template <typename real>
DEVICE void add_child(LaneRow<real> &row, const real *update, LaneMask rows)
{
    const LaneMask columns = has_this_lane(rows) ? rows & ((LaneMask{2} << lane_index()) - 1) : 0;
    int place = lanes_below(rows), stride = __popc(rows) - 1;
#pragma unroll
    for (int first = 0; first < WARP; first += CHILD_COLUMNS) {
        if (rows >> first == 0)
            break;
        real loaded[CHILD_COLUMNS];
#pragma unroll
        for (int c = 0; c < CHILD_COLUMNS; c++) {
            const bool present = columns >> (first + c) & 1;
            loaded[c] = GATHERED(present ? update[place] : 0);
            if (present)
                place += stride--;
        }
#pragma unroll
        for (int c = 0; c < CHILD_COLUMNS; c++)
            row[first + c] += loaded[c];
    }
}

template <typename real>
DEVICE void store_update(const LaneRow<real> &row, real *update, int pivots, int border)
{
    const int mine = lane_index() - pivots, last_column = mine < border ? mine : -1;
#pragma unroll
    for (int c = 0; c < WARP - 1; c++) {
        if (c % (2 * COLUMN_GROUP) == 0 && c >= border)
            break;
        if (c <= last_column)
            update[c * border - c * (c + 1) / 2 + mine] = row[c];
    }
}
