#include "matrix/cpu/ranges.h"

#include <stdatomic.h>

#include "runtime/integers.h"

enum { LEAST_RANGE = 4 * WINDOW, ENTRIES_PER_MICROSECOND = 500 };

typedef struct {
    RangeJob *job;
    const void *arguments;
    int32_t count, range_count;
    atomic_int ticket;
    double *results;
} Loop;

static int32_t range_start(const Loop *loop, int32_t range)
{
    const int64_t windows = loop->count / WINDOW + 1;
    return (int32_t)lesser(windows * range / loop->range_count * WINDOW, loop->count);
}

static void take_ranges(void *context, int32_t worker)
{
    (void)worker;
    Loop *loop = context;
    for (;;) {
        const int32_t k = atomic_fetch_add_explicit(&loop->ticket, 1, memory_order_relaxed);
        if (k >= loop->range_count)
            return;
        loop->results[k] = loop->job(loop->arguments,
                                     (RowRange){range_start(loop, k), range_start(loop, k + 1), k});
    }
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
    Loop loop = {job, arguments, count, sds_range_count(count), .results = results};
    sds_team_run(on->team, (int32_t)lesser(sds_range_workers(on, entries), loop.range_count),
                 take_ranges, &loop);
    for (int32_t range = 0; range < loop.range_count; range++)
        sum += results[range];
    return sum;
}
