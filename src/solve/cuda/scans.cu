/* CUDA's ScanOperations: one launch runs scans until none is due.
 *
 * A scan has a task for each slice of the rows. The task that finishes last adds up the slices'
 * sums, in order, and advances the state. The next scan's tasks wait for that. */
#include "solve/cuda/row_scans.cuh"

namespace
{

/* Both count on through the launch. */
enum { FINISHED_SLICES, ADVANCES, COUNTER_COUNT };

template <typename Job, typename State>
struct Scans {
    Job job;
    State *state;
    State start; /* unless nothing is due in it */
    int32_t n, slices;
};

template <typename State>
struct ScanSpace {
    State state;
    Sums of_warps[BLOCK_WARPS];
    uint32_t slot;
};

/* Thread 0 gets the block's total. */
DEVICE Sums block_sums(Sums own, Sums *of_warps)
{
    own.largest = lanes_largest(own.largest, WARP);
    for (double &sum : own.of)
        sum = warp_sum(sum);
    if (lane_index() == 0)
        of_warps[warp_index()] = own;
    __syncthreads();
    for (int warp = 1; threadIdx.x == 0 && warp < BLOCK_WARPS; warp++)
        add_sums(&own, &of_warps[warp]);
    return own;
}

/* Thread 0 calls this. Nothing is due after a stall. */
template <typename Job, typename State>
DEVICE void await_state(const Scans<Job, State> &scans, const Worker &worker, uint32_t ticket,
                        State &state)
{
    const uint32_t scan = ticket / scans.slices;
    if (scan > 0 && !(ticket & STALLED))
        await(worker, ADVANCES, scan);
    if (scan > 0 && (load_relaxed(&worker.header->ticket) & STALLED)) {
        state.due = DUE_NOTHING;
        return;
    }
    state = scan == 0 && scans.start.due != DUE_NOTHING ? scans.start : *scans.state;
    if (scan == 0 && state.due == DUE_SWEEPS)
        state.due = after_sweeps(scans.job);
}

template <typename Real, typename Job, typename State>
DEVICE void run_slice(const Scans<Job, State> &scans, const Worker &worker, uint32_t ticket,
                      ScanSpace<State> &space)
{
    const uint32_t slices = scans.slices, slice = ticket % slices;
    Sums *partials = scans.job.scratch.partials;
    Sums sums = {};
    for_rows(scans.n, reduces_rows(space.state.due) ? scans.job.a.rows.lane_bits : 0, slice, slices,
             [&](int64_t row, bool is_own) {
                 scan_row<Real>(scans.job, space.state, row, is_own, sums);
             });
    const bool reduces = has_sums(space.state.due);
    if (reduces)
        sums = block_sums(sums, space.of_warps);
    else
        __syncthreads();
    if (threadIdx.x == 0) {
        if (reduces)
            partials[slice] = sums;
        space.slot = fetch_add_acquire_release(worker.counters + FINISHED_SLICES, 1);
    }
    __syncthreads();
    if (space.slot % slices != slices - 1)
        return;
    if (reduces)
        sums = block_sums(threadIdx.x < slices ? partials[threadIdx.x] : Sums{}, space.of_warps);
    if (threadIdx.x == 0) {
        advance(scans.job, space.state, sums);
        *scans.state = space.state;
        signal(worker, ADVANCES);
    }
}

/* The grid has no more blocks than a scan has tasks, so each block meets the end. */
template <typename Real, typename Job, typename State>
__global__ void __launch_bounds__(BLOCK_THREADS, 2) scans_kernel(const Scans<Job, State> scans)
{
    static_assert(PARTIAL_COUNT <= BLOCK_THREADS);
    ScanSpace<State> &space = shared_memory<ScanSpace<State>>();
    const Worker worker = join_schedule(scans.job.scratch.schedule);
    const auto fetch = [&](uint32_t ticket) { await_state(scans, worker, ticket, space.state); };
    for (;;) {
        const uint32_t ticket = draw_ticket(worker, space.slot, fetch);
        if (space.state.due <= DUE_SWEEPS)
            break;
        run_slice<Real>(scans, worker, ticket, space);
    }
    if (leave_schedule(worker, space.slot) == Exit::LAST_AFTER_STALL && threadIdx.x == 0)
        give_up(scans.job);
}

/* The slices depend on the pattern alone, because they decide the order of the sums. */
template <typename Real, typename Job, typename State>
SDSStatus launch_scans(const Executor *on, const Job &job, State *state, const State *start,
                       const char *action)
{
    const int slices = blocks_for(row_threads(on, job.a.rows), PARTIAL_COUNT);
    const Scans<Job, State> scans = {job, state, start ? *start : State{}, on->n, slices};
    return sds_device_check(launch(scans_kernel<Real, Job, State>,
                                   grid_for(on, int64_t{slices} * BLOCK_THREADS), BLOCK_THREADS,
                                   sizeof(ScanSpace<State>), on->stream, scans),
                            action);
}

template <typename Real>
SDSStatus run_wear(const Executor *on, const WearJob *job, const Wear *start)
{
    return launch_scans<Real>(on, *job, job->wear, start, "test the inertia");
}

template <typename Real>
SDSStatus run_search(const Executor *on, const SearchJob *job, const Search *start)
{
    return launch_scans<Real>(on, *job, job->search, start, "refine the solution");
}

void reserve(const Executor *on, Pool *pool, ScanScratch *scratch)
{
    scratch->partials = POOL_ARRAY(pool, Sums, PARTIAL_COUNT);
    scratch->schedule = sds_schedule_create(pool, COUNTER_COUNT, on->tuning, on->stream);
}

} // namespace

const ScanOperations sds_cuda_scans_float64 = {reserve, run_wear<double>, run_search<double>};
const ScanOperations sds_cuda_scans_float32 = {reserve, run_wear<float>, run_search<float>};
