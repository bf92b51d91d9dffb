/* A block factors one tile of a front, left-looking.
 *
 * The tile stays in registers. For each panel up to its own columns, the block gets L in the tile's
 * rows and L D in its columns, and subtracts their product. It loads them if the panel is an
 * earlier tile's, and computes them if the panel is its own. progress[i] counts the panels that are
 * stored in tile row i. Tiles start long before their last input is ready, which is the look-ahead.
 * A front of at most TILE rows is the case of one tile, and waits for nothing but its children. */
#pragma once

#include "fused/cuda/tile_panels.cuh"

/* When a panel moves between global and shared memory, a thread takes one row of these columns. */
template <int TILE>
constexpr int COLUMN_STEP = TILE_THREADS(TILE) / TILE;
template <int TILE>
constexpr int COLUMNS_PER_THREAD = PANEL / COLUMN_STEP<TILE>;

template <int TILE>
DEVICE int moved_row()
{
    return thread_index() % TILE;
}

template <int TILE>
DEVICE int moved_column(int i)
{
    return thread_index() / TILE + i * COLUMN_STEP<TILE>;
}

/* Fills `right` and, for an earlier panel, `left`. For the tile's own, fills `reciprocal`. */
template <bool OWN, typename real, int TILE>
DEVICE void load_panel(TileSpace<real, TILE> &space, const FactorTask &task,
                       const Panel<real> &panel)
{
    const int left_row = task.row * TILE + moved_row<TILE>(),
              right_row = task.column * TILE + moved_row<TILE>();
    const int lane = lane_index();
    const real pivot = lane < panel.width ? panel.at(panel.first + lane, lane) : 1;
#pragma unroll 1
    for (int first = 0; first < COLUMNS_PER_THREAD<TILE> && first * COLUMN_STEP<TILE> < panel.width;
         first += PANEL_LOADS) {
        real left[PANEL_LOADS], right[PANEL_LOADS];
#pragma unroll
        for (int i = 0; i < PANEL_LOADS; i++) {
            const int column = moved_column<TILE>(first + i);
            right[i] = panel.holds(right_row, column) ? panel.at(right_row, column) : 0;
            left[i] = !OWN && panel.holds(left_row, column) ? panel.at(left_row, column) : 0;
        }
#pragma unroll
        for (int i = 0; i < PANEL_LOADS; i++) {
            const int column = moved_column<TILE>(first + i);
            space.right[column][moved_row<TILE>()] =
                COUNTED(right[i] * __shfl_sync(ALL_LANES, pivot, column));
            if (!OWN)
                space.left[column][moved_row<TILE>()] = left[i];
        }
    }
    if (OWN && warp_index() == 0)
        space.reciprocal[lane] = COUNTED(1 / pivot);
}

template <typename real, int TILE>
DEVICE void store_panel(const TileSpace<real, TILE> &space, const FactorTask &task,
                        const Panel<real> &panel)
{
    const int row = task.row * TILE + moved_row<TILE>();
#pragma unroll
    for (int i = 0; i < COLUMNS_PER_THREAD<TILE>; i++) {
        if (panel.holds(row, moved_column<TILE>(i)))
            panel.at(row, moved_column<TILE>(i)) =
                space.left[moved_column<TILE>(i)][moved_row<TILE>()];
    }
}

/* Computes the tile's rows of one of its own panels, stores them and signals them. */
template <typename real, int TILE>
DEVICE void factor_panel(const Factorizer<real> &self, TileSpace<real, TILE> &space,
                         const FactorTask &task, const Panel<real> &panel,
                         Accumulator<real, TILE> &tile)
{
    const bool diagonal = task.row == task.column;
    const int rows = min(task.rows - task.row * TILE, TILE);
    const int first_below = diagonal ? panel.first % TILE + PANEL : 0;
    if (warp_strip<TILE>() == panel.first % TILE / PANEL)
        for_each_value(tile,
                       [&](real &value, int row, int column) { space.left[column][row] = value; });
    if (!diagonal)
        load_panel<true>(space, task, panel);
    __syncthreads();
    if (diagonal) {
        if (warp_index() == 0)
            factor_diagonal_block(self, space, task, panel);
        __syncthreads();
    }
    if (first_below < rows) {
        if (thread_index() >= first_below && thread_index() < rows)
            substitute_row(space, panel, thread_index(), diagonal);
        __syncthreads();
    }
    store_panel(space, task, panel);
    if (!diagonal || (task.row + 1) * TILE < task.rows)
        block_signal(self.worker, task.progress + task.row);
}

template <typename real, int TILE>
DEVICE void factor_tile(const Factorizer<real> &self, TileSpace<real, TILE> &space,
                        const FactorTask &task)
{
    Accumulator<real, TILE> tile;
    load_entries(self, space, task, tile);
    add_children(self, space, task, tile);

    /* One thread watches the tile's row and another its column, and each remembers what it saw. */
    const bool watches_row = thread_index() == 0;
    const bool watches_column = thread_index() == WARP && task.row != task.column;
    uint32_t stored = 0;
    const int end_column = (task.column + 1) * TILE;
    for (int first = 0; first < min(task.pivots, end_column); first += PANEL) {
        const uint32_t index = first / PANEL;
        const Panel<real> panel =
            panel_of(self.factor() + task.factor, task.pivots, task.rows, first / PANEL);
        const bool own = first >= task.column * TILE;
        if (stored <= index && (watches_column || (watches_row && !own)))
            stored = await(self.worker, task.progress + (watches_row ? task.row : task.column),
                           index + 1);
        __syncthreads();
        if (own) {
            factor_panel(self, space, task, panel, tile);
        } else {
            load_panel<false>(space, task, panel);
            __syncthreads();
        }
        if (warp_is_needed<TILE>(task, first + panel.width))
            subtract_product(tile, space.left, space.right, panel.width,
                             needed_fragments<TILE>(task, first + panel.width));
    }

    if (task.pivots < min(task.rows, end_column) && warp_is_needed<TILE>(task, task.pivots))
        store_update(self, task, tile);
    if (task.signal != NO_COUNTER)
        block_signal(self.worker, task.signal);
}
