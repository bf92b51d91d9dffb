#include "analysis/jobs.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "runtime/memory.h"

enum { IDLE_POLL_NANOSECONDS = 20000000, NANOSECONDS = 1000000000 };

typedef struct Fork {
    struct Fork *next;
    ItemFunction *run;
    void *context;
    int32_t count, started, running;
} Fork;

struct Jobs {
    const Crew *crew;
    pthread_t caller;

    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t changed;
    Pool pool;
    Job *waiting; /* by the length of their ranges, ascending */
    int32_t count, capacity, running;
    Fork *forks;
    SDSStatus status;
    char message[MESSAGE_BYTES];
};

/* Keeps this thread's message for the caller's thread, if the failure is the first. */
static void record(Jobs *jobs, SDSStatus status)
{
    if (jobs->status != SDS_OK || status == SDS_OK)
        return;
    jobs->status = status;
    (void)snprintf(jobs->message, sizeof jobs->message, "%s", sds_error_message());
}

SDSStatus sds_jobs_check(Jobs *jobs)
{
    const SDSStatus answer =
        pthread_equal(pthread_self(), jobs->caller) ? sds_check_interrupt(jobs->crew) : SDS_OK;
    pthread_mutex_lock(&jobs->lock);
    record(jobs, answer);
    const SDSStatus status = jobs->status;
    pthread_mutex_unlock(&jobs->lock);
    return status;
}

static SDSStatus insert(Jobs *jobs, Job job)
{
    if (jobs->count == jobs->capacity) {
        Job *larger = POOL_ARRAY(&jobs->pool, Job, 2 * (int64_t)jobs->capacity + 32);
        SDS_TRY(jobs->pool.status);
        if (jobs->count > 0)
            memcpy(larger, jobs->waiting, (size_t)jobs->count * sizeof(Job));
        sds_pool_release(&jobs->pool, jobs->waiting);
        jobs->waiting = larger;
        jobs->capacity = 2 * jobs->capacity + 32;
    }
    Job *slot = jobs->waiting + jobs->count++;
    for (; slot > jobs->waiting && slot[-1].end - slot[-1].begin > job.end - job.begin; slot--)
        slot[0] = slot[-1];
    *slot = job;
    return SDS_OK;
}

SDSStatus sds_jobs_add(Jobs *jobs, Job job)
{
    pthread_mutex_lock(&jobs->lock);
    const SDSStatus status = insert(jobs, job);
    record(jobs, status);
    if (jobs->forks) /* A signal might wake only a worker that waits for its fork. */
        pthread_cond_broadcast(&jobs->changed);
    else
        pthread_cond_signal(&jobs->changed);
    pthread_mutex_unlock(&jobs->lock);
    return status;
}

/* This and the next two are called with the lock held, and let go of it meanwhile. */
static void run_next(Jobs *jobs)
{
    const Job job = jobs->waiting[--jobs->count];
    jobs->running++;
    pthread_mutex_unlock(&jobs->lock);
    SDSStatus status = sds_jobs_check(jobs);
    if (status == SDS_OK)
        status = job.run(jobs, job);
    pthread_mutex_lock(&jobs->lock);
    record(jobs, status);
    if (--jobs->running == 0)
        pthread_cond_broadcast(&jobs->changed);
}

static void run_item(Jobs *jobs, Fork *fork)
{
    const int32_t item = fork->started++;
    fork->running++;
    pthread_mutex_unlock(&jobs->lock);
    SDSStatus status = sds_jobs_check(jobs);
    if (status == SDS_OK)
        status = fork->run(jobs, fork->context, item);
    pthread_mutex_lock(&jobs->lock);
    record(jobs, status);
    if (--fork->running == 0)
        pthread_cond_broadcast(&jobs->changed);
}

/* Only the calling thread may ask the callback, so it does that while it has no job, too. */
static void idle(Jobs *jobs)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += IDLE_POLL_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    (void)pthread_cond_timedwait(&jobs->changed, &jobs->lock, &until);
    pthread_mutex_unlock(&jobs->lock);
    (void)sds_jobs_check(jobs);
    pthread_mutex_lock(&jobs->lock);
}

SDSStatus sds_jobs_fork(Jobs *jobs, ItemFunction *run, void *context, int32_t count)
{
    pthread_mutex_lock(&jobs->lock);
    Fork fork = {jobs->forks, run, context, .count = count};
    jobs->forks = &fork;
    pthread_cond_broadcast(&jobs->changed);
    while (jobs->status == SDS_OK && fork.started < count)
        run_item(jobs, &fork);
    while (fork.running > 0)
        idle(jobs);
    Fork **link = &jobs->forks;
    while (*link != &fork)
        link = &(*link)->next;
    *link = fork.next;
    const SDSStatus status = jobs->status;
    pthread_mutex_unlock(&jobs->lock);
    return status;
}

typedef struct {
    PartJob *job;
    void *context;
    int32_t count, size, lanes, lane_parts;
} SharedLoop;

/* Parts that start together lie far apart, so that they do not fault on the same pages. */
static SDSStatus run_part(Jobs *jobs, void *context, int32_t item)
{
    (void)jobs;
    const SharedLoop *loop = context;
    const int32_t index = item % loop->lanes * loop->lane_parts + item / loop->lanes;
    const int64_t first = (int64_t)index * loop->size;
    if (first < loop->count)
        loop->job(loop->context,
                  (LoopPart){.index = index,
                             .first = (int32_t)first,
                             .end = (int32_t)lesser(first + loop->size, loop->count)});
    return SDS_OK;
}

SDSStatus sds_jobs_share_loop(Jobs *jobs, int32_t count, PartJob *job, void *context)
{
    const int32_t lanes = jobs->crew->workers;
    SharedLoop loop = {job,   context,
                       count, part_size(jobs->crew, count),
                       lanes, (part_count(jobs->crew, count) + lanes - 1) / lanes};
    return sds_jobs_fork(jobs, run_part, &loop, lanes * loop.lane_parts);
}

static void work(void *context, int32_t worker)
{
    (void)worker;
    Jobs *jobs = context;
    pthread_mutex_lock(&jobs->lock);
    while (jobs->status == SDS_OK && jobs->count + jobs->running > 0) {
        Fork *fork = jobs->forks;
        while (fork && fork->started == fork->count)
            fork = fork->next;
        if (jobs->count > 0)
            run_next(jobs);
        else if (fork)
            run_item(jobs, fork);
        else
            idle(jobs);
    }
    pthread_mutex_unlock(&jobs->lock);
}

SDSStatus sds_jobs_run(const Crew *crew, int32_t workers, Job first)
{
    Jobs jobs = {.crew = crew,
                 .caller = pthread_self(),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    if (sds_jobs_add(&jobs, first) == SDS_OK)
        sds_team_run(crew->team, sds_affordable_workers(workers, true), work, &jobs);
    sds_pool_free(&jobs.pool);
    pthread_cond_destroy(&jobs.changed);
    pthread_mutex_destroy(&jobs.lock);
    return jobs.status == SDS_OK ? SDS_OK : sds_fail(jobs.status, "%s", jobs.message);
}
