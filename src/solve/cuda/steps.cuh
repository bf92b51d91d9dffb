/* The steps of both sweeps, each taken by one warp on one strip or panel of a front.
 *
 * Forward, a front's vector w is the right-hand side on its pivots plus its children's updates.
 * Each panel gives y = inverse(L11) w1 and w2 -= L21 y; what is left on the border is the update.
 * Backward, each panel gives x1 = inverse(L11)' (y / D - L21' x2). */
#pragma once

#include "profile/marks.h"
#include "runtime/cuda/schedule.cuh"
#include "solve/cuda/kernel.h"
#include "solve/cuda/products.cuh"

/* A warp's shared memory. */
template <typename Row>
struct WarpShare {
    SolveFront front; /* of its chain */
    Row vector[WARP];
    Inverse<typename Row::Value> inverse;
};

/* What a thread needs for a task, which sweeps up to Row::LENGTH right-hand sides. */
template <typename Row>
struct Sweeper {
    using real = typename Row::Value;
    const SolveArguments &arguments;
    Worker worker;
    int first_column;
    Row *unknowns; /* y, then x, in elimination order; the arena follows them */
    Row *stack;
    WarpShare<Row> *warps;
    bool is_part; /* a constant: the launch takes one sweep, in place on the unknowns and without D
                   */

    __device__ bool goes(bool forward) const
    {
        return !is_part || forward == (arguments.step == STEP_READ);
    }
    __device__ Row *vector_of(int warp) const
    {
        return warps[warp].vector;
    }
    __device__ Row *vector() const
    {
        return vector_of(warp_index());
    }
    __device__ Inverse<real> &inverse() const
    {
        return warps[warp_index()].inverse;
    }
    __device__ bool has_column(int i) const
    {
        return i == 0 || first_column + i < arguments.job.count;
    }
    __device__ Row *update_at(int32_t place) const
    {
        return place < 0 ? stack + ~place : unknowns + arguments.n + place;
    }
    __device__ real scale(int32_t column) const
    {
        return arguments.job.scale ? static_cast<const real *>(arguments.job.scale)[column] : 1;
    }
    __device__ Panel<const real> panel(const SolveFront &front, int index) const
    {
        return panel_of(static_cast<const real *>(arguments.factor) + front.factor, front.pivots,
                        front.rows, index);
    }
};

/* This lane's row of the right-hand side; zero on the border. */
template <typename Row>
DEVICE Row load_b(const Sweeper<Row> &self, const SolveFront &front, int strip)
{
    const SolveJob &job = self.arguments.job;
    const int row = strip * WARP + lane_index();
    Row mine = {};
    if (row < front.pivots && self.is_part) {
        mine = self.unknowns[front.first_pivot + row];
    } else if (row < front.pivots) {
        const int32_t column = self.arguments.tables.order[front.first_pivot + row];
        const auto *b = static_cast<const typename Row::Value *>(job.b) + column;
        /* Spare columns repeat the last, so that no load hangs on a branch. */
        Row given;
#pragma unroll
        for (int i = 0; i < Row::LENGTH; i++)
            given.value[i] =
                GATHERED(b[(self.has_column(i) ? self.first_column + i : job.count - 1) * job.ldb]);
        mine.add(self.scale(column), given);
    }
    return mine;
}

/* The front's pieces from `first` on, one in each lane. */
template <typename Row>
DEVICE StripPiece load_pieces(const Sweeper<Row> &self, const SolveFront &front, int first)
{
    const int piece = first + lane_index();
    return piece < front.end_piece ? self.arguments.tables.pieces[piece] : StripPiece{0, -1, 0};
}

/* Adds the children's updates to a strip, in a fixed order. `pieces` are the front's first. */
template <typename Row>
DEVICE void add_children(const Sweeper<Row> &self, const SolveFront &front, int strip,
                         StripPiece pieces, Row &mine)
{
    constexpr int AT_ONCE = Row::LENGTH == 1 ? 3 : 2;
    for (int first = front.first_piece; first < front.end_piece; first += WARP) {
        if (first > front.first_piece)
            pieces = load_pieces(self, front, first);
        for (LaneMask left = __ballot_sync(ALL_LANES, pieces.strip == strip); left != 0;) {
            Row part[AT_ONCE];
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++, left &= left - 1) {
                const int holder = (__ffs(static_cast<int>(left)) - 1) & (WARP - 1);
                const LaneMask rows = __shfl_sync(ALL_LANES, pieces.rows, holder);
                const Row *update = self.update_at(__shfl_sync(ALL_LANES, pieces.update, holder));
                part[i] =
                    left != 0 && has_this_lane(rows) ? GATHERED(update[lanes_below(rows)]) : Row{};
            }
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++)
                mine.add(1, part[i]);
        }
    }
}

/* That of this lane's pivot. */
template <typename Row, typename real>
DEVICE Row &own_unknown(const Sweeper<Row> &self, const SolveFront &front, const Panel<real> &panel)
{
    return self.unknowns[front.first_pivot + panel.first + lane_index()];
}

/* On the panel's own strip: turns w1 into y, stores it, and leaves it in the warp's vector. */
template <typename Row, typename real>
DEVICE void solve_forward(const Sweeper<Row> &self, const SolveFront &front,
                          const Panel<real> &panel, Row &mine)
{
    self.inverse().template apply<false>(panel.width, self.vector(), mine);
    share(self.vector(), mine, panel.width);
    if (lane_index() < panel.width)
        own_unknown(self, front, panel) = mine;
}

template <typename Row>
DEVICE void store_update(const Sweeper<Row> &self, const SolveFront &front, int strip,
                         const Row &mine)
{
    const int row = strip * WARP + lane_index();
    if (row >= front.pivots && row < front.rows)
        self.update_at(front.update)[row - front.pivots] = mine;
}

/* Which unknown a row of the border is; -1 past its end. */
template <typename Row>
DEVICE int32_t border_unknown(const Sweeper<Row> &self, const SolveFront &front, int row)
{
    return row < front.rows - front.pivots
               ? GATHERED(self.arguments.tables.border[front.border + row])
               : -1;
}

/* Puts an unknown, or zero for -1, in this lane's row of the warp's vector. */
template <typename Row>
DEVICE void fetch_unknown(const Sweeper<Row> &self, int32_t unknown)
{
    self.vector()[lane_index()] = unknown >= 0 ? self.unknowns[unknown] : Row{};
}

/* This lane's pivot, or the panel's last. */
template <typename real>
DEVICE int pivot_index(const SolveFront &front, const Panel<real> &panel)
{
    return front.first_pivot + panel.first + min(lane_index(), panel.width - 1);
}

/* Its entry of D. */
template <typename Row>
DEVICE typename Row::Value load_pivot(const Sweeper<Row> &self, int pivot)
{
    return self.is_part
               ? 1
               : static_cast<const typename Row::Value *>(self.arguments.job.pivots)[pivot];
}

/* Starts the sums from -y / D. */
template <typename Row, typename real>
DEVICE void start_sums(const Sweeper<Row> &self, const SolveFront &front,
                       const Panel<const real> &panel, real reciprocal, ColumnSums<Row> &sums)
{
    Row first = {};
    first.add(-reciprocal, lane_index() < panel.width ? own_unknown(self, front, panel) : Row{});
    sums.add_to_columns(first);
}

/* Given L21' x2 - y / D in `sums`, stores x1 and returns this lane's row of it. */
template <typename Row, typename real>
DEVICE Row solve_backward(const Sweeper<Row> &self, const SolveFront &front,
                          const Panel<const real> &panel, ColumnSums<Row> &sums)
{
    Row mine = {};
    mine.add(-1, sums.finish());
    self.inverse().template apply<true>(panel.width, self.vector(), mine);
    if (lane_index() < panel.width)
        own_unknown(self, front, panel) = mine;
    return mine;
}

/* No later task reads these rows of x, even if x is b, so this may follow a signal. */
template <typename Row>
DEVICE void store_x(const Sweeper<Row> &self, int32_t column, typename Row::Value scale,
                    const Row &mine)
{
    const SolveJob &job = self.arguments.job;
    auto *x = static_cast<typename Row::Value *>(job.x) + column;
#pragma unroll
    for (int i = 0; i < Row::LENGTH; i++)
        if (self.has_column(i) && !self.is_part)
            x[(self.first_column + i) * job.ldx] = GATHERED(scale * mine.value[i]);
}
