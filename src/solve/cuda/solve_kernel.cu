/* Both sweeps, D, the scaling and the permutations in one launch. The first half of the tickets
 * are the plan's tasks going forward; the second half are the same tasks in reverse. */
#include "solve/cuda/block_sweeps.cuh"
#include "solve/cuda/warp_sweeps.cuh"

namespace
{

constexpr int SOLVE_MAX_THREADS = SOLVE_MAX_WARPS * WARP;

/* Only the shares of the warps that a block has are allocated. */
template <typename Row>
struct SolveSpace {
    SolveTask task;
    uint32_t ticket, next_chain;
    WarpShare<Row> warps[SOLVE_MAX_WARPS];
};

static_assert(sizeof(SolveSpace<Row<double, TASK_COLUMNS>>) <= MAX_SHARED_BYTES);

template <typename real>
DEVICE void fill_with_nan(const SolveArguments &arguments, int64_t first, int64_t step)
{
    for (int64_t column = 0; column < arguments.job.count; column++)
        for (int64_t row = first; row < arguments.n; row += step)
            static_cast<real *>(arguments.job.x)[row + column * arguments.job.ldx] = NAN;
}

template <typename Row>
DEVICE void run_task(const Sweeper<Row> &self, uint32_t &next_chain, const SolveTask &task,
                     bool forward)
{
    if (task.front.rows == 0)
        share_bundle(self.worker, next_chain, task.end_chain - task.first_chain, [&](int i) {
            sweep_chain(self, forward ? task.first_chain + i : task.end_chain - 1 - i, forward);
        });
    else if (forward)
        forward_block(self, task);
    else
        backward_block(self, task);
}

template <typename Row>
__global__ void __launch_bounds__(SOLVE_MAX_THREADS, 2) solve(const SolveArguments arguments)
{
    using real = typename Row::Value;
    const int64_t block = blockIdx.x;
    if (arguments.job.wanted && *arguments.job.wanted == 0)
        return;
    if (arguments.job.record->outcome.info != 0) {
        fill_with_nan<real>(arguments, block * blockDim.x + threadIdx.x,
                            static_cast<int64_t>(gridDim.x) * blockDim.x);
        return;
    }
    SolveSpace<Row> &space = shared_memory<SolveSpace<Row>>();
    Worker worker = join_schedule(arguments.schedule);
    if (Row::LENGTH > 1) /* It is never traced, and has no registers to spare. */
        worker.trace = {};
    const uint32_t copies = Row::LENGTH == 1 ? 1 : plan_copies(arguments.job.count);
    Row *unknowns = static_cast<Row *>(arguments.workspace);
    Row *stack = unknowns + copies * (arguments.n + arguments.arena_size) +
                 (block * warp_count() + warp_index()) * arguments.stack_size;

    const uint32_t task_count = arguments.tables.task_count;
    const auto fetch = [&](uint32_t ticket) {
        const uint32_t step = ticket / copies;
        if (step < 2 * task_count)
            space.task = arguments.tables.tasks[min(step, 2 * task_count - 1 - step)];
    };
    for (uint32_t ticket;
         (ticket = draw_ticket(worker, space.ticket, fetch)) < 2 * task_count * copies;) {
        const uint32_t step = ticket / copies;
        const int copy = static_cast<int>(ticket - step * copies);
        const Sweeper<Row> self = {
            arguments,
            with_counters_from(worker, ptrdiff_t{copy} * arguments.counter_count),
            copy * Row::LENGTH,
            unknowns + copy * (arguments.n + arguments.arena_size),
            stack,
            space.warps};
        run_task(self, space.next_chain, space.task, step < task_count);
    }
    if (leave_schedule(worker, space.ticket) == Exit::LAST_AFTER_STALL) {
        fill_with_nan<real>(arguments, threadIdx.x, blockDim.x);
        if (threadIdx.x == 0)
            arguments.job.record->solve_stalled = 1;
    }
}

struct Kernel {
    void (*function)(SolveArguments);
    size_t shared_bytes;
};

template <typename Row>
Kernel kernel_for(int32_t threads)
{
    return {solve<Row>, offsetof(SolveSpace<Row>, warps) + threads / WARP * sizeof(WarpShare<Row>)};
}

template <typename real>
Kernel kernel_for(int64_t count, int32_t threads)
{
    return count == 1 ? kernel_for<Row<real, 1>>(threads)
                      : kernel_for<Row<real, TASK_COLUMNS>>(threads);
}

Kernel kernel_for(SDSType type, int64_t count, int32_t threads)
{
    return type == SDS_FLOAT32 ? kernel_for<float>(count, threads)
                               : kernel_for<double>(count, threads);
}

} // namespace

SDSStatus sds_cuda_solve_occupancy(SDSType type, int64_t count, int32_t threads,
                                   int32_t *blocks_per_multiprocessor)
{
    const Kernel kernel = kernel_for(type, count, threads);
    return sds_device_check(
        resident_blocks(kernel.function, threads, kernel.shared_bytes, blocks_per_multiprocessor),
        "load the solve kernel");
}

SDSStatus sds_cuda_solve_launch(SDSType type, int32_t blocks, int32_t threads,
                                const SolveArguments *arguments)
{
    const Kernel kernel = kernel_for(type, arguments->job.count, threads);
    return sds_device_check(launch(kernel.function, blocks, threads, kernel.shared_bytes,
                                   arguments->job.stream, *arguments),
                            "launch the solve");
}
