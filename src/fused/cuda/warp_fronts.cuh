/* A warp factors a chain of fronts of at most 32 rows. Updates inside the chain stay in shared
 * memory, as far as they fit. */
#pragma once

#include "fused/cuda/elimination.cuh"

/* Matrix entries are fetched this many at a time, so that several fronts share one latency. */
constexpr int ENTRY_WINDOW = 5 * WARP;

template <typename real>
struct WarpSpace {
    Broadcast<real> broadcast;
    real window[ENTRY_WINDOW];
    real stack[WARP_STACK];
};

/* How far the warp has come in its chain's tables. */
struct ChainCursor {
    int child, entry;
    int window_start, end_entry;
};

template <typename real>
DEVICE real *update_at(const Factorizer<real> &self, WarpSpace<real> &space, int64_t place)
{
    return place < 0 ? space.stack + ~place : self.arena() + place;
}

/* Makes sure that the window holds the next `count` entries, or starts with them. */
template <typename real>
DEVICE void fetch_entries(const Factorizer<real> &self, WarpSpace<real> &space, ChainCursor &cursor,
                          int count)
{
    if (cursor.entry - cursor.window_start + count <= ENTRY_WINDOW)
        return;
    const int32_t *sources = self.arguments.tables.warp_sources + cursor.entry;
    const int available = cursor.end_entry - cursor.entry;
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
    cursor.window_start = cursor.entry;
}

/* This lane's entry of the next column of the matrix, which has entries in `rows`. */
template <typename real>
DEVICE real next_entry(const Factorizer<real> &self, WarpSpace<real> &space, ChainCursor &cursor,
                       LaneMask rows)
{
    fetch_entries(self, space, cursor, __popc(rows));
    const int place = cursor.entry - cursor.window_start + lanes_below(rows);
    cursor.entry += __popc(rows);
    return GATHERED(has_this_lane(rows) ? space.window[place] : 0);
}

template <typename real, int WIDTH>
DEVICE void add_child(real (&row)[WIDTH], const real *update, LaneMask rows)
{
    const LaneMask columns = has_this_lane(rows) ? rows : 0;
    int place = lanes_below(rows), stride = __popc(rows) - 1;
#pragma unroll
    for (int c = 0; c < WIDTH; c++) {
        const int present = static_cast<int>(columns >> c & 1);
        row[c] += GATHERED(present ? update[place] : 0);
        place += present * stride;
        stride -= present;
    }
}

template <typename real, int WIDTH>
DEVICE void store_update(const real (&row)[WIDTH], real *update, int pivots, int border)
{
    const int mine = lane_index() - pivots, last_column = mine < border ? mine : -1;
#pragma unroll
    for (int c = 0; c < WIDTH - 1; c++) {
        if (c <= last_column)
            update[c * border - c * (c + 1) / 2 + mine] = row[c];
    }
}

/* Awaits the children in other tasks; writes the front's panel, pivots and update. */
template <typename real, int WIDTH>
DEVICE void factor_front(Factorizer<real> &self, WarpSpace<real> &space, ChainCursor &cursor,
                         const WarpFront &front)
{
    const FactorTables &tables = self.arguments.tables;
    const int lane = lane_index();
    const LaneMask column_rows =
        lane < front.pivots ? tables.column_rows[front.first_pivot + lane] : 0;
    WarpChild children = lane < front.children ? tables.children[cursor.child + lane] : WarpChild{};
    LanePivot<real> pivot = prepare_pivot(self, front.first_pivot + lane, lane < front.pivots);
    fetch_entries(self, space, cursor, front.entries);
    if (front.arrivals != NO_COUNTER)
        warp_await(self.worker, front.arrivals, front.expected);

    real row[WIDTH] = {};
    for (int c = 0; c < front.children; c++) {
        if (c % WARP == 0 && c > 0 && c + lane < front.children)
            children = tables.children[cursor.child + c + lane];
        add_child(row, update_at(self, space, __shfl_sync(ALL_LANES, children.update, c % WARP)),
                  __shfl_sync(ALL_LANES, children.rows, c % WARP));
    }
    cursor.child += front.children;

    real *panel = self.factor() + front.factor + lane;
    for (int j = 0; j < front.pivots; j++, panel += front.rows) {
        row[0] += next_entry(self, space, cursor, __shfl_sync(ALL_LANES, column_rows, j));
        const real entry = eliminate_column(self, row, j, pivot, space.broadcast);
        if (lane < front.rows)
            *panel = entry;
    }
    store_update(row, update_at(self, space, front.update), front.pivots,
                 front.rows - front.pivots);
    record_pivot(self, front.first_pivot, front.pivots, pivot);
    __syncwarp();
}

template <typename real>
DEVICE void factor_chain(Factorizer<real> &self, WarpSpace<real> &space, int index)
{
    const FactorTables &tables = self.arguments.tables;
    const WarpChain chain = tables.chains[index];
    warp_prefetch(tables.fronts + chain.first_front, chain.end_front - chain.first_front);
    warp_prefetch(tables.children + chain.first_child, chain.end_child - chain.first_child);
    warp_prefetch(tables.warp_sources + chain.first_entry, chain.end_entry - chain.first_entry);

    ChainCursor cursor = {chain.first_child, chain.first_entry, chain.first_entry - ENTRY_WINDOW,
                          chain.end_entry};
    for (int f = chain.first_front; f < chain.end_front; f++) {
        const WarpFront front = tables.fronts[f];
        if (front.rows <= WARP / 2)
            factor_front<real, WARP / 2>(self, space, cursor, front);
        else
            factor_front<real, WARP>(self, space, cursor, front);
    }
    if (chain.signal != NO_COUNTER)
        warp_signal(self.worker, chain.signal);
}
