#include "fused/cpu/schedule.h"

#include "runtime/clock.h"

/* In rounds of sds_back_off, which by then naps. */
enum { LONG_WAIT = 1024 };

static void add_wait(Ticket *ticket, const PlannedFront *front)
{
    if (front->arrivals == NO_COUNTER)
        return;
    ticket->expected = ticket->arrivals == NO_COUNTER ? front->expected : INT32_MAX;
    ticket->arrivals = front->arrivals;
}

static Ticket ticket_for_chain(const Plan *plan, int32_t chain)
{
    Ticket ticket = {chain, NO_COUNTER, 0};
    for (int32_t i = plan->chain_start[chain]; i < plan->chain_start[chain + 1]; i++)
        add_wait(&ticket, &plan->fronts[plan->chain_fronts[i]]);
    return ticket;
}

/* Each worker has an equal stretch of L, and the chains whose middle front starts in it. */
static Share *share_of(const CpuSchedule *schedule, int32_t chain)
{
    const Plan *plan = &schedule->pass->plan;
    const Tables *tables = &((const CpuPass *)schedule->pass)->tables;
    const int64_t middle = ((int64_t)plan->chain_start[chain] + plan->chain_start[chain + 1]) / 2;
    const int64_t stretch = tables->factor_size / schedule->pass->workers + 1;
    return &schedule->shares[tables->fronts[plan->chain_fronts[middle]].factor / stretch];
}

/* Lists the tickets, and the leaf chains in the plan's order. Returns the number of the latter. */
static int32_t separate_leaves(CpuSchedule *schedule, int32_t *leaves)
{
    const Plan *plan = &schedule->pass->plan;
    int32_t leaf_count = 0;
    for (int32_t index = 0; index < plan->task_count; index++) {
        const Task *task = &plan->tasks[index];
        if (task->front != NO_FRONT) {
            Ticket *ticket = &schedule->in_order[schedule->ticket_count++];
            *ticket = (Ticket){slot_of_task(plan, index), NO_COUNTER, 0};
            add_wait(ticket, &plan->fronts[task->front]);
            continue;
        }
        for (int32_t chain = task->first_chain; chain < task->end_chain; chain++) {
            const Ticket ticket = ticket_for_chain(plan, chain);
            if (ticket.arrivals == NO_COUNTER)
                leaves[leaf_count++] = chain;
            else
                schedule->in_order[schedule->ticket_count++] = ticket;
        }
    }
    return leaf_count;
}

SDSStatus sds_cpu_schedule_open(CpuSchedule *schedule, const Pass *pass, Pool *pool)
{
    const Plan *plan = &pass->plan;
    schedule->pass = pass;
    schedule->counters = POOL_ARRAY(pool, Counter, plan->counter_count);
    schedule->shares = POOL_ZEROS(pool, Share, pass->workers);
    schedule->leaf_chains = POOL_ARRAY(pool, int32_t, plan->chain_count);
    schedule->in_order = POOL_ARRAY(pool, Ticket, slot_of_task(plan, plan->task_count));
    int32_t *leaves = POOL_ARRAY(pool, int32_t, plan->chain_count);
    SDS_TRY(pool->status);
    const int32_t leaf_count = separate_leaves(schedule, leaves);
    for (int32_t i = 0; i < leaf_count; i++)
        share_of(schedule, leaves[i])->count++;
    for (int32_t worker = 0, end = 0; worker < pass->workers; worker++) {
        end += schedule->shares[worker].count;
        schedule->shares[worker].first = end;
    }
    for (int32_t i = leaf_count - 1; i >= 0; i--)
        schedule->leaf_chains[--share_of(schedule, leaves[i])->first] = leaves[i];
    sds_pool_release(pool, leaves);
    sds_team_start(pass->on->team, pass->workers);
    return SDS_OK;
}

typedef struct {
    Worker worker; /* what all start from */
    CpuKernel *kernel;
    const void *arguments;
} Run;

static void join_run(void *context, int32_t number)
{
    const Run *run = context;
    Worker worker = run->worker;
    worker.number = number;
    worker.schedule->resumed++;
    run->kernel(run->arguments, &worker);
    worker.schedule->paused++;
}

bool sds_cpu_run(CpuSchedule *schedule, Stage stage, const Trace *trace, CpuKernel *kernel,
                 const void *arguments)
{
    const Pass *pass = schedule->pass;
    clear_counters(schedule->counters, pass->plan.counter_count);
    clear_counters(&schedule->tickets, 1);
    for (int32_t worker = 0; worker < pass->workers; worker++)
        clear_counters(&schedule->shares[worker].drawn, 1);
    Run run = {
        {schedule, stage, trace ? trace->stamps[stage] : NULL, .slot = NO_SLOT}, kernel, arguments};
    sds_team_run(pass->on->team, pass->workers, join_run, &run);
    return !atomic_exchange(&schedule->stalled, false);
}

static int32_t draw_leaf_chain(Worker *worker)
{
    const int32_t workers = worker->schedule->pass->workers;
    for (; worker->empty_shares < workers; worker->empty_shares++) {
        Share *share = &worker->schedule->shares[(worker->number + worker->empty_shares) % workers];
        const int32_t ticket = draw_ticket(&share->drawn);
        if (ticket < share->count)
            return worker->schedule->leaf_chains[share->first + ticket];
    }
    return NO_SLOT;
}

static bool draws_ticket(Worker *worker, int32_t count)
{
    if (worker->ticket < count)
        worker->ticket = draw_ticket(&worker->schedule->tickets);
    return worker->ticket < count;
}

static int32_t draw_in_order(Worker *worker, bool backward)
{
    const int32_t count = worker->schedule->ticket_count;
    if (!draws_ticket(worker, count))
        return NO_SLOT;
    return worker->schedule->in_order[backward ? count - 1 - worker->ticket : worker->ticket].slot;
}

static int32_t draw_if_ready(const Worker *worker)
{
    CpuSchedule *schedule = worker->schedule;
    int32_t next = atomic_load_explicit(&schedule->tickets, memory_order_relaxed);
    if (next >= schedule->ticket_count)
        return NO_SLOT;
    const Ticket *ticket = &schedule->in_order[next];
    const bool is_ready = ticket->arrivals == NO_COUNTER ||
                          atomic_load_explicit(&schedule->counters[ticket->arrivals],
                                               memory_order_relaxed) >= ticket->expected;
    return is_ready && atomic_compare_exchange_strong(&schedule->tickets, &next, next + 1)
               ? ticket->slot
               : NO_SLOT;
}

static int32_t draw_slot(Worker *worker)
{
    const Pass *pass = worker->schedule->pass;
    if (worker->stage == STAGE_READ_B || worker->stage == STAGE_WRITE_X)
        return draws_ticket(worker, blocks_of(pass->tree->n, pass->permutation_rows))
                   ? worker->ticket
                   : NO_SLOT;
    const bool backward = worker->stage == STAGE_BACKWARD;
    int32_t slot = backward ? draw_in_order(worker, true) : draw_if_ready(worker);
    if (slot == NO_SLOT)
        slot = draw_leaf_chain(worker);
    return slot != NO_SLOT || backward ? slot : draw_in_order(worker, false);
}

int32_t sds_cpu_next_slot(Worker *worker)
{
    const int32_t *signals = worker->schedule->pass->plan.signals, ended = worker->slot;
    const bool goes_up = worker->stage == STAGE_FACTOR || worker->stage == STAGE_FORWARD;
    if (ended != NO_SLOT && goes_up && signals[ended] != NO_COUNTER)
        signal_counter(worker, signals[ended]);
    if (ended != NO_SLOT && worker->stamps)
        worker->stamps[ended].end = now_ns();
    worker->slot = draw_slot(worker);
    if (worker->slot != NO_SLOT && worker->stamps) {
        const int64_t now = now_ns();
        worker->stamps[worker->slot] =
            (Stamp){.start = now, .resumed = now, .worker = worker->number, .ran = true};
    }
    return worker->slot;
}

/* Whether no worker is at work, and none has what it waits for. A slow one never makes this true.
 */
static bool is_deadlocked(const CpuSchedule *schedule)
{
    const int32_t paused = schedule->paused;
    bool stuck = schedule->resumed == paused;
    for (int32_t worker = 0; stuck && worker < schedule->pass->workers; worker++) {
        const Counter *awaited = schedule->shares[worker].awaited;
        stuck = !awaited || *awaited < schedule->shares[worker].least;
    }
    return stuck && schedule->resumed == paused;
}

/* Returns whether it had to wait. After a stall, tasks finish on stale numbers, which is safe
 * because no address depends on a value. */
static bool poll_until(const Worker *worker, const Counter *counter, int32_t least)
{
    CpuSchedule *schedule = worker->schedule;
    Share *own = &schedule->shares[worker->number];
    int64_t round = 0;
    while (*counter < least && !schedule->stalled) {
        sds_back_off(round);
        if (++round == LONG_WAIT) {
            own->least = least;
            own->awaited = counter;
            schedule->paused++;
        }
        if (round >= LONG_WAIT && is_deadlocked(schedule))
            schedule->stalled = true;
    }
    if (round >= LONG_WAIT) {
        schedule->resumed++;
        own->awaited = NULL;
    }
    return round > 0;
}

void sds_cpu_await(Worker *worker, const Counter *counter, int32_t least)
{
    const int64_t arrived = worker->stamps ? now_ns() : 0;
    const bool waited = poll_until(worker, counter, least);
    if (worker->stamps) {
        Stamp *stamp = &worker->stamps[worker->slot];
        stamp->resumed = waited ? now_ns() : arrived;
        stamp->waiting += stamp->resumed - arrived;
    }
}
