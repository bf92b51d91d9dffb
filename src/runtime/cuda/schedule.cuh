/* Tickets, waiting and signalling: how the blocks of one launch depend on each other.
 *
 * Blocks draw tickets in order, and a task waits only for tasks with earlier tickets. Those are
 * all running or done, so the launch cannot deadlock, however few blocks are resident.
 *
 * There are two sets of counters. A launch counts in the set that the epoch names and clears the
 * other; the last block to leave advances the epoch. So a replayed graph needs no reset, and
 * neither does the launch after one that stalled. */
#pragma once

#include "runtime/cuda/lanes.cuh"
#include "runtime/cuda/schedule_state.h"
#include "runtime/cuda/trace.cuh"

/* Set in the ticket word when a wait runs out. It puts every later ticket past the last task. */
constexpr uint32_t STALLED = 1U << 31;

/* A waiter looks at the ticket word once in this many polls, and pauses longer after the first. */
constexpr uint32_t POLLS_PER_ROUND = 256;
constexpr uint32_t LONGER_PAUSE = 10;

/* One thread's view of the schedule during a launch. */
struct Worker {
    ScheduleHeader *header;
    uint32_t *counters;
    uint32_t spin_cap, pause_ns;
    ScheduleTrace trace;
};

/* Every thread calls this first. */
DEVICE Worker join_schedule(const Schedule &schedule)
{
    const size_t set = schedule.header->epoch & 1, count = schedule.counter_count;
    uint32_t *next_set = schedule.counters + (1 - set) * count;
    for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        next_set[i] = 0;
    return {schedule.header, schedule.counters + set * count, schedule.spin_cap, schedule.pause_ns,
            schedule.trace};
}

/* The same view, for a plan whose counters start at `first`. */
DEVICE Worker with_counters_from(Worker worker, ptrdiff_t first)
{
    worker.counters += first;
    return worker;
}

/* The block's next ticket, passed round through the shared word `slot`. All threads call it, and
 * all have finished their last task when it returns. One thread first calls fetch(ticket), which
 * can put the task in shared memory, where it takes no registers. */
template <typename Fetch>
DEVICE uint32_t draw_ticket(const Worker &worker, uint32_t &slot, Fetch fetch)
{
    __syncthreads();
    if (threadIdx.x == 0) {
        if (is_on(worker.trace))
            close_record(worker.trace, Owner::BLOCK);
        fetch(slot = atomicAdd(&worker.header->ticket, 1U));
        if (is_on(worker.trace))
            open_record(worker.trace, Owner::BLOCK, slot, WHOLE_TICKET);
    }
    __syncthreads();
    return slot;
}

DEVICE uint32_t draw_ticket(const Worker &worker, uint32_t &slot)
{
    return draw_ticket(worker, slot, [](uint32_t) {});
}

/* Calls work(0 .. count), each on one warp, starting them in order: so a piece of work may wait for
 * an earlier one. `next` is a shared word. All threads call it, once for a ticket. */
template <typename Work>
DEVICE void share_bundle(const Worker &worker, uint32_t &next, int count, Work work)
{
    const bool more_than_one_each = count > warp_count();
    if (more_than_one_each) {
        if (threadIdx.x == 0)
            next = warp_count();
        __syncthreads();
    }
    for (int index = warp_index(); index < count;) {
        if (is_on(worker.trace) && lane_index() == 0)
            open_record(worker.trace, Owner::WARP, record_of(worker.trace, Owner::BLOCK).ticket,
                        index);
        work(index);
        if (is_on(worker.trace) && lane_index() == 0)
            close_record(worker.trace, Owner::WARP);
        index = more_than_one_each && lane_index() == 0 ? static_cast<int>(atomicAdd(&next, 1U))
                                                        : count;
        index = __shfl_sync(ALL_LANES, index, 0);
    }
}

/* Waits until the counter reaches `target`, and returns the value seen. Whatever was written before
 * those signals is then visible to this thread, and to others after a barrier with it.
 *
 * Every finished task draws a ticket, so a ticket word that stands still means no progress
 * anywhere. After spin_cap such rounds the launch is marked as stalled and all waits end. Tasks in
 * flight then finish on stale numbers, which is safe because no address depends on a value. */
DEVICE uint32_t poll_until(const Worker &worker, int32_t counter, uint32_t target)
{
    uint32_t last_ticket = 0, idle_rounds = 0;
    for (uint32_t polls = 1;; polls++) {
        const uint32_t seen = load_acquire(worker.counters + counter);
        if (seen >= target)
            return seen;
        pause_nanoseconds((polls < POLLS_PER_ROUND ? 1 : LONGER_PAUSE) * worker.pause_ns);
        if (polls % POLLS_PER_ROUND != 0)
            continue;
        const uint32_t ticket = load_relaxed(&worker.header->ticket);
        idle_rounds = ticket == last_ticket ? idle_rounds + 1 : 0;
        last_ticket = ticket;
        if (idle_rounds >= worker.spin_cap)
            atomicOr(&worker.header->ticket, STALLED);
        if (ticket & STALLED)
            return target;
    }
}

/* The same, as a part of the owner's task. */
DEVICE uint32_t await(const Worker &worker, int32_t counter, uint32_t target,
                      Owner owner = Owner::BLOCK)
{
    const uint32_t arrived = is_on(worker.trace) ? static_cast<uint32_t>(device_nanoseconds()) : 0;
    const uint32_t seen = poll_until(worker, counter, target);
    if (is_on(worker.trace))
        record_wait(worker.trace, owner, arrived);
    return seen;
}

/* Publishes this thread's writes, and those of the threads that it has met at a barrier. */
DEVICE void signal(const Worker &worker, int32_t counter)
{
    add_release(worker.counters + counter, 1);
}

/* The same two for a whole warp and for a whole block, all of whose threads call them. */

DEVICE uint32_t warp_await(const Worker &worker, int32_t counter, uint32_t target)
{
    const uint32_t seen = lane_index() == 0 ? await(worker, counter, target, Owner::WARP) : 0;
    __syncwarp();
    return __shfl_sync(ALL_LANES, seen, 0);
}

DEVICE void warp_signal(const Worker &worker, int32_t counter)
{
    __syncwarp();
    if (lane_index() == 0)
        signal(worker, counter);
}

DEVICE void block_await(const Worker &worker, int32_t counter, uint32_t target)
{
    if (threadIdx.x == 0)
        await(worker, counter, target);
    __syncthreads();
}

DEVICE void block_signal(const Worker &worker, int32_t counter)
{
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1)
        signal(worker, counter);
}

enum class Exit : uint32_t { NOT_LAST, LAST, LAST_AFTER_STALL };

/* Every thread calls this when the tickets have run out. The last block to leave sees all that the
 * launch wrote, and has made the schedule ready for the next launch. */
DEVICE Exit leave_schedule(const Worker &worker, uint32_t &slot)
{
    __syncthreads();
    if (threadIdx.x == 0) {
        ScheduleHeader *header = worker.header;
        Exit exit = Exit::NOT_LAST;
        if (is_on(worker.trace)) /* The last ticket was no task. */
            record_of(worker.trace, Owner::BLOCK).is_open = 0;
        if (fetch_add_acquire_release(&header->departed, 1) == gridDim.x - 1) {
            exit = header->ticket & STALLED ? Exit::LAST_AFTER_STALL : Exit::LAST;
            header->ticket = 0;
            header->departed = 0;
            header->epoch++;
        }
        slot = static_cast<uint32_t>(exit);
    }
    __syncthreads();
    return static_cast<Exit>(slot);
}
