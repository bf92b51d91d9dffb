/* The steps before and after the libraries' work on a wide front. A block takes a tile. */
#include "fused/cuda/panel.cuh"
#include "fused/cuda/tile_assembly.cuh"
#include "fused/cuda/wide/kernel.h"

namespace
{

template <typename real>
DEVICE real &dense_at(const WideArguments &arguments, const FactorTask &task, int row, int column)
{
    return static_cast<real *>(arguments.dense)[static_cast<int64_t>(column) * task.rows + row];
}

/* Calls visit(value, row, column) for this thread's part of the front's lower triangle. */
template <typename real, int TILE, typename Visitor>
DEVICE void for_each_lower(const FactorTask &task, Accumulator<real, TILE> &tile, Visitor visit)
{
    for_each_value(tile, [&](real &value, int i, int j) {
        const int row = task.row * TILE + i,
                  column = task.column * TILE + warp_strip<TILE>() * PANEL + j;
        if (column <= row && row < task.rows)
            visit(value, row, column);
    });
}

DEVICE FactorTask block_task(const WideArguments &arguments)
{
    FactorTask task = arguments.factor.tables.tasks[arguments.first_task + blockIdx.x];
    task.arrivals = NO_COUNTER; /* The stream has put the children first. */
    return task;
}

template <typename real, int TILE>
__global__ void assemble(const WideArguments arguments)
{
    const Factorizer<real> self =
        start_factorizer<real>(arguments.factor, {}, &arguments.factor.tally->negative);
    if (self.pivot_epsilon() > 0)
        return;
    TileSpace<real, TILE> &space = shared_memory<TileSpace<real, TILE>>();
    const ScheduleTrace &trace = arguments.factor.schedule.trace;
    if (is_on(trace) && blockIdx.x == 0 && thread_index() == 0) {
        close_record(trace, Owner::BLOCK);
        open_record(trace, Owner::BLOCK, arguments.first_task, LIBRARY_FRONT);
    }
    const FactorTask task = block_task(arguments);
    Accumulator<real, TILE> tile;
    load_entries(self, space, task, tile);
    add_children(self, space, task, tile);
    for_each_lower(task, tile, [&](real &value, int row, int column) {
        const bool shifted = row == column && row < task.pivots;
        dense_at<real>(arguments, task, row, column) =
            value + prepare_pivot(self, task.first_pivot + row, shifted).value;
    });
}

/* One warp records a panel's pivots, and stores inverse(L11)' above its diagonal. Lane i works out
 * row i of that in `inverse`, from X L11' = I. */
template <int TILE, typename real>
DEVICE void finish_panel(const Factorizer<real> &self, const WideArguments &arguments,
                         const FactorTask &task, const Panel<real> &panel,
                         PanelBuffer<real, TILE> &inverse)
{
    const int lane = lane_index(), mine = panel.first + lane;
    if (lane >= panel.width)
        return;
    inverse[lane][lane] = 1;
    for (int c = lane + 1; c < panel.width; c++) {
        real sum = 0;
        for (int j = lane; j < c; j++)
            sum -= inverse[j][lane] * panel.at(panel.first + c, j);
        inverse[c][lane] = panel.at(mine, c) = sum;
    }
    const bool failed = mine + 1 == *arguments.library_info;
    record_pivot(self, task.first_pivot + panel.first, panel.width,
                 LanePivot<real>{failed ? 0 : panel.at(mine, lane), 0, 0});
}

/* The libraries leave C with A = C C'. Then D = diag(C)^2, and L is C over its diagonal. */
template <typename real, int TILE>
__global__ void store(const WideArguments arguments)
{
    const Factorizer<real> self =
        start_factorizer<real>(arguments.factor, {}, &arguments.factor.tally->negative);
    if (self.pivot_epsilon() > 0)
        return;
    const FactorTask task = block_task(arguments);
    const auto panel_at = [&](int column) {
        return panel_of(self.factor() + task.factor, task.pivots, task.rows, column / PANEL);
    };
    Accumulator<real, TILE> tile = {};
    for_each_lower(task, tile, [&](real &value, int row, int column) {
        value = dense_at<real>(arguments, task, row, column);
        if (column >= task.pivots)
            return;
        const real root = dense_at<real>(arguments, task, column, column);
        panel_at(column).at(row, column % PANEL) = row == column ? root * root : value / root;
    });
    store_update(self, task, tile);
    __syncthreads();

    TileSpace<real, TILE> &space = shared_memory<TileSpace<real, TILE>>();
    const int first = task.column * TILE + warp_index() * PANEL;
    if (task.row == task.column && warp_index() < TILE / PANEL && first < task.pivots)
        finish_panel<TILE>(self, arguments, task, panel_at(first),
                           warp_index() == 0 ? space.left : space.right);
}

/* Sets the ticket at which the kernel's second launch starts. */
template <typename real>
__global__ void resume(const WideArguments arguments)
{
    const FactorArguments &factor = arguments.factor;
    const bool replaces =
        start_factorizer<real>(factor, {}, &arguments.factor.tally->negative).pivot_epsilon() > 0;
    if (thread_index() != 0)
        return;
    factor.schedule.header->ticket = replaces ? arguments.first_task : factor.tables.task_count;
    if (is_on(factor.schedule.trace))
        close_record(factor.schedule.trace, Owner::BLOCK);
}

template <typename real, int TILE>
cudaError_t launch_step(WideStep step, int32_t blocks, const WideArguments &arguments)
{
    const auto kernel = step == WIDE_ASSEMBLE ? assemble<real, TILE>
                        : step == WIDE_STORE  ? store<real, TILE>
                                              : resume<real>;
    return launch(kernel, blocks, TILE_THREADS(TILE), sizeof(TileSpace<real, TILE>),
                  arguments.factor.job.stream, arguments);
}

template <typename real>
cudaError_t launch_step(WideStep step, int32_t blocks, const WideArguments &arguments)
{
    return arguments.factor.tables.tile == SMALL_TILE
               ? launch_step<real, SMALL_TILE>(step, blocks, arguments)
               : launch_step<real, LARGE_TILE>(step, blocks, arguments);
}

} // namespace

SDSStatus sds_wide_launch(WideStep step, SDSType type, int32_t blocks,
                          const WideArguments *arguments)
{
    return sds_device_check(type == SDS_FLOAT32 ? launch_step<float>(step, blocks, *arguments)
                                                : launch_step<double>(step, blocks, *arguments),
                            "launch a step of a wide front");
}
