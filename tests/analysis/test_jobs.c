/* A job's fork runs each item once, and reports a failure on whichever thread it came. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "analysis/jobs.h"
#include "analyze.h"

enum { ITEMS = 9 };

typedef struct {
    atomic_int runs[ITEMS];
    bool helper_fails;
    atomic_bool has_failed;
    pthread_t forker;
} Items;

/* Where a helper is to fail, the thread that forked waits for that. */
static SDSStatus run_item(Jobs *jobs, void *context, int32_t item)
{
    (void)jobs;
    Items *items = context;
    items->runs[item]++;
    if (items->helper_fails && !pthread_equal(pthread_self(), items->forker)) {
        items->has_failed = true;
        return sds_fail(SDS_ERROR_MEMORY, "a helper's item failed");
    }
    while (items->helper_fails && !items->has_failed)
        sched_yield();
    return SDS_OK;
}

static SDSStatus fork_items(Jobs *jobs, Job job)
{
    ((Items *)job.context)->forker = pthread_self();
    return sds_jobs_fork(jobs, run_item, job.context, ITEMS);
}

static SDSStatus run_on(int32_t threads, Items *items)
{
    const Crew crew = crew_of(threads);
    const SDSStatus status = sds_jobs_run(&crew, threads, (Job){fork_items, items, 0, 0});
    sds_team_destroy(crew.team);
    return status;
}

Test(jobs, a_fork_runs_each_item_once)
{
    for (int32_t threads = 1; threads <= 4; threads++) {
        Items items = {0};
        ASSERT_OK(run_on(threads, &items));
        for (int32_t item = 0; item < ITEMS; item++)
            cr_assert(items.runs[item] == 1, "item %d on %d threads", item, threads);
    }
}

Test(jobs, a_fork_returns_a_helpers_failure_with_its_message)
{
    Items items = {.helper_fails = true};
    cr_assert_eq(run_on(3, &items), SDS_ERROR_MEMORY);
    cr_assert_str_eq(sds_error_message(), "a helper's item failed");
}

typedef struct {
    int32_t count;
    int32_t *runs;
} Visits;

static void visit_part(void *context, LoopPart part)
{
    for (int32_t item = part.first; item < part.end; item++)
        ((Visits *)context)->runs[item]++;
}

static SDSStatus share_visits(Jobs *jobs, Job job)
{
    return sds_jobs_share_loop(jobs, ((Visits *)job.context)->count, visit_part, job.context);
}

Test(jobs, a_shared_loop_visits_each_item_once)
{
    const int32_t counts[] = {0, 1, 256, 257, 1800, 100003};
    for (int32_t threads = 1; threads <= 5; threads++) {
        const Crew crew = crew_of(threads);
        for (int32_t c = 0; c < COUNT_OF(counts); c++) {
            Visits visits = {counts[c], TEST_ARRAY(int32_t, counts[c] + 1)};
            ASSERT_OK(sds_jobs_run(&crew, threads, (Job){share_visits, &visits, 0, 0}));
            int32_t wrong = visits.runs[visits.count];
            for (int32_t item = 0; item < visits.count; item++)
                wrong += visits.runs[item] != 1;
            cr_assert(wrong == 0, "%d items on %d threads", visits.count, threads);
        }
        sds_team_destroy(crew.team);
    }
}
