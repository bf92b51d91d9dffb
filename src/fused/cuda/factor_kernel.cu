/* The whole factorization in one launch. */
#include "fused/cuda/record.cuh"
#include "fused/cuda/tiles.cuh"
#include "fused/cuda/warp_fronts.cuh"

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

template <typename real, int TILE>
__global__ void __launch_bounds__(TILE_THREADS(TILE), RESIDENT_THREADS / TILE_THREADS(TILE))
    factorize(const FactorArguments arguments)
{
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
constexpr Kernel KERNEL = {factorize<real, TILE>, TILE_THREADS(TILE),
                           sizeof(FactorSpace<real, TILE>)};

Kernel kernel_for(SDSType type, int32_t tile)
{
    if (type == SDS_FLOAT32)
        return tile == SMALL_TILE ? KERNEL<float, SMALL_TILE> : KERNEL<float, LARGE_TILE>;
    return tile == SMALL_TILE ? KERNEL<double, SMALL_TILE> : KERNEL<double, LARGE_TILE>;
}

} // namespace

SDSStatus sds_cuda_factor_occupancy(SDSType type, int32_t tile, int32_t *blocks_per_multiprocessor)
{
    const Kernel kernel = kernel_for(type, tile);
    return sds_device_check(resident_blocks(kernel.function, kernel.threads, kernel.shared_bytes,
                                            blocks_per_multiprocessor),
                            "load the factorization kernel");
}

SDSStatus sds_cuda_factor_launch(SDSType type, int32_t blocks, const FactorArguments *arguments)
{
    const Kernel kernel = kernel_for(type, arguments->tables.tile);
    return sds_device_check(launch(kernel.function, blocks, kernel.threads, kernel.shared_bytes,
                                   arguments->job.stream, *arguments),
                            "launch the factorization");
}
