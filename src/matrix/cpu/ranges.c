#include "matrix/cpu/ranges.h"

#include <stdalign.h>

#include "runtime/cpu/counter.h"
#include "runtime/integers.h"

enum { LEAST_RANGE = 4 * WINDOW, ENTRIES_PER_MICROSECOND = 500, MOST_STRETCHES = 16 };

typedef struct {
    ItemJob *job;
    void *context;
    int32_t count, stretch_count;
    struct {
        alignas(64) Counter drawn;
    } stretches[MOST_STRETCHES];
} Items;

static void take_items(void *context, int32_t worker)
{
    Items *items = context;
    for (int32_t turn = 0; turn < items->stretch_count; turn++) {
        const int64_t s = (worker + turn) % items->stretch_count;
        const int64_t first = s * items->count / items->stretch_count;
        const int64_t end = (s + 1) * items->count / items->stretch_count;
        for (int64_t item = 0; (item = first + draw_ticket(&items->stretches[s].drawn)) < end;)
            items->job(items->context, (int32_t)item);
    }
}

void sds_run_items(const Executor *on, int32_t count, int64_t entries, ItemJob *job, void *context)
{
    const int32_t workers = (int32_t)lesser(sds_range_workers(on, entries), count);
    Items items = {job, context, count, .stretch_count = (int32_t)lesser(workers, MOST_STRETCHES)};
    sds_team_run(on->team, workers, take_items, &items);
}

typedef struct {
    RangeJob *job;
    const void *arguments;
    int32_t count, range_count;
    double *results;
} Loop;

static int32_t range_start(const Loop *loop, int32_t range)
{
    const int64_t windows = loop->count / WINDOW + 1;
    return (int32_t)lesser(windows * range / loop->range_count * WINDOW, loop->count);
}

static void run_range(void *context, int32_t k)
{
    const Loop *loop = context;
    loop->results[k] =
        loop->job(loop->arguments, (RowRange){range_start(loop, k), range_start(loop, k + 1), k});
}

int32_t sds_range_workers(const Executor *on, int64_t entries)
{
    const bool is_short = entries / ENTRIES_PER_MICROSECOND < on->tuning->cpu_parallel_min_us;
    return is_short ? 1 : sds_team_size(on->team);
}

int32_t sds_range_count(int32_t count)
{
    return (int32_t)lesser(count / LEAST_RANGE + 1, PARTIAL_COUNT);
}

double sds_run_ranges(const Executor *on, int32_t count, int64_t entries, RangeJob *job,
                      const void *arguments)
{
    double results[PARTIAL_COUNT], sum = 0;
    Loop loop = {job, arguments, count, sds_range_count(count), results};
    sds_run_items(on, loop.range_count, entries, run_range, &loop);
    for (int32_t range = 0; range < loop.range_count; range++)
        sum += results[range];
    return sum;
}
