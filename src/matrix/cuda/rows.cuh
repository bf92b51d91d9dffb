/* Reductions along the rows of a matrix, and across a warp. */
#pragma once

#include "matrix/operations.h"
#include "runtime/cuda/schedule.cuh"

constexpr int BLOCK_THREADS = 256, BLOCK_WARPS = BLOCK_THREADS / WARP;

/* A longer row is shared among the lanes of a warp. */
constexpr int LONGEST_LANE_ROW = 2 * WARP;

/* The blocks that give each of `count` items a thread, but no more than `most`. */
inline int blocks_for(int64_t count, int64_t most)
{
    const int64_t blocks = (count + BLOCK_THREADS - 1) / BLOCK_THREADS;
    return static_cast<int>(blocks < 1 ? 1 : blocks < most ? blocks : most);
}

/* The same, up to what the device holds at once. */
inline int grid_for(const Executor *on, int64_t count)
{
    const int resident =
        on->device->multiprocessors * (on->device->threads_per_multiprocessor / BLOCK_THREADS);
    return blocks_for(count, resident < on->tuning->max_blocks ? resident : on->tuning->max_blocks);
}

/* `action` names the work, should the launch fail. */
template <typename Job>
SDSStatus launch_on_rows(const Executor *on, void (*kernel)(Job), const Job &job,
                         const char *action)
{
    return sds_device_check(launch(kernel, grid_for(on, on->n), BLOCK_THREADS, 0, on->stream, job),
                            action);
}

DEVICE int64_t grid_thread()
{
    return static_cast<int64_t>(blockIdx.x) * BLOCK_THREADS + threadIdx.x;
}

DEVICE int64_t grid_threads()
{
    return static_cast<int64_t>(gridDim.x) * BLOCK_THREADS;
}

/* Every lane gets it. */
template <typename Value>
DEVICE Value warp_largest(Value value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        const Value other = __shfl_xor_sync(ALL_LANES, value, distance);
        value = other > value ? other : value;
    }
    return value;
}

/* A whole warp calls this with consecutive rows. Each lane that `wants` its row gets
 *
 *     visit(row, first, end, step)
 *
 * for the row's entries. For a long row all lanes visit a share, and `combine` joins those. */
template <typename Visit, typename Combine>
DEVICE auto reduce_row(const Rows &rows, int64_t row, bool wants, Visit visit, Combine combine)
{
    const int64_t first = wants ? rows.start[row] : 0, end = wants ? rows.start[row + 1] : 0;
    const bool is_long = end - first > LONGEST_LANE_ROW;
    decltype(visit(0, first, end, 1)) result = {};
    if (wants && !is_long)
        result = visit(static_cast<int32_t>(row), first, end, 1);

    for (LaneMask left = __ballot_sync(ALL_LANES, is_long); left != 0; left &= left - 1) {
        const int owner = __ffs(static_cast<int>(left)) - 1;
        const auto long_row = static_cast<int32_t>(row - lane_index() + owner);
        const auto joined = combine(
            visit(long_row, rows.start[long_row] + lane_index(), rows.start[long_row + 1], WARP));
        if (lane_index() == owner)
            result = joined;
    }
    return result;
}
