/* How the schedule times its tasks. All state is in global memory, so a kernel carries none of it
 * in registers, and with tracing off it only tests one of its arguments. */
#pragma once

#include "runtime/cuda/lanes.cuh"
#include "runtime/cuda/trace_state.h"

/* Whose task a thread is timing. */
enum class Owner { WARP, BLOCK };

DEVICE bool is_on(const ScheduleTrace &trace)
{
    return __builtin_expect(trace.open != nullptr, 0);
}

DEVICE TaskRecord &record_of(const ScheduleTrace &trace, Owner owner)
{
    return trace.open[afresh(blockIdx.x) * (warp_count() + 1) +
                      (owner == Owner::WARP ? afresh(threadIdx.x) / WARP : warp_count())];
}

/* One thread of the owner calls these two, and a block's is in its first warp. */

DEVICE void open_record(const ScheduleTrace &trace, Owner owner, uint32_t ticket, int piece)
{
    const unsigned long long now = device_nanoseconds();
    const int warp =
        static_cast<int>(afresh(blockIdx.x) * warp_count() + afresh(threadIdx.x) / WARP);
    record_of(trace, owner) = {now, now, now, 0, ticket, piece, warp, 1};
}

DEVICE void close_record(const ScheduleTrace &trace, Owner owner)
{
    TaskRecord &record = record_of(trace, owner);
    record.end = device_nanoseconds();
    if (record.is_open)
        trace.log[atomicAdd(trace.length, 1U)] = record;
    record.is_open = 0;
}

/* A wait of under four seconds has just ended, which began when the clock had this low word.
 * Two threads of a block may wait at once, and the
 * later one adds only what the other has not. */
DEVICE void record_wait(const ScheduleTrace &trace, Owner owner, uint32_t arrived_low)
{
    TaskRecord &record = record_of(trace, owner);
    const unsigned long long now = device_nanoseconds();
    const unsigned long long arrived = now - (static_cast<uint32_t>(now) - arrived_low);
    const unsigned long long counted = atomicMax(&record.resumed, now);
    const unsigned long long from = owner == Owner::BLOCK && counted > arrived ? counted : arrived;
    if (now > from)
        atomicAdd(&record.waiting, now - from);
}

/* Makes the rest of a warp's piece of a bundle a task of its own. All its lanes call it. */
DEVICE void divide_piece(const ScheduleTrace &trace)
{
    if (is_on(trace) && lane_index() == 0) {
        const TaskRecord &record = record_of(trace, Owner::WARP);
        close_record(trace, Owner::WARP);
        open_record(trace, Owner::WARP, record.ticket, record.piece);
    }
}
