/* A team's threads. They share no lock: the caller invites each through that thread's own state. */
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdalign.h>
#include <unistd.h>

#include "runtime/clock.h"
#include "runtime/cpu/counter.h"
#include "runtime/memory.h"
#include "runtime/threads.h"

typedef enum { IDLE, ASLEEP, INVITED, WORKING, DISMISSED } MemberState;

typedef struct {
    alignas(64) _Atomic MemberState state;
    int32_t worker;
    Team *team;
    sem_t alarm; /* posted once by whoever takes the state out of ASLEEP */
    pthread_t thread;
} Member;

struct Team {
    Pool pool;
    int32_t size;
    int32_t idle_us;
    int32_t started; /* workers, with the caller */
    pid_t process;   /* that started the threads; a forked child has none of them */
    int avoided;     /* the processor that the threads keep off, or -1 */
    cpu_set_t first_mask, widened_mask; /* of the thread that made the team */
    Member *members;                    /* by worker; the caller's is unused */
    void (*job)(void *context, int32_t worker);
    void *context;
};

static bool change_state(Member *member, MemberState from, MemberState to)
{
    return atomic_compare_exchange_strong(&member->state, &from, to);
}

static void call_member(Member *member, MemberState state)
{
    if (atomic_exchange(&member->state, state) == ASLEEP)
        sem_post(&member->alarm);
}

/* Stays awake for a moment, since a solve often follows a factorization at once. */
static void await_call(Member *member)
{
    const int64_t bedtime = now_ns() + INT64_C(1000) * member->team->idle_us;
    for (int64_t round = 0; atomic_load(&member->state) == IDLE; round++) {
        if (now_ns() < bedtime) {
            sds_stay_awake(round);
        } else if (change_state(member, IDLE, ASLEEP)) {
            while (sem_wait(&member->alarm) != 0)
                continue;
            return;
        }
    }
}

/* Returns false when the team ends. */
static bool accept_invitation(Member *member)
{
    for (;;) {
        await_call(member);
        if (atomic_load(&member->state) == DISMISSED)
            return false;
        if (change_state(member, INVITED, WORKING))
            return true;
    }
}

static void *serve(void *argument)
{
    Member *member = argument;
    (void)fesetenv(FE_DFL_ENV);
    while (accept_invitation(member)) {
        member->team->job(member->team->context, member->worker);
        atomic_store(&member->state, IDLE);
    }
    return NULL;
}

/* Withdraws the invitation, or waits for the member that took it. */
static void release_member(Member *member)
{
    if (change_state(member, INVITED, IDLE))
        return;
    for (int64_t round = 0; atomic_load(&member->state) == WORKING; round++)
        sds_back_off(round);
}

static bool start_member(Team *team, int32_t worker)
{
    Member *member = &team->members[worker];
    member->worker = worker;
    member->team = team;
    atomic_init(&member->state, IDLE);
    if (sem_init(&member->alarm, 0, 0) != 0)
        return false;

    sigset_t all, callers; /* A new thread inherits the signal mask. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const bool started = pthread_create(&member->thread, NULL, serve, member) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    if (!started)
        sem_destroy(&member->alarm);
    return started;
}

static void forget_threads_after_fork(Team *team)
{
    const pid_t process = getpid();
    if (team->process != process)
        team->started = 1;
    team->process = process;
}

SDSStatus sds_team_create(int32_t size, int32_t idle_us, Team **team)
{
    Pool pool = {0};
    *team = NULL;
    Team *made = POOL_ARRAY(&pool, Team, 1);
    Member *members = POOL_ARRAY(&pool, Member, size);
    const SDSStatus status = pool.status;
    if (status != SDS_OK) {
        sds_pool_free(&pool);
        return status;
    }
    *made = (Team){.pool = pool,
                   .size = sds_affordable_workers(size, false),
                   .idle_us = idle_us,
                   .started = 1,
                   .avoided = -1,
                   .members = members};
    (void)sched_getaffinity(0, sizeof made->first_mask, &made->first_mask);
    made->widened_mask = made->first_mask;
    sds_widen_openmp_mask(&made->widened_mask);
    *team = made;
    return SDS_OK;
}

void sds_team_destroy(Team *team)
{
    if (!team)
        return;
    forget_threads_after_fork(team);
    for (int32_t worker = 1; worker < team->started; worker++)
        call_member(&team->members[worker], DISMISSED);
    for (int32_t worker = 1; worker < team->started; worker++) {
        pthread_join(team->members[worker].thread, NULL);
        sem_destroy(&team->members[worker].alarm);
    }
    Pool pool = team->pool;
    sds_pool_free(&pool);
}

int32_t sds_team_size(const Team *team)
{
    return team->size;
}

bool sds_team_suits(const Team *team, int32_t size, int32_t idle_us)
{
    cpu_set_t mask;
    return team && team->size == sds_affordable_workers(size, false) && team->idle_us == idle_us &&
           sched_getaffinity(0, sizeof mask, &mask) == 0 && CPU_EQUAL(&mask, &team->first_mask);
}

void sds_team_start(Team *team, int32_t workers)
{
    if (workers <= 1)
        return;
    forget_threads_after_fork(team);
    while (team->started < workers && team->started < team->size &&
           start_member(team, team->started)) {
        team->started++;
        team->avoided = -1;
    }
}

/* Unless another processor is quite idle, Linux wakes a thread on its waker's, where it waits for
 * milliseconds. So the threads get the caller's affinity mask less the caller's own processor,
 * if that leaves one for each. */
static void avoid_callers_processor(Team *team)
{
    const int processor = sched_getcpu();
    if (processor == team->avoided)
        return;
    team->avoided = processor;
    cpu_set_t mask;
    if (processor < 0 || sched_getaffinity(0, sizeof mask, &mask) != 0)
        return;
    if (CPU_EQUAL(&mask, &team->first_mask))
        mask = team->widened_mask;
    if (CPU_COUNT(&mask) >= team->started)
        CPU_CLR(processor, &mask);
    for (int32_t worker = 1; worker < team->started; worker++)
        (void)pthread_setaffinity_np(team->members[worker].thread, sizeof mask, &mask);
}

void sds_team_run(Team *team, int32_t workers, void (*job)(void *context, int32_t worker),
                  void *context)
{
    sds_team_start(team, workers);
    const int32_t invited = workers < team->started ? workers : team->started;
    if (invited > 1)
        avoid_callers_processor(team);
    team->job = job;
    team->context = context;
    for (int32_t worker = 1; worker < invited; worker++)
        call_member(&team->members[worker], INVITED);

    job(context, 0);
    for (int32_t worker = 1; worker < invited; worker++)
        release_member(&team->members[worker]);
}
