/* A block of threads sweeps through one block of a split front.
 *
 * The warps' vectors together hold one block's worth of unknowns: first those of other blocks, as
 * each is signalled, and then the block's own, which follow each other through barriers alone. */
#pragma once

#include "solve/cuda/steps.cuh"

DEVICE int block_rows()
{
    return warp_count() * WARP;
}

DEVICE int panels_of(const SolveFront &front)
{
    return (front.pivots + PANEL - 1) / PANEL;
}

/* Starts a strip of a panel on its way into L2. It competes with loads, so it is for the strips
 * that a warp will need right after a wait. */
template <typename real>
DEVICE void prefetch_strip(const Panel<real> &panel, int strip)
{
    constexpr int STEP = 32 / sizeof(real), LANES = WARP / STEP;
    const int row = strip * WARP + lane_index() % LANES * STEP;
    for (int column = lane_index() / LANES; panel.holds(row, column); column += STEP)
        prefetch(&panel.at(row, column));
}

/* Awaits another block of the front, and fetches the unknowns of its pivots. */
template <typename Row>
DEVICE void fetch_block(const Sweeper<Row> &self, const SolveTask &task, int block, uint32_t done)
{
    const int row = block * block_rows() + thread_index();
    block_await(self.worker, task.progress + block, done);
    fetch_unknown(self, row < task.front.pivots ? task.front.first_pivot + row : -1);
    __syncthreads();
}

/* Ends a block's forward task. Two warps signal, so that neither release waits for the other. */
template <typename Row>
DEVICE void signal_forward(const Sweeper<Row> &self, const SolveTask &task, bool has_pivots)
{
    __syncthreads();
    if (has_pivots && thread_index() == 0)
        signal(self.worker, task.progress + task.block);
    if (task.parent.signal != NO_COUNTER && thread_index() == block_rows() - 1)
        signal(self.worker, task.parent.signal);
}

/* Schur rows only collect their children's updates. Either way the task signals as if it had solved
 * for them. */
template <typename Row>
DEVICE void collect_block(const Sweeper<Row> &self, const SolveTask &task, bool forward)
{
    const SolveFront &front = task.front;
    if (forward) {
        const int strip = task.block * warp_count() + warp_index(),
                  row = strip * WARP + lane_index();
        Row mine = load_b(self, front, strip);
        if (front.arrivals != NO_COUNTER)
            block_await(self.worker, front.arrivals, front.expected);
        add_children(self, front, strip, load_pieces(self, front, front.first_piece), mine);
        if (row < front.pivots)
            self.unknowns[front.first_pivot + row] = mine;
    }
    signal_forward(self, task, true);
}

/* Each warp has a strip of the block's rows, and subtracts every panel down to its own. */
template <typename Row>
DEVICE void forward_block(const Sweeper<Row> &self, const SolveTask &task)
{
    const SolveFront &front = task.front;
    const int first_strip = task.block * warp_count(), strip = first_strip + warp_index();
    const int panels = min(panels_of(front), first_strip + warp_count());
    const int my_panels = strip * WARP < front.rows ? min(panels, strip + 1) : 0;
    const StripPiece pieces = load_pieces(self, front, front.first_piece);
    Row mine = load_b(self, front, strip);
    for (int p = max(first_strip - warp_count(), 1); p < min(my_panels, strip); p++)
        prefetch_strip(self.panel(front, p), strip);
    if (strip < panels)
        self.inverse().template stage<Row>(self.panel(front, strip));

    for (int p = 0, block = 0, holder = 0; p < panels; p++) {
        auto entries = load_rows<Row>(self.panel(front, p), strip);
        if (p == 0) {
            if (front.arrivals != NO_COUNTER)
                block_await(self.worker, front.arrivals, front.expected);
            add_children(self, front, strip, pieces, mine);
        }
        if (block == task.block) {
            if (holder == 0 && block > 0)
                __syncthreads(); /* The vectors are free again. */
            if (p == strip)
                solve_forward(self, front, self.panel(front, p), mine);
            __syncthreads();
        } else if (holder == 0) {
            fetch_block(self, task, block, FORWARD_DONE);
        }
        if (p < my_panels)
            subtract_rows(entries, self.vector_of(holder), mine);
        if (++holder == warp_count())
            holder = 0, block++;
    }

    store_update(self, front, strip, mine);
    signal_forward(self, task, first_strip < panels);
}

/* Going backward each of the block's panels has a warp. Spare warps form further teams, which take
 * their turns at the strips below. */
template <typename Row>
struct PanelWork {
    Panel<const typename Row::Value> panel;
    int team, teams;
    ColumnSums<Row> sums;

    /* Adds L21' x for the rows from `first` to `end`, at most a block of them, whose x `fetch` puts
     * in the warps' vectors. */
    template <typename Fetch>
    DEVICE void add_rows(const Sweeper<Row> &self, int first, int end, Fetch fetch)
    {
        for (int strip = team, turn = 0; turn == 0 || first + strip * WARP < end;
             strip += teams, turn++) {
            const int row = first + strip * WARP;
            const bool has_work = team < teams && row < end;
            auto entries = ColumnSums<Row>::load(panel, row, has_work ? end : row);
            if (turn == 0)
                fetch();
            if (has_work)
                sums.add(entries, self.vector_of(strip));
        }
    }
};

/* The border, once the parent is done; then the pivots of later blocks, as each is signalled. */
template <typename Row>
DEVICE void add_later_rows(const Sweeper<Row> &self, const SolveTask &task, PanelWork<Row> &work)
{
    const SolveFront &front = task.front;
    const int last_block = (front.pivots - 1) / block_rows();
    const int border_runs = (front.rows - front.pivots + block_rows() - 1) / block_rows();
    int32_t unknown = border_unknown(self, front, thread_index());
    for (int run = 0; run < border_runs + last_block - task.block; run++) {
        const bool on_border = run < border_runs;
        const int block = last_block - (run - border_runs);
        const int first = on_border ? front.pivots + run * block_rows() : block * block_rows();
        const int end = min(first + block_rows(), on_border ? front.rows : front.pivots);
        work.add_rows(self, first, end, [&] {
            if (!on_border)
                return fetch_block(self, task, block, BACKWARD_DONE);
            if (run == 0 && thread_index() == 0)
                await(self.worker, task.parent.finished, task.parent.target);
            __syncthreads();
            const int32_t next = border_unknown(self, front, end - front.pivots + thread_index());
            fetch_unknown(self, unknown);
            unknown = next;
            __syncthreads();
        });
    }
}

template <typename Row>
DEVICE void backward_block(const Sweeper<Row> &self, const SolveTask &task)
{
    const SolveFront &front = task.front;
    const int first_panel = task.block * warp_count();
    const int panels = min(panels_of(front) - first_panel, warp_count());
    if (panels <= 0)
        return;
    const int own = warp_index() % panels;
    PanelWork<Row> work;
    work.panel = self.panel(front, first_panel + own);
    work.team = warp_index() / panels, work.teams = warp_count() / panels;
    const auto pivot = load_pivot(self, pivot_index(front, work.panel));
    for (int strip = first_panel + own + 1 + work.team; strip < first_panel + 2 * warp_count();
         strip += work.teams)
        prefetch_strip(work.panel, strip);
    if (work.team == 0)
        self.inverse().template stage<Row>(work.panel);
    block_await(self.worker, task.progress + task.block, FORWARD_DONE);
    if (work.team == 0)
        start_sums(self, front, work.panel, COUNTED(1 / pivot), work.sums);

    add_later_rows(self, task, work);
    __syncthreads();
    if (work.team > 0)
        self.vector()[lane_index()] = work.sums.finish();
    __syncthreads();
    for (int team = 1; team < work.teams && work.team == 0; team++)
        work.sums.add_to_columns(self.vector_of(team * panels + own)[lane_index()]);

    for (int i = panels - 1; i >= 0; i--) {
        if (warp_index() == i)
            share(self.vector(), solve_backward(self, front, work.panel, work.sums),
                  work.panel.width);
        const int row = (first_panel + i) * PANEL;
        Panel<const typename Row::Value> above = work.panel;
        above.width = warp_index() < i ? PANEL : 0;
        auto entries = ColumnSums<Row>::load(above, row, front.pivots);
        __syncthreads();
        work.sums.add(entries, self.vector_of(i));
    }
    if (thread_index() == 0)
        signal(self.worker, task.progress + task.block);
    if (work.team == 0 && lane_index() < work.panel.width) {
        const int32_t column = self.arguments.tables.order[pivot_index(front, work.panel)];
        store_x(self, column, self.scale(column), self.vector()[lane_index()]);
    }
}
