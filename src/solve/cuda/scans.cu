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
    State start; /* unless nothing is due in it */
    int32_t n, slices;
};

template <typename Job, typename State>
struct ScanSpace {
    Scans<Job, State> of_member;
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
    state = scan == 0 && scans.start.due != DUE_NOTHING ? scans.start : *state_of(scans.job);
    if (scan == 0 && state.due == DUE_SWEEPS)
        state.due = after_sweeps(scans.job);
}

template <typename Real, typename Job, typename State>
DEVICE void run_slice(const Scans<Job, State> &scans, const Worker &worker, uint32_t ticket,
                      ScanSpace<Job, State> &space)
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
        *state_of(scans.job) = space.state;
        signal(worker, ADVANCES);
    }
}

/* A member's arrays are too many for registers. All threads call this. */
template <typename Real, typename Job, typename State>
DEVICE const Scans<Job, State> &of_member(const Scans<Job, State> &first, Scans<Job, State> &own)
{
    if (threadIdx.x == 0) {
        own = first;
        view_member<Real>(own.job.a);
        to_member<Sums>(own.job.scratch.partials, own.slices);
        to_member(own.job.scratch.schedule);
        to_member<uint32_t>(own.job.wanted);
        to_member<FactorRecord>(own.job.record);
        to_member<Real>(own.job, own.n);
    }
    __syncthreads();
    return own;
}

/* The grid has no more blocks than a scan has tasks, so each block meets the end. */
template <typename Real, typename Job, typename State, bool IS_BATCH>
__global__ void __launch_bounds__(BLOCK_THREADS, 2) scans_kernel(const Scans<Job, State> given)
{
    static_assert(PARTIAL_COUNT <= BLOCK_THREADS);
    if (IS_BATCH && !is_wanted(given.job.a.members))
        return;
    ScanSpace<Job, State> &space = shared_memory<ScanSpace<Job, State>>();
    const Scans<Job, State> &scans = IS_BATCH ? of_member<Real>(given, space.of_member) : given;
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
SDSStatus launch_scans(const Executor *on, const Job &job, const State *start, const char *action)
{
    const int slices = blocks_for(row_threads(on, job.a.rows), PARTIAL_COUNT);
    const Scans<Job, State> scans = {job, start ? *start : State{}, on->n, slices};
    const int64_t members = job.a.members.count;
    return sds_device_check(launch(members > 1 ? scans_kernel<Real, Job, State, true>
                                               : scans_kernel<Real, Job, State, false>,
                                   grid_for(on, int64_t{slices} * BLOCK_THREADS, members),
                                   BLOCK_THREADS, sizeof(ScanSpace<Job, State>), on->stream, scans,
                                   members),
                            action);
}

template <typename Real>
SDSStatus run_wear(const Executor *on, const WearJob *job, const Wear *start)
{
    return launch_scans<Real>(on, *job, start, "test the inertia");
}

template <typename Real>
SDSStatus run_search(const Executor *on, const SearchJob *job, const Search *start)
{
    return launch_scans<Real>(on, *job, start, "refine the solution");
}

void reserve(const Executor *on, Pool *pool, ScanScratch *scratch)
{
    scratch->partials = POOL_ARRAY(
        pool, Sums, int64_t{blocks_for(int64_t{on->n} * WARP, PARTIAL_COUNT)} * on->members);
    scratch->schedule = sds_schedule_create(on, pool, COUNTER_COUNT);
}

} // namespace

const ScanOperations sds_cuda_scans_float64 = {reserve, run_wear<double>, run_search<double>};
const ScanOperations sds_cuda_scans_float32 = {reserve, run_wear<float>, run_search<float>};
