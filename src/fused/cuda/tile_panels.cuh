/* Turns a tile's rows of a panel into L, in shared memory. A thread takes one row, left-looking, a
 * few columns at a time. */
#pragma once

#include "fused/cuda/panel.cuh"
#include "fused/cuda/tile_assembly.cuh"

/* A row's columns from `first`, less the products of the earlier pivots from `oldest` on. */
template <int GROUP, typename real, int TILE>
DEVICE void subtract_earlier(real (&row)[GROUP], const PanelBuffer<real, TILE> &multipliers,
                             const TileSpace<real, TILE> &space, int block, int mine, int oldest,
                             int first)
{
#pragma unroll 1
    for (int done = 0; done < first; done += GROUP) {
#pragma unroll
        for (int j = done; j < done + GROUP; j++) {
            const real multiplier = j >= oldest ? multipliers[j][mine] : 0;
#pragma unroll
            for (int c = 0; c < GROUP; c++)
                row[c] = fma(-multiplier, space.right[j][block + first + c], row[c]);
        }
    }
}

/* Eliminates pivot first + k of a diagonal block from the rest of its group, which is in `row`. */
template <typename real, int TILE>
DEVICE void eliminate_in_group(const Factorizer<real> &self, TileSpace<real, TILE> &space,
                               real (&row)[COLUMN_GROUP], int block, int first, int k,
                               LanePivot<real> &pivot)
{
    const int lane = lane_index(), mine = block + lane, j = first + k;
    const real diagonal = __shfl_sync(ALL_LANES, row[k], j);
    if (lane > j)
        space.right[j][mine] = row[k];
    __syncwarp();
    real column[COLUMN_GROUP];
#pragma unroll
    for (int c = k + 1; c < COLUMN_GROUP; c++)
        column[c] = space.right[j][block + first + c];
    const real reciprocal = take_pivot(self, diagonal, j, pivot);
    if (lane == j) {
        space.reciprocal[j] = reciprocal;
#pragma unroll
        for (int c = k; c < COLUMN_GROUP; c++)
            row[c] = c == k;
    }
    const real multiplier = COUNTED(row[k] * reciprocal);
#pragma unroll
    for (int c = k + 1; c < COLUMN_GROUP; c++)
        row[c] = fma(-multiplier, column[c], row[c]);
    space.left[j][mine] = lane > j ? multiplier : lane == j ? pivot.value : row[k];
    __syncwarp(); /* The compiler may load `column` as one vector, with the entries before it. */
    if (lane <= j)
        space.right[j][mine] = multiplier;
}

/* One warp factors the panel's diagonal block in `left`, and fills the same rows of `right`.
 *
 * Once a lane has been the pivot it starts again from a row of the identity. The same column
 * operations then turn that into its row of inverse(L)', at no extra cost. It keeps its multipliers
 * above the diagonal of `right`. */
template <typename real, int TILE>
DEVICE void factor_diagonal_block(const Factorizer<real> &self, TileSpace<real, TILE> &space,
                                  const FactorTask &task, const Panel<real> &panel)
{
    constexpr int GROUP = COLUMN_GROUP;
    const int lane = lane_index(), block = panel.first % TILE, mine = block + lane;
    const int first_pivot = task.first_pivot + panel.first;
    LanePivot<real> pivot = prepare_pivot(self, first_pivot + lane, lane < panel.width);
    space.left[lane][mine] += pivot.value;
#pragma unroll 1
    for (int first = 0; first < panel.width; first += GROUP) {
        const bool inverts = lane < first;
        real row[GROUP];
#pragma unroll
        for (int c = 0; c < GROUP; c++)
            row[c] = inverts ? 0 : space.left[first + c][mine];
        subtract_earlier(row, inverts ? space.right : space.left, space, block, mine,
                         inverts ? lane : 0, first);
#pragma unroll
        for (int k = 0; k < GROUP; k++) {
            if (first + k == panel.width)
                break;
            eliminate_in_group(self, space, row, block, first, k, pivot);
        }
    }
    record_pivot(self, first_pivot, panel.width, pivot);
}

/* One thread turns a row of `left` below the diagonal block into L. It substitutes rather than
 * multiply by the block's inverse, which would make the factorization itself unstable. */
template <typename real, int TILE>
DEVICE void substitute_row(TileSpace<real, TILE> &space, const Panel<real> &panel, int mine,
                           bool fills_right)
{
    constexpr int GROUP = SUBSTITUTION_GROUP(TILE);
    const int block = panel.first % TILE;
#pragma unroll 1
    for (int first = 0; first < panel.width; first += GROUP) {
        real row[GROUP];
#pragma unroll
        for (int c = 0; c < GROUP; c++)
            row[c] = space.left[first + c][mine];
        subtract_earlier(row, space.left, space, block, mine, 0, first);
        real multiplier[GROUP];
#pragma unroll
        for (int j = 0; j < GROUP; j++) {
            multiplier[j] = COUNTED(row[j] * space.reciprocal[first + j]);
#pragma unroll
            for (int c = j + 1; c < GROUP; c++)
                row[c] = fma(-multiplier[j], space.right[first + j][block + first + c], row[c]);
        }
#pragma unroll
        for (int j = 0; j < GROUP; j++) {
            space.left[first + j][mine] = multiplier[j];
            if (fills_right)
                space.right[first + j][mine] = row[j];
        }
    }
}
