#include "analysis/crew.h"

#include "runtime/cpu/counter.h"

/* The entries that are worth a microsecond of cpu_parallel_min_us. */
enum { ENTRIES_PER_MICROSECOND = 160 };

typedef struct {
    PartJob *job;
    void *context;
    int32_t count, size;
    Counter tickets;
} Loop;

Crew sds_crew(Team *team, const SDSTuning *tuning, int64_t entries)
{
    const int64_t share =
        greater((int64_t)ENTRIES_PER_MICROSECOND * tuning->cpu_parallel_min_us, 1);
    return (Crew){.team = team,
                  .workers = (int32_t)lesser(1 + entries / share, sds_team_size(team))};
}

static void take_parts(void *context, int32_t worker)
{
    Loop *loop = context;
    for (;;) {
        const int32_t index = draw_ticket(&loop->tickets);
        const int64_t first = (int64_t)index * loop->size;
        if (first >= loop->count)
            return;
        const int64_t end = lesser(first + loop->size, loop->count);
        loop->job(loop->context, (LoopPart){index, worker, (int32_t)first, (int32_t)end});
    }
}

void sds_run_parts(const Crew *crew, int32_t count, int32_t size, PartJob *job, void *context)
{
    Loop loop = {job, context, count, size, 0};
    const int32_t workers = (int32_t)lesser(crew->workers, (count - 1) / size + 1);
    if (workers > 1)
        sds_team_run(crew->team, workers, take_parts, &loop);
    else
        take_parts(&loop, 0);
}

SDSStatus sds_check_interrupt(const Crew *crew)
{
    if (crew->interrupted && crew->interrupted(crew->interrupt_context))
        return sds_fail(SDS_ERROR_INTERRUPTED, "the caller's callback interrupted the analysis");
    return SDS_OK;
}
