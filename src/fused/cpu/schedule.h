/* Tickets, waiting and signalling: how the threads of one run depend on each other.
 *
 * Workers draw the plan's tasks in order, and a task waits only for earlier ones, which running
 * threads hold. Should all workers nonetheless wait for each other, the run stalls and every wait
 * ends.
 *
 * A leaf chain has no child outside it, so it can run before any ticket, or after all of them
 * going backward. A worker takes the leaf chains in its own share of L first, and then helps the
 * others. That keeps most of L in one core's caches from pass to pass. Where cores share no cache,
 * two threads would otherwise be slower than one on a small matrix. But a ticket that is sure not
 * to wait for a leaf goes before them, or the long path of an uneven tree would be left to the end.
 */
#pragma once

#include <stdalign.h>

#include "fused/cpu/plan.h"
#include "runtime/cpu/counter.h"

enum { NO_SLOT = -1 };

typedef struct {
    alignas(64) Counter drawn;
    int32_t first, count; /* in `leaf_chains` */

    /* What its worker needs in order to end a long wait; NULL outside one. */
    const Counter *_Atomic awaited;
    _Atomic int32_t least;
} Share;

/* A chain that is no leaf, or a piece of a split front. */
typedef struct {
    int32_t slot;
    int32_t arrivals, expected; /* all that it needs of other fronts, going up; or never enough */
} Ticket;

typedef struct {
    alignas(64) Counter tickets;

    /* A worker resumes when it joins the run or ends a long wait, and pauses when it leaves or
     * begins one. So no worker is at work while the two counts are equal. */
    alignas(64) Counter resumed, paused;
    atomic_bool stalled;

    alignas(64) const Pass *pass;
    Counter *counters;
    Share *shares;        /* by worker */
    int32_t *leaf_chains; /* by worker, and then in the plan's order */
    Ticket *in_order;
    int32_t ticket_count;
} CpuSchedule;

/* One thread's view of a run. */
typedef struct {
    CpuSchedule *schedule;
    Stage stage;
    Stamp *stamps; /* by slot; NULL with tracing off */
    int32_t number, slot, ticket;
    int32_t empty_shares;
} Worker;

/* Takes slots from sds_cpu_next_slot until there are none. */
typedef void CpuKernel(const void *arguments, Worker *worker);

/* Also starts the threads that the pass needs. */
SDSStatus sds_cpu_schedule_open(CpuSchedule *schedule, const Pass *pass, Pool *pool);

/* Runs one stage on the pass's workers. `trace` may be NULL. Returns false if the run stalled. */
bool sds_cpu_run(CpuSchedule *schedule, Stage stage, const Trace *trace, CpuKernel *kernel,
                 const void *arguments);

/* Ends the worker's slot, with the plan's signal, and gives it the next one, or NO_SLOT. In a
 * permutation, a slot is a run of permutation_rows rows. */
int32_t sds_cpu_next_slot(Worker *worker);

void sds_cpu_await(Worker *worker, const Counter *counter, int32_t least);

/* Whatever was written before the signals that it counts is then visible. */
static inline void await_counter(Worker *worker, int32_t index, int32_t least)
{
    const Counter *counter = &worker->schedule->counters[index];
    if (worker->stamps || atomic_load_explicit(counter, memory_order_acquire) < least)
        sds_cpu_await(worker, counter, least);
}

static inline void signal_counter(const Worker *worker, int32_t index)
{
    raise_counter(&worker->schedule->counters[index]);
}

static inline void await_children(Worker *worker, const PlannedFront *front)
{
    if (front->arrivals != NO_COUNTER)
        await_counter(worker, front->arrivals, front->expected);
}

/* Going backward, a front's `arrivals` tells its children in other tasks that it has finished. */

static inline void signal_children(const Worker *worker, int32_t front)
{
    const int32_t arrivals = worker->schedule->pass->plan.fronts[front].arrivals;
    if (arrivals != NO_COUNTER)
        signal_counter(worker, arrivals);
}

static inline void await_parent(Worker *worker, int32_t front)
{
    const Pass *pass = worker->schedule->pass;
    const int32_t parent = pass->tree->parent[front];
    if (parent != NO_FRONT)
        await_counter(worker, pass->plan.fronts[parent].arrivals, 1);
}
