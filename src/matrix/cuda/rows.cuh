/* Reductions along the rows of a matrix, and across a warp. */
#pragma once

#include "matrix/operations.h"
#include "runtime/cuda/members.cuh"
#include "runtime/cuda/schedule.cuh"

constexpr int BLOCK_THREADS = 256, BLOCK_WARPS = BLOCK_THREADS / WARP;

/* A row that would give its lanes more entries each is shared among the whole warp. */
constexpr int MOST_LANE_ENTRIES = WARP;

/* The blocks that give each of `count` items a thread, but no more than `most`. */
inline int blocks_for(int64_t count, int64_t most)
{
    const int64_t blocks = (count + BLOCK_THREADS - 1) / BLOCK_THREADS;
    return static_cast<int>(blocks < 1 ? 1 : blocks < most ? blocks : most);
}

/* The same, up to a member's share of what the device holds at once. */
inline int grid_for(const Executor *on, int64_t count, int64_t members = 1)
{
    const int resident =
        on->device->multiprocessors * (on->device->threads_per_multiprocessor / BLOCK_THREADS);
    return blocks_for(count, blocks_for_each(members, resident, on->tuning->max_blocks));
}

/* The threads that give each row its lanes. */
inline int64_t row_threads(const Executor *on, const Rows &rows)
{
    return int64_t{on->n} << rows.lane_bits;
}

/* `action` names the work, should the launch fail. */
template <typename Job>
SDSStatus launch_threads(const Executor *on, int64_t count, void (*kernel)(Job), const Job &job,
                         const char *action, int64_t members = 1)
{
    return sds_device_check(
        launch(kernel, grid_for(on, count, members), BLOCK_THREADS, 0, on->stream, job, members),
        action);
}

template <typename Real>
DEVICE void view_member(MatrixView &a)
{
    to_member<Real>(a.values, a.rows.value_count);
    a.shifts = reinterpret_cast<const Perturbation *>(reinterpret_cast<const char *>(a.shifts) +
                                                      blockIdx.y * a.shifts_step);
}

DEVICE int64_t grid_thread()
{
    return static_cast<int64_t>(blockIdx.x) * BLOCK_THREADS + threadIdx.x;
}

DEVICE int64_t grid_threads()
{
    return static_cast<int64_t>(gridDim.x) * BLOCK_THREADS;
}

/* Calls work(row, is_own) for one of `slices` slices of the n rows, each of which has 2^lane_bits
 * lanes. Warps stay whole, so a row may be past the last. Otherwise its first lane owns it. */
template <typename Work>
DEVICE void for_rows(int32_t n, int lane_bits, uint32_t slice, uint32_t slices, Work work)
{
    for (int64_t first = int64_t{slice} * BLOCK_THREADS; first >> lane_bits < n;
         first += int64_t{slices} * BLOCK_THREADS) {
        const int64_t thread = first + threadIdx.x, row = thread >> lane_bits;
        work(row, row < n && row << lane_bits == thread);
    }
}

/* Of each `lanes` lanes, and all of them get it. */
template <typename Value>
DEVICE Value lanes_largest(Value value, int lanes)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        const Value other = __shfl_xor_sync(ALL_LANES, value, distance);
        value = other > value ? other : value;
    }
    return value;
}

/* A whole warp calls this from for_rows. Where the owner `wants` its row, each lane calls
 *
 *     visit(row, first, end, step)
 *
 * for a share of the entries, and the owner gets combine(share, lanes). */
template <typename Visit, typename Combine>
DEVICE auto reduce_row(const Rows &rows, int64_t row, bool wants, Visit visit, Combine combine)
{
    const int lanes = 1 << rows.lane_bits, part = lane_index() & (lanes - 1);
    const bool is_wanted = (__ballot_sync(ALL_LANES, wants) >> (lane_index() - part) & 1) != 0;
    const int64_t first = is_wanted ? rows.start[row] : 0,
                  end = is_wanted ? rows.start[row + 1] : 0;
    const bool is_long = end - first > int64_t{MOST_LANE_ENTRIES} * lanes;
    decltype(visit(0, first, end, 1)) result = {};
    if (is_wanted && !is_long)
        result = visit(static_cast<int32_t>(row), first + part, end, lanes);
    result = combine(result, lanes);

    for (LaneMask left = __ballot_sync(ALL_LANES, wants && is_long); left != 0; left &= left - 1) {
        const int owner = __ffs(static_cast<int>(left)) - 1;
        const int32_t long_row = __shfl_sync(ALL_LANES, static_cast<int32_t>(row), owner);
        const auto joined = combine(
            visit(long_row, rows.start[long_row] + lane_index(), rows.start[long_row + 1], WARP),
            WARP);
        if (lane_index() == owner)
            result = joined;
    }
    return result;
}
