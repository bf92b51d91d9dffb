/* A tile's first and last steps: summing its inputs, and storing its part of the update. */
#pragma once

#include "fused/cuda/accumulator.cuh"
#include "fused/cuda/pivots.cuh"

constexpr int PIECE_BATCH = TILE_THREADS(SMALL_TILE); /* one for each thread to fetch */

template <typename real, int TILE>
struct alignas(16) TileSpace {
    PanelBuffer<real, TILE> left;  /* L, in the tile's rows */
    PanelBuffer<real, TILE> right; /* L D, in the rows that match the tile's columns */
    real reciprocal[PANEL];        /* of D */
    TilePiece pieces[PIECE_BATCH];
};

/* Whether this warp holds any of the front's lower triangle, from column `first_column` on. */
template <int TILE>
DEVICE bool warp_is_needed(const FactorTask &task, int first_column)
{
    const int row = task.row * TILE + warp_first_row<TILE>();
    const int column = task.column * TILE + warp_strip<TILE>() * PANEL;
    return row < task.rows && max(column, first_column) < min(row + WARP_ROWS, task.rows) &&
           first_column < column + PANEL;
}

/* Which of the warp's fragments do, if it is needed. */
template <int TILE>
DEVICE Fragments needed_fragments(const FactorTask &task, int first_column)
{
    const int row = task.row * TILE + warp_first_row<TILE>();
    const int column = task.column * TILE + warp_strip<TILE>() * PANEL;
    return {first_column - column, min(row + WARP_ROWS, task.rows) - column};
}

/* Starts the tile from the matrix's entries, scattered through the two panel buffers. */
template <typename real, int TILE>
DEVICE void load_entries(const Factorizer<real> &self, TileSpace<real, TILE> &space,
                         const FactorTask &task, Accumulator<real, TILE> &tile)
{
    tile = {};
    if (task.first_entry == task.end_entry)
        return;
    const FactorTables &tables = self.arguments.tables;
    PanelBuffer<real, TILE> &mine = warp_strip<TILE>() == 0 ? space.left : space.right;
    for_each_value(tile, [&](real &, int row, int column) { mine[column][row] = 0; });
    __syncthreads();
    constexpr int THREADS = TILE_THREADS(TILE);
    for (int64_t e = task.first_entry + thread_index(); e < task.end_entry; e += THREADS) {
        const int row = tables.tile_positions[e] % TILE, column = tables.tile_positions[e] / TILE;
        (column < PANEL ? space.left : space.right)[column % PANEL][row] =
            GATHERED(self.values()[tables.tile_sources[e]]);
    }
    __syncthreads();
    for_each_value(tile, [&](real &value, int row, int column) { value = mine[column][row]; });
}

/* Above the diagonal this reads other entries of the same update, into values that nobody uses. */
template <typename real, int TILE>
DEVICE void add_piece(Accumulator<real, TILE> &tile, const real *arena, const TilePiece &piece)
{
    const LaneMask first_strip = static_cast<LaneMask>(piece.columns);
    const LaneMask columns = static_cast<LaneMask>(piece.columns >> (warp_strip<TILE>() * PANEL));
    const uint32_t rows = (piece.rows >> warp_first_row<TILE>()) & ((1U << WARP_ROWS) - 1);
    if (columns == 0 || rows == 0)
        return;
    const int columns_before = warp_strip<TILE>() == 0 ? 0 : __popc(first_strip);
    const real *corner =
        arena + piece.corner + __popcll(piece.rows & ((uint64_t{1} << warp_first_row<TILE>()) - 1));
    for_each_value(tile, [&](real &value, int row, int column) {
        const int i = bits_below(rows, row % WARP_ROWS);
        const int j = columns_before + bits_below(columns, column);
        const bool present = (rows >> (row % WARP_ROWS) & columns >> column & 1) != 0;
        value += GATHERED(present ? corner[i + j * piece.stride - (j * (j - 1) >> 1)] : 0);
    });
}

/* Awaits the front's children, and adds their updates in a fixed order. */
template <typename real, int TILE>
DEVICE void add_children(const Factorizer<real> &self, TileSpace<real, TILE> &space,
                         const FactorTask &task, Accumulator<real, TILE> &tile)
{
    int first = task.first;
    do {
        const int count = min(task.end - first, PIECE_BATCH);
        if (thread_index() < count)
            space.pieces[thread_index()] = self.arguments.tables.pieces[first + thread_index()];
        if (thread_index() == TILE_THREADS(TILE) - 1 && task.arrivals != NO_COUNTER)
            await(self.worker, task.arrivals, task.expected);
        __syncthreads();
        if (warp_is_needed<TILE>(task, 0))
            for (int i = 0; i < count; i++)
                add_piece(tile, self.arena(), space.pieces[i]);
        first += count;
        if (first < task.end)
            __syncthreads();
    } while (first < task.end);
}

template <typename real, int TILE>
DEVICE void store_update(const Factorizer<real> &self, const FactorTask &task,
                         Accumulator<real, TILE> &tile)
{
    const int border = task.rows - task.pivots, first_row = task.row * TILE - task.pivots;
    const int first_column = task.column * TILE + warp_strip<TILE>() * PANEL - task.pivots;
    real *corner = (task.pivots > 0 ? self.arena() : self.factor()) + task.update +
                   packed_index(border, first_row, first_column);
    const int stride = border - first_column - 1;
    for_each_value(tile, [&](real &value, int i, int j) {
        if (first_column + j >= 0 && first_column + j <= first_row + i && first_row + i < border)
            corner[i + j * stride - (j * (j - 1) >> 1)] = value;
    });
}
