/* Both sweeps, D, the scaling and the permutations in one launch. The first half of the tickets
 * are the plan's tasks going forward; the second half are the same tasks in reverse.
 *
 * A launch for a part takes one sweep. Going backward, its forward tasks only give their signals.
 */
#include "solve/cuda/block_sweeps.cuh"
#include "solve/cuda/members.cuh"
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
    else if (forward && !self.goes(true))
        signal_forward(self, task, task.block * block_rows() < task.front.pivots);
    else if (self.is_part && task.front.first_pivot >= self.arguments.eliminated)
        collect_block(self, task, forward);
    else if (forward)
        forward_block(self, task);
    else
        backward_block(self, task);
}

/* One matrix has kernels of its own, which spend no registers on addresses. */
enum class Kind { SINGLE, BATCH, PART };

template <typename Row, Kind KIND>
__global__ void __launch_bounds__(SOLVE_MAX_THREADS, 2) solve(const SolveArguments given)
{
    using real = typename Row::Value;
    constexpr bool IS_PART = KIND == Kind::PART;
    const int64_t block = blockIdx.x;
    if (!is_wanted(given.job.members))
        return;
    const SolveArguments arguments = KIND == Kind::SINGLE ? given : of_member<real>(given);
    if (arguments.job.record->outcome.info != 0) {
        if (!IS_PART)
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
    const uint32_t steps = IS_PART && arguments.step == STEP_READ ? task_count : 2 * task_count;
    const auto fetch = [&](uint32_t ticket) {
        const uint32_t step = ticket / copies;
        if (step < steps)
            space.task = arguments.tables.tasks[min(step, 2 * task_count - 1 - step)];
    };
    for (uint32_t ticket; (ticket = draw_ticket(worker, space.ticket, fetch)) < steps * copies;) {
        const uint32_t step = ticket / copies;
        const int copy = static_cast<int>(ticket - step * copies);
        const Sweeper<Row> self = {
            arguments,
            with_counters_from(worker, ptrdiff_t{copy} * arguments.counter_count),
            copy * Row::LENGTH,
            unknowns + copy * (arguments.n + arguments.arena_size),
            stack,
            space.warps,
            IS_PART};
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

template <typename Row, Kind KIND>
Kernel kernel_for(int32_t threads)
{
    return {solve<Row, KIND>,
            offsetof(SolveSpace<Row>, warps) + threads / WARP * sizeof(WarpShare<Row>)};
}

template <typename Row>
Kernel kernel_for(Kind kind, int32_t threads)
{
    return kind == Kind::BATCH ? kernel_for<Row, Kind::BATCH>(threads)
                               : kernel_for<Row, Kind::SINGLE>(threads);
}

template <typename real>
Kernel kernel_for(Kind kind, int64_t count, int32_t threads)
{
    using Several = Row<real, TASK_COLUMNS>;
    return kind == Kind::PART ? kernel_for<Several, Kind::PART>(threads)
           : count == 1       ? kernel_for<Row<real, 1>>(kind, threads)
                              : kernel_for<Several>(kind, threads);
}

Kernel kernel_for(SDSType type, bool is_part, int64_t count, int64_t members, int32_t threads)
{
    const Kind kind = is_part ? Kind::PART : members > 1 ? Kind::BATCH : Kind::SINGLE;
    return type == SDS_FLOAT32 ? kernel_for<float>(kind, count, threads)
                               : kernel_for<double>(kind, count, threads);
}

} // namespace

SDSStatus sds_cuda_solve_occupancy(SDSType type, int64_t count, int32_t members, int32_t threads,
                                   int32_t *blocks_per_multiprocessor)
{
    const Kernel kernel = kernel_for(type, false, count, members, threads);
    return sds_device_check(
        resident_blocks(kernel.function, threads, kernel.shared_bytes, blocks_per_multiprocessor),
        "load the solve kernel");
}

SDSStatus sds_cuda_solve_launch(SDSType type, int32_t blocks, int32_t threads,
                                const SolveArguments *arguments)
{
    const int64_t members = arguments->job.members.count;
    const Kernel kernel =
        kernel_for(type, goes_in_parts(arguments), arguments->job.count, members, threads);
    return sds_device_check(launch(kernel.function, blocks, threads, kernel.shared_bytes,
                                   arguments->job.stream, *arguments, members),
                            "launch the solve");
}
