/* A warp sweeps through a chain of whole fronts. */
#pragma once

#include "solve/cuda/steps.cuh"

template <typename Row>
DEVICE void forward_front(const Sweeper<Row> &self, const SolveFront &front)
{
    const auto panel = self.panel(front, 0);
    warp_prefetch(panel.values, front.pivots * front.rows);
    const StripPiece pieces = load_pieces(self, front, front.first_piece);
    Row mine = load_b(self, front, 0);
    self.inverse().template stage<Row>(panel);
    for (int strip = 0; strip * WARP < front.rows; strip++, mine = {}) {
        auto entries = load_rows<Row>(panel, strip);
        if (strip == 0 && front.arrivals != NO_COUNTER)
            warp_await(self.worker, front.arrivals, front.expected);
        add_children(self, front, strip, pieces, mine);
        if (strip == 0)
            solve_forward(self, front, panel, mine);
        subtract_rows(entries, self.vector(), mine);
        store_update(self, front, strip, mine);
    }
    __syncwarp();
}

/* `parent` is what to wait for first, if anything. */
template <typename Row>
DEVICE void backward_front(const Sweeper<Row> &self, const SolveFront &front, ParentLink parent)
{
    const auto panel = self.panel(front, 0);
    warp_prefetch(panel.values, front.pivots * front.rows);
    int32_t unknown = border_unknown(self, front, lane_index());
    const int32_t column = self.arguments.tables.order[pivot_index(front, panel)];
    const auto pivot = load_pivot(self, pivot_index(front, panel));
    self.inverse().template stage<Row>(panel);
    const auto reciprocal = COUNTED(1 / pivot);
    ColumnSums<Row> sums;
    int row = front.pivots;
    do {
        auto entries = ColumnSums<Row>::load(panel, row, front.rows);
        if (row == front.pivots) {
            if (parent.finished != NO_COUNTER)
                warp_await(self.worker, parent.finished, parent.target);
        }
        row += WARP;
        const int32_t next = border_unknown(self, front, row - front.pivots + lane_index());
        fetch_unknown(self, unknown);
        if (row == front.pivots + WARP)
            start_sums(self, front, panel, reciprocal, sums);
        __syncwarp();
        sums.add(entries, self.vector());
        __syncwarp();
        unknown = next;
    } while (row < front.rows);
    const auto scale = self.scale(column);
    const Row mine = solve_backward(self, front, panel, sums);
    if (front.arrivals != NO_COUNTER)
        warp_signal(self.worker, front.arrivals);
    if (lane_index() < panel.width)
        store_x(self, column, scale, mine);
    __syncwarp();
}

/* A chain that ends at a root turns round at once, and has nothing left for its second ticket. */
template <typename Row>
DEVICE void sweep_chain(const Sweeper<Row> &self, int index, bool forward)
{
    const SolveChain &chain = self.arguments.tables.chains[index];
    const SolveFront *fronts = self.arguments.tables.fronts;
    SolveFront &front = self.warps[warp_index()].front;
    const bool at_root = chain.parent.signal == NO_COUNTER;
    warp_prefetch(fronts + chain.first_front, chain.end_front - chain.first_front);
    if (forward) {
        if (self.goes(true))
            for_each_record(front, fronts, chain.first_front, chain.end_front, 1,
                            [&] { forward_front(self, front); });
        if (at_root)
            divide_piece(self.worker.trace);
        else
            warp_signal(self.worker, chain.parent.signal);
    }
    if (forward == at_root && self.goes(false)) {
        ParentLink parent = chain.parent;
        for_each_record(front, fronts, chain.end_front - 1, chain.first_front - 1, -1, [&] {
            backward_front(self, front, parent);
            parent.finished = NO_COUNTER;
        });
    }
}
