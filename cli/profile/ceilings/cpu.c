/* A CPU's ceilings, measured: the best of a few short rounds of each loop. */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "output/words.h"
#include "profile/ceilings/ceilings.h"
#include "profile/ceilings/loops.h"

enum { ROUNDS = 6, ROUND_MS = 10 };

enum { CACHE_MULTIPLE = 4, STRETCHES_A_THREAD = 16, FEWEST_STRETCHES = 128, MOST_STRETCHES = 1024 };

typedef double (*Loop)(void *stretch);

typedef struct {
    pthread_t thread;
    char *memory;
    size_t stretches, calls;
    Loop loop;
    double deadline;
    double done; /* flops or bytes, in this round */
} Runner;

static const Loops *find_loops(const char *name)
{
#ifdef __x86_64__
    if (strcmp(name, avx512_loops.name) == 0)
        return &avx512_loops;
    if (strcmp(name, avx2_loops.name) == 0)
        return &avx2_loops;
#endif
    (void)name;
    return &portable_loops;
}

/* The largest that one processor can use. sysconf may give the sum over all its package's dies. */
static double last_cache_bytes(void)
{
    double largest = 0;
    for (int index = 0;; index++) {
        FILE *file =
            fopen(phrase("/sys/devices/system/cpu/cpu0/cache/index%d/size", index).text, "r");
        if (!file)
            return largest;
        char kibibytes[32];
        if (fgets(kibibytes, sizeof kibibytes, file))
            largest = fmax(largest, 1024 * strtod(kibibytes, NULL));
        fclose(file);
    }
}

/* For each thread. Together they must pass all caches, of which more threads can reach more. */
static size_t count_stretches(double cache_bytes, int32_t threads)
{
    const double wanted =
        fmax(CACHE_MULTIPLE * cache_bytes / STRETCH_BYTES, STRETCHES_A_THREAD * (double)threads);
    return (size_t)ceil(fmin(fmax(wanted, FEWEST_STRETCHES), MOST_STRETCHES) / threads);
}

/* The first round is slow: it touches the memory, here, so that the pages lie near this thread. */
static void *run_loop(void *argument)
{
    Runner *runner = argument;
    if (runner->calls == 0)
        memset(runner->memory, 0, runner->stretches * STRETCH_BYTES);
    runner->done = 0;
    do {
        const size_t stretch = runner->calls++ % runner->stretches;
        runner->done += runner->loop(runner->memory + stretch * STRETCH_BYTES);
    } while (now_ms() < runner->deadline);
    return NULL;
}

/* New threads may share one processor for longer than a round lasts. So the allowed processors are
 * dealt out among them, where there are enough. */
static void deal_processors(int32_t index, int32_t count, pthread_attr_t *attributes)
{
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) != 0 || CPU_COUNT(&set) < count)
        return;
    for (int processor = 0, dealt = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &set) && dealt++ % count != index)
            CPU_CLR(processor, &set);
    pthread_attr_setaffinity_np(attributes, sizeof set, &set);
}

static bool start_runner(Runner *runner, int32_t index, int32_t count, double deadline)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    deal_processors(index, count, &attributes);
    runner->deadline = deadline;
    const bool started = pthread_create(&runner->thread, &attributes, run_loop, runner) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static double best_rate(Runner *runners, int32_t count)
{
    double rate = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now_ms();
        int32_t started = 0;
        while (started < count && start_runner(&runners[started], started, count, start + ROUND_MS))
            started++;
        double done = 0;
        for (int32_t k = 0; k < started; k++) {
            pthread_join(runners[k].thread, NULL);
            done += runners[k].done;
        }
        if (started < count)
            return NAN;
        rate = fmax(rate, 1e3 * done / (now_ms() - start));
    }
    return rate;
}

/* Each thread gets so many stretches. NAN if the system refuses the memory or the threads. */
static double measure(Loop loop, int32_t threads, size_t stretches)
{
    const size_t bytes = stretches * STRETCH_BYTES;
    char *memory = aligned_alloc(STRETCH_BYTES, (size_t)threads * bytes);
    Runner *runners = calloc((size_t)threads, sizeof *runners);
    for (int32_t k = 0; memory && runners && k < threads; k++)
        runners[k] =
            (Runner){.memory = memory + (size_t)k * bytes, .stretches = stretches, .loop = loop};
    const double rate = memory && runners ? best_rate(runners, threads) : NAN;
    free(memory);
    free(runners);
    return rate;
}

Status measure_cpu_ceilings(const char *kernels, int32_t workers, SDSType precision,
                            Ceilings *ceilings)
{
    /* The default is a thread for each processor. More would only get in each other's way. */
    SDSTuning defaults = {.size = sizeof defaults};
    TRY(check_library(sds_default_tuning(SDS_BACKEND_CPU, &defaults)));
    const int32_t threads = workers < defaults.threads ? workers : defaults.threads;

    const Loops *loops = find_loops(kernels);
    *ceilings = (Ceilings){.cache_bytes = last_cache_bytes(), .source = "measured"};
    ceilings->flop_rate = measure(loops->compute, threads, 1);
    if (isnan(ceilings->flop_rate))
        return complain(STATUS_OTHER, "could not start %d threads to measure the machine", threads);
    if (precision == SDS_FLOAT32)
        ceilings->flop_rate *= 2; /* the same instructions, on twice the lanes */
    ceilings->byte_rate =
        measure(loops->stream, threads, count_stretches(ceilings->cache_bytes, threads));
    return STATUS_OK;
}
