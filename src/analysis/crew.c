#include "analysis/crew.h"

#include "runtime/clock.h"
#include "runtime/cpu/counter.h"

/* The entries that are worth a microsecond of cpu_parallel_min_us. */
enum { ENTRIES_PER_MICROSECOND = 160 };

enum { POLLING_NANOSECONDS = 20000000, MOST_LANES = 16 };

struct Loop {
    const Crew *crew;
    PartJob *job;
    void *context;
    int32_t count, size, parts;
    int32_t lanes; /* runs of consecutive parts, in each of which they go by ticket */
    atomic_bool is_stopped;
    int64_t next_poll; /* only the caller's */
    SDSStatus status;
    struct {
        _Alignas(64) Counter count;
    } finished, tickets[MOST_LANES];
};

Crew sds_crew(Team *team, const SDSTuning *tuning, int64_t entries)
{
    const int64_t share =
        greater((int64_t)ENTRIES_PER_MICROSECOND * tuning->cpu_parallel_min_us, 1);
    return (Crew){.team = team,
                  .workers = (int32_t)lesser(1 + entries / share, sds_team_size(team))};
}

SDSStatus sds_check_interrupt(const Crew *crew)
{
    if (crew->interrupted && crew->interrupted(crew->interrupt_context))
        return sds_fail(SDS_ERROR_INTERRUPTED, "the caller's callback interrupted the analysis");
    return SDS_OK;
}

bool sds_poll_loop(Loop *loop, int32_t worker)
{
    if (worker == 0 && loop->crew->interrupted && !loop->is_stopped && now_ns() > loop->next_poll) {
        loop->status = sds_check_interrupt(loop->crew);
        loop->is_stopped = loop->status != SDS_OK;
        loop->next_poll = now_ns() + POLLING_NANOSECONDS;
    }
    return !loop->is_stopped;
}

static void take_lane(Loop *loop, int32_t lane, int32_t worker)
{
    const int64_t parts = loop->parts;
    const int64_t first_part = parts * lane / loop->lanes,
                  end_part = parts * (lane + 1) / loop->lanes;
    for (int64_t index = 0;
         (index = first_part + draw_ticket(&loop->tickets[lane].count)) < end_part;) {
        const int64_t first = index * loop->size, end = lesser(first + loop->size, loop->count);
        if (sds_poll_loop(loop, worker))
            loop->job(loop->context,
                      (LoopPart){loop, (int32_t)index, worker, (int32_t)first, (int32_t)end});
        raise_counter(&loop->finished.count);
    }
}

/* Only the calling thread may ask the callback, so it does that while it waits, too. */
static void take_parts(void *context, int32_t worker)
{
    Loop *loop = context;
    for (int32_t turn = 0; turn < loop->lanes; turn++)
        take_lane(loop, (worker + turn) % loop->lanes, worker);
    for (int64_t round = 0;
         worker == 0 && loop->finished.count < loop->parts && sds_poll_loop(loop, worker); round++)
        sds_back_off(round);
}

static SDSStatus run_loop(Loop *loop)
{
    loop->parts = (int32_t)(((int64_t)loop->count + loop->size - 1) / loop->size);
    loop->next_poll = now_ns() + POLLING_NANOSECONDS;
    const int32_t workers = (int32_t)lesser(loop->crew->workers, loop->parts);
    loop->lanes = (int32_t)lesser(loop->lanes, workers);
    if (workers > 1)
        sds_team_run(loop->crew->team, workers, take_parts, loop);
    else
        take_parts(loop, 0);
    return loop->status;
}

SDSStatus sds_run_parts(const Crew *crew, int32_t count, int32_t size, PartJob *job, void *context)
{
    return run_loop(&(Loop){crew, job, context, count, size, .lanes = MOST_LANES});
}

SDSStatus sds_run_parts_in_order(const Crew *crew, int32_t count, int32_t size, PartJob *job,
                                 void *context)
{
    return run_loop(&(Loop){crew, job, context, count, size, .lanes = 1});
}

typedef struct {
    PrefixSum sum;
    int32_t count;
    int64_t *start, *total;
} Summing;

static void measure_part(void *context, LoopPart part)
{
    const Summing *self = context;
    if (part.end < self->count)
        self->start[part.index + 1] = self->sum.measure(self->sum.context, part);
}

static void place_part(void *context, LoopPart part)
{
    const Summing *self = context;
    const int64_t end = self->sum.place(self->sum.context, part, self->start[part.index]);
    if (part.end == self->count)
        *self->total = end;
}

SDSStatus sds_share_prefix_sum(const Crew *crew, int32_t count, PrefixSum sum, int64_t *total)
{
    int64_t start[MOST_PARTS];
    Summing summing = {sum, count, start, total};
    SDS_TRY(share_loop(crew, count, measure_part, &summing));
    start[0] = *total = 0;
    for (int32_t part = 1, parts = part_count(crew, count); part < parts; part++)
        start[part] += start[part - 1];
    return share_loop(crew, count, place_part, &summing);
}
