/* A warp factors a chain of fronts of at most 32 rows. Updates inside the chain stay in shared
 * memory, as far as they fit. */
#pragma once

#include "fused/cuda/warp_assembly.cuh"

/* Eliminates pivot j, and returns this lane's entry of the panel's column j. The front has `live`
 * columns from that one on.
 *
 * The row moves up by one, so that no register is indexed by a variable. Once a lane has been the
 * pivot it starts again from a row of the identity. The same column operations then turn that into
 * its row of inverse(L)', at no extra cost. Until then it leaves the groups above its diagonal at
 * zero, so that it has only one to clear. */
template <typename real>
DEVICE real eliminate_column(const Factorizer<real> &self, WarpSpace<real> &space,
                             LaneRow<real> &row, int j, int live, LanePivot<real> &mine)
{
    constexpr int AHEAD = 2 * COLUMN_GROUP; /* columns, whose loads hide a load's latency */
    const int lane = lane_index();
    const real pivot = __shfl_sync(ALL_LANES, row[0], j);
    real *shared = space.broadcast[j % 2], column[WARP];
    shared[(lane - j) & (WARP - 1)] = row[0];
    __syncwarp();
#pragma unroll
    for (int c = 0; c < AHEAD; c += 2)
        load_early(shared + c, column[c], column[c + 1]);
    const real reciprocal = take_pivot(self, pivot, j, mine);
    if (lane == j) {
#pragma unroll
        for (int c = 0; c < COLUMN_GROUP; c++)
            row[c] = c == 0;
    }
    const real entry = row[0], multiplier = COUNTED(entry * reciprocal);
    const uint32_t reach = lane - j - 1; /* huge for a lane that has been the pivot */
#pragma unroll
    for (int first = 0; first < WARP; first += COLUMN_GROUP) {
        if (first > 0 && first >= live)
            break;
#pragma unroll
        for (int c = first + AHEAD; c < first + AHEAD + COLUMN_GROUP && c < WARP; c += 2)
            load_early(shared + c, column[c], column[c + 1]);
        const real weight = first == 0 || reach >= first - 1U ? multiplier : 0;
#pragma unroll
        for (int c = max(first, 1); c < first + COLUMN_GROUP; c++)
            row[c - 1] = fma(weight, -column[c], row[c]);
    }
    return lane > j ? multiplier : lane == j ? mine.value : entry;
}

/* Awaits the children in other tasks; writes the front's panel, pivots and update. */
template <typename real>
DEVICE void factor_front(const Factorizer<real> &self, WarpSpace<real> &space, ChainCursor &cursor,
                         const WarpFront &front)
{
    const FactorTables &tables = self.arguments.tables;
    const int lane = lane_index();
    const LaneMask column_rows =
        lane < front.pivots ? tables.column_rows[front.first_pivot + lane] : 0;
    WarpChild children = lane < front.children ? tables.children[cursor.child + lane] : WarpChild{};
    LanePivot<real> pivot = prepare_pivot(self, front.first_pivot + lane, lane < front.pivots);
    LaneRow<real> row = {};
    load_entries(self, space, cursor, row, column_rows);
    if (self.perturbs)
        shift_diagonal(row, front.pivots, pivot.value);
    if (front.arrivals != NO_COUNTER)
        warp_await(self.worker, front.arrivals, front.expected);

    for (int c = 0; c < front.children; c++) {
        if (c % WARP == 0 && c > 0 && c + lane < front.children)
            children = tables.children[cursor.child + c + lane];
        const real *update =
            update_at(self, space, __shfl_sync(ALL_LANES, children.update, c % WARP));
        const LaneMask rows = __shfl_sync(ALL_LANES, children.rows, c % WARP);
        add_child(row, update, rows);
    }
    cursor.child += front.children;

    real *panel = self.factor() + front.factor + lane;
    const int pivots = front.pivots, rows = front.rows;
    for (int j = 0; j < pivots; j++, panel += rows) {
        const real entry = eliminate_column(self, space, row, j, rows - j, pivot);
        if (lane < rows)
            *panel = entry;
    }
    store_update(row, update_at(self, space, front.update), pivots, rows - pivots);
    record_pivot(self, front.first_pivot, front.pivots, pivot);
    __syncwarp();
}

template <typename real>
DEVICE void factor_chain(const Factorizer<real> &self, WarpSpace<real> &space, int index)
{
    const FactorTables &tables = self.arguments.tables;
    const WarpChain &chain = space.chain;
    Carried<WarpChain> carried;
    carried.fetch(tables.chains[index]);
    carried.deliver(space.chain);
    warp_prefetch(tables.fronts + chain.first_front, chain.end_front - chain.first_front);
    warp_prefetch(tables.children + chain.first_child, chain.end_child - chain.first_child);
    warp_prefetch(tables.warp_sources + chain.first_entry, chain.end_entry - chain.first_entry);

    ChainCursor cursor = {chain.first_child, chain.first_entry, chain.first_entry - ENTRY_WINDOW};
    for_each_record(space.front, tables.fronts, chain.first_front, chain.end_front, 1,
                    [&] { factor_front(self, space, cursor, space.front); });
    if (chain.signal != NO_COUNTER)
        warp_signal(self.worker, chain.signal);
    __syncwarp();
}
