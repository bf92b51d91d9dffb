/* The whole factorization in one launch. */
#include "fused/cuda/record.cuh"
#include "fused/cuda/tiles.cuh"
#include "fused/cuda/warp_fronts.cuh"
#include "runtime/cuda/members.cuh"

namespace
{

template <typename real, int TILE>
struct FactorSpace {
    union {
        WarpSpace<real> warps[TILE_THREADS(TILE) / WARP];
        TileSpace<real, TILE> tile;
    };
    FactorTask task;
    uint32_t ticket, next_chain, negative;
};
static_assert(sizeof(FactorSpace<double, LARGE_TILE>) <= MAX_SHARED_BYTES);

/* On each multiprocessor, which leaves a thread 128 registers. */
constexpr int RESIDENT_THREADS = 512;

template <typename real>
DEVICE FactorArguments of_member(FactorArguments arguments)
{
    FactorJob &job = arguments.job;
    to_member<real>(job.values, job.value_count);
    to_member_if_any<real>(job.scale, arguments.n);
    to_member<int8_t>(job.sign, job.sign_step);
    to_member<Perturbation>(job.perturbation);
    to_member<real>(job.pivots, arguments.n);
    to_member<FactorRecord>(job.record);
    to_member(arguments.schedule);
    to_member<real>(arguments.factor, arguments.factor_size);
    to_member<real>(arguments.arena, arguments.arena_size);
    to_member<uint8_t>(arguments.replaced, arguments.n);
    to_member<PivotTally>(arguments.tally);
    arguments.schedule.trace = {};
    return arguments;
}

/* One matrix has a kernel of its own, which spends no registers on addresses. */
template <typename real, int TILE, bool IS_BATCH>
__global__ void __launch_bounds__(TILE_THREADS(TILE), RESIDENT_THREADS / TILE_THREADS(TILE))
    factorize(const FactorArguments given)
{
    if (IS_BATCH && !is_wanted(given.job.members))
        return;
    const FactorArguments arguments = IS_BATCH ? of_member<real>(given) : given;
    FactorSpace<real, TILE> &space = shared_memory<FactorSpace<real, TILE>>();
    const Factorizer<real> self =
        start_factorizer<real>(arguments, join_schedule(arguments.schedule), &space.negative);
    if (thread_index() == 0)
        space.negative = 0;
    const FactorTables &tables = arguments.tables;
    const uint32_t task_count = tables.task_count;
    const auto fetch = [&](uint32_t ticket) {
        if (ticket < task_count)
            space.task = tables.tasks[ticket];
    };
    const FactorTask &task = space.task;
    while (draw_ticket(self.worker, space.ticket, fetch) < task_count) {
        if (task.rows > 0)
            factor_tile(self, space.tile, task);
        else
            share_bundle(self.worker, space.next_chain, task.end - task.first, [&](int chain) {
                factor_chain(self, space.warps[warp_index()], task.first + chain);
            });
    }
    if (thread_index() == 0 && space.negative > 0)
        atomicAdd(&arguments.tally->negative, space.negative);
    const Exit exit = leave_schedule(self.worker, space.ticket);
    if (exit == Exit::LAST_AFTER_STALL && thread_index() == 0)
        arguments.tally->stalled = 1;
    if (exit != Exit::NOT_LAST && arguments.job.record)
        write_record(self);
}

struct Kernel {
    void (*function)(FactorArguments);
    int threads;
    size_t shared_bytes;
};

template <typename real, int TILE>
Kernel kernel_for(int64_t members)
{
    return {members > 1 ? factorize<real, TILE, true> : factorize<real, TILE, false>,
            TILE_THREADS(TILE), sizeof(FactorSpace<real, TILE>)};
}

template <typename real>
Kernel kernel_for(int32_t tile, int64_t members)
{
    return tile == SMALL_TILE ? kernel_for<real, SMALL_TILE>(members)
                              : kernel_for<real, LARGE_TILE>(members);
}

Kernel kernel_for(SDSType type, int32_t tile, int64_t members)
{
    return type == SDS_FLOAT32 ? kernel_for<float>(tile, members)
                               : kernel_for<double>(tile, members);
}

} // namespace

SDSStatus sds_cuda_factor_occupancy(SDSType type, int32_t tile, int32_t members,
                                    int32_t *blocks_per_multiprocessor)
{
    const Kernel kernel = kernel_for(type, tile, members);
    return sds_device_check(resident_blocks(kernel.function, kernel.threads, kernel.shared_bytes,
                                            blocks_per_multiprocessor),
                            "load the factorization kernel");
}

SDSStatus sds_cuda_factor_launch(SDSType type, int32_t blocks, const FactorArguments *arguments)
{
    const int64_t members = arguments->job.members.count;
    const Kernel kernel = kernel_for(type, arguments->tables.tile, members);
    return sds_device_check(launch(kernel.function, blocks, kernel.threads, kernel.shared_bytes,
                                   arguments->job.stream, *arguments, members),
                            "launch the factorization");
}
