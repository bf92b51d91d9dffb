/* A tile in a block's registers, and the product that updates it.
 *
 * A tile is one or two panels wide. Each warp holds 16 rows of one of those strips, laid out as the
 * tensor cores want them. */
#pragma once

#include "fused/cuda/tables.h"
#include "runtime/cuda/lanes.cuh"

/* A panel's share of one tile row, in shared memory, as [column][row]. The padding spreads a
 * fragment's columns over all banks. */
template <typename real, int TILE>
using PanelBuffer = real[PANEL][TILE + 4];

constexpr int FRAGMENTS = PANEL / FRAGMENT_COLUMNS, FRAGMENT_VALUES = 4;

template <typename real, int TILE>
struct Accumulator {
    real value[FRAGMENTS][FRAGMENT_VALUES];
};

template <int TILE>
DEVICE int warp_strip()
{
    return TILE == PANEL ? 0 : warp_index() / (TILE / WARP_ROWS);
}

template <int TILE>
DEVICE int warp_first_row()
{
    return warp_index() % (TILE / WARP_ROWS) * WARP_ROWS;
}

/* Calls visit(value, row in the tile, column in the warp's strip) for each of this thread's. */
template <typename real, int TILE, typename Visitor>
DEVICE void for_each_value(Accumulator<real, TILE> &tile, Visitor visit)
{
    const int row = warp_first_row<TILE>() + lane_index() / 4, column = lane_index() % 4 * 2;
#pragma unroll
    for (int f = 0; f < FRAGMENTS; f++) {
#pragma unroll
        for (int i = 0; i < FRAGMENT_VALUES; i++)
            visit(tile.value[f][i], row + i / 2 * 8, column + f * 8 + i % 2);
    }
}

/* Those with a column of the warp's strip from `begin` up to `end`. */
struct Fragments {
    int begin, end;

    __device__ bool has(int f) const
    {
        return FRAGMENT_COLUMNS * (f + 1) > begin && FRAGMENT_COLUMNS * f < end;
    }
};

/* tile -= left * right', over the buffers' first `depth` columns, in some fragments. All of them go
 * together if they can, so that their latencies overlap. */
template <typename real, int TILE>
DEVICE void subtract_product(Accumulator<real, TILE> &tile, const PanelBuffer<real, TILE> &left,
                             const PanelBuffer<real, TILE> &right, int depth, Fragments fragments)
{
    const int row = warp_first_row<TILE>() + lane_index() / 4;
    const int column = warp_strip<TILE>() * PANEL + lane_index() % 4 * 2;
    const auto step = [&](int f, int k) {
#pragma unroll
        for (int i = 0; i < FRAGMENT_VALUES; i++)
            tile.value[f][i] =
                fma(-left[k][row + i / 2 * 8], right[k][column + FRAGMENT_COLUMNS * f + i % 2],
                    tile.value[f][i]);
    };
    const int together = fragments.has(0) && fragments.has(FRAGMENTS - 1) ? depth : 0;
#pragma unroll 4
    for (int k = 0; k < together; k++) {
#pragma unroll
        for (int f = 0; f < FRAGMENTS; f++)
            step(f, k);
    }
#pragma unroll
    for (int f = 0; f < FRAGMENTS; f++) {
        const int end = fragments.has(f) ? depth : 0;
#pragma unroll 4
        for (int k = together; k < end; k++)
            step(f, k);
    }
}

#if SDS_HAS_FP64_MMA
template <int TILE>
DEVICE void subtract_product(Accumulator<double, TILE> &tile, const PanelBuffer<double, TILE> &left,
                             const PanelBuffer<double, TILE> &right, int depth, Fragments fragments)
{
    const int row = warp_first_row<TILE>() + lane_index() / 4, offset = lane_index() % 4;
    const int column = warp_strip<TILE>() * PANEL + lane_index() / 4;
    const auto step = [&](int f, int k, bool inside) {
        const double a[2] = {inside ? -left[k][row] : 0, inside ? -left[k][row + 8] : 0};
        multiply_16x8x4(tile.value[f], a, inside ? right[k][column + FRAGMENT_COLUMNS * f] : 0);
    };
    const int together = fragments.has(0) && fragments.has(FRAGMENTS - 1) ? depth / 8 * 8 : 0;
    for (int first = 0; first < together; first += 8) {
#pragma unroll
        for (int i = 0; i < 2 * FRAGMENTS; i++)
            step(i % FRAGMENTS, first + i / FRAGMENTS * 4 + offset, true);
    }
#pragma unroll
    for (int f = 0; f < FRAGMENTS; f++) {
#pragma unroll 1
        for (int first = together; first < depth && fragments.has(f); first += 4)
            step(f, first + offset, first + offset < depth);
    }
}
#endif
