/* METIS leaves no trace in its host, and the host none in the order. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/ordering/isolation.h"
#include "analyze.h"

enum { RING = 300, DRAWS = 8, THREADS = 4 };

/* Loading the private copy starts with memfd_create, where a test can step in. */
static int32_t loads;
static bool loading_fails;
static void (*while_loading)(void);

int memfd_create(const char *name, unsigned flags)
{
    loads++;
    if (while_loading)
        while_loading();
    return loading_fails ? -1 : (int)syscall(SYS_memfd_create, name, flags);
}

static int order_ring(const Metis *metis, void *context)
{
    idx_t n = RING, start[RING + 1] = {0}, neighbour[2 * RING], inverse[RING];
    for (idx_t vertex = 0; vertex < n; vertex++) {
        neighbour[start[vertex]] = (vertex + 1) % n;
        neighbour[start[vertex] + 1] = (vertex + n - 1) % n;
        start[vertex + 1] = start[vertex] + 2;
    }
    return metis->node_nd(&n, start, neighbour, NULL, NULL, context, inverse);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
}

Test(isolation, the_copy_is_loaded_once_and_on_first_need)
{
    idx_t order[RING];
    cr_assert_str_eq(sds_metis_mode(), "none");
    for (int32_t call = 0; call < 2; call++)
        ASSERT_OK(sds_metis_call(NULL, order_ring, order));
    cr_assert_str_eq(sds_metis_mode(), "private");
    cr_assert_eq(loads, 1);
}

Test(isolation, a_limit_on_file_sizes_raises_no_signal)
{
    idx_t order[RING];
    struct rlimit limit;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max}), 0);
    const SDSStatus status = sds_metis_call(NULL, order_ring, order);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    ASSERT_OK(status);
}

Test(isolation, a_lack_of_descriptors_is_an_error_that_passes)
{
    idx_t order[RING];
    struct rlimit limit;
    const int lowest = dup(STDERR_FILENO);
    cr_assert(close(lowest) == 0 && getrlimit(RLIMIT_NOFILE, &limit) == 0);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){lowest + 1, limit.rlim_max}), 0);
    const SDSStatus status = sds_metis_call(NULL, order_ring, order);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &limit), 0);
    ASSERT_FAILS(status, SDS_ERROR_MEMORY, "too many files");
    ASSERT_OK(sds_metis_call(NULL, order_ring, order));
    cr_assert_str_eq(sds_metis_mode(), "private");
}

Test(isolation, the_fallback_is_remembered_and_restores_random_numbers_and_signals)
{
    loading_fails = true;
    long wanted[DRAWS];
    srandom(7);
    for (int32_t i = 0; i < DRAWS; i++)
        wanted[i] = random();
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGTERM, NULL, &action);

    idx_t orders[DRAWS][RING];
    srandom(7);
    for (int32_t i = 0; i < DRAWS; i++) {
        ASSERT_OK(sds_metis_call(NULL, order_ring, orders[i]));
        cr_assert_eq(random(), wanted[i]);
        cr_assert_arr_eq(orders[i], orders[0], sizeof orders[0]);
    }
    struct sigaction after;
    sigaction(SIGTERM, NULL, &after);
    cr_assert(after.sa_sigaction == on_signal && after.sa_flags == action.sa_flags);
    cr_assert_str_eq(sds_metis_mode(), "shared");
    cr_assert_eq(loads, 1);
}

static sem_t inside, forking, forked;

static void announce_fork(void)
{
    sem_post(&forking);
}

/* The nap lets a fork that fails to wait go ahead. A sound one passes with or without it. */
static void stay_for_fork(void)
{
    sem_post(&inside);
    sem_wait(&forking);
    usleep(50000);
}

/* Once it has let the fork go ahead, the thread keeps still. A sanitizer's allocator, unlike the
 * C library's, would leave its locks held in the child. */
static int order_ring_after_fork(const Metis *metis, void *context)
{
    if (loading_fails)
        stay_for_fork();
    else
        sem_wait(&forked);
    return order_ring(metis, context);
}

static void *call_during_fork(void *order)
{
    const SDSStatus status = sds_metis_call(NULL, order_ring_after_fork, order);
    if (loading_fails)
        sem_wait(&forked);
    return status == SDS_OK ? order : NULL;
}

static void fork_beside_first_call(const char *mode)
{
    idx_t order[RING];
    pthread_t thread;
    cr_assert(sem_init(&inside, 0, 0) == 0 && sem_init(&forking, 0, 0) == 0 &&
              sem_init(&forked, 0, 0) == 0);
    cr_assert_eq(pthread_atfork(announce_fork, NULL, NULL), 0);
    cr_assert_eq(pthread_create(&thread, NULL, call_during_fork, order), 0);
    sem_wait(&inside);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        const SDSStatus status = sds_metis_call(NULL, order_ring, order);
        _exit(status != SDS_OK || strcmp(sds_metis_mode(), mode) != 0);
    }
    sem_post(&forked);
    int status = -1;
    void *result = NULL;
    cr_assert(waitpid(child, &status, 0) == child && status == 0, "the child's status: %d", status);
    cr_assert(pthread_join(thread, &result) == 0 && result);
}

Test(isolation, a_child_forked_while_the_copy_loads_can_order)
{
    while_loading = stay_for_fork;
    fork_beside_first_call("private");
}

Test(isolation, a_child_forked_while_the_fallback_runs_can_order)
{
    loading_fails = true;
    fork_beside_first_call("shared");
}

/* METIS answers an unknown option by printing, and returns an error. */
static int misuse_metis(const Metis *metis, void *context)
{
    (void)context;
    idx_t n = 1, start[2] = {0}, unused[1], options[METIS_NOPTIONS];
    metis->set_default_options(options);
    options[METIS_OPTION_CTYPE] = 99;
    options[METIS_OPTION_DBGLVL] = METIS_DBG_INFO;
    return metis->node_nd(&n, start, unused, NULL, options, unused, unused);
}

static SDSStatus run_misuse(Jobs *jobs, Job job)
{
    return sds_metis_call(jobs, misuse_metis, job.context);
}

Test(isolation, a_failure_is_a_status_and_prints_nothing, .init = cr_redirect_stdout)
{
    Crew crew = {.workers = 1};
    ASSERT_OK(sds_team_create(1, 0, &crew.team));
    ASSERT_FAILS(sds_jobs_run(&crew, 1, (Job){.run = run_misuse}), SDS_ERROR_INTERNAL, "METIS");
    sds_team_destroy(crew.team);
    cr_assert_stdout_eq_str("");
}

typedef struct {
    const Pattern *pattern;
    OrderRequest request;
    int32_t *order;
    SDSStatus status;
} Worker;

static void *order_beside_others(void *context)
{
    Worker *worker = context;
    OrderingMethod used;
    worker->status = try_order(worker->pattern, worker->request, worker->order, &used);
    return NULL;
}

/* The callback runs inside METIS too. */
static int draw_a_number(void *context)
{
    (void)context;
    return rand() < 0; // NOLINT(cert-msc30-c,cert-msc50-cpp): this very generator is under test
}

Test(isolation, threads_at_once_get_the_serial_order)
{
    const TestMatrix matrix = matrix_grid(130, 130, 1);
    Pattern pattern = pattern_of(&matrix);
    Worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int32_t t = 0; t < THREADS; t++) {
        const OrderRequest request = {.method = t % 2 ? ORDERING_METIS : ORDERING_ND,
                                      .threads = 2,
                                      .interrupted = draw_a_number};
        workers[t] = (Worker){&pattern, request, TEST_ARRAY(int32_t, matrix.n), SDS_OK};
        cr_assert_eq(pthread_create(&threads[t], NULL, order_beside_others, &workers[t]), 0);
    }
    for (int32_t t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        const OrderRequest serial = {.method = workers[t].request.method};
        cr_assert_eq(workers[t].status, SDS_OK);
        cr_assert(same_indices(workers[t].order, order_of(&matrix, serial), matrix.n));
    }
    sds_pool_free(&pattern.pool);
}
