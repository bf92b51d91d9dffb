/* Counters by which host threads draw tickets, signal and wait. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef _Atomic int32_t Counter;

/* One round of a wait: it spins at first, then yields the processor, then sleeps.
 * `round` counts from 0. */
void sds_back_off(int64_t round);

/* The same, but it never sleeps. */
void sds_stay_awake(int64_t round);

static inline int32_t draw_ticket(Counter *tickets)
{
    return atomic_fetch_add_explicit(tickets, 1, memory_order_relaxed);
}

/* Publishes what this thread has written to whoever awaits the counter. */
static inline void raise_counter(Counter *counter)
{
    atomic_fetch_add_explicit(counter, 1, memory_order_release);
}

/* Only between runs of a team. */
static inline void clear_counters(Counter *counters, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        atomic_store_explicit(&counters[i], 0, memory_order_relaxed);
}
