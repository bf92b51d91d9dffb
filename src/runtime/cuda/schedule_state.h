/* The device memory behind a kernel's tickets and counters; schedule.cuh has the protocol. */
#pragma once

#include "runtime/cuda/trace_state.h"
#include "runtime/executor.h"

/* Each member of a batch has a header, in a sector of its own, and its own counters. */
typedef struct __attribute__((aligned(32))) {
    uint32_t ticket;   /* the next one to hand out */
    uint32_t departed; /* blocks that have left */
    uint32_t epoch;    /* launches so far */
} ScheduleHeader;

typedef struct {
    ScheduleHeader *header;
    uint32_t *counters; /* two sets of counter_count */
    uint32_t counter_count;
    uint32_t spin_cap, pause_ns;
    ScheduleTrace trace;
} Schedule;

/* A fresh schedule in a pool of device memory; check the pool's status. */
static inline Schedule sds_schedule_create(const Executor *on, Pool *pool, int32_t counter_count)
{
    Schedule schedule = {0};
    schedule.header =
        (ScheduleHeader *)sds_pool_zeros(pool, on->members, sizeof(ScheduleHeader), on->stream);
    schedule.counters = (uint32_t *)sds_pool_zeros(pool, 2 * (int64_t)counter_count * on->members,
                                                   sizeof(uint32_t), on->stream);
    schedule.counter_count = (uint32_t)counter_count;
    schedule.spin_cap = (uint32_t)on->tuning->spin_cap;
    schedule.pause_ns = (uint32_t)on->tuning->poll_pause_ns;
    return schedule;
}
