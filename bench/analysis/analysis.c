/* Compares the whole analysis (sds_create and sds_analyze) with CHOLMOD's: its time, the flops that
 * it leaves, and the memory of a factorization. Each measurement has a process of its own, and the
 * contestants take turns. */
#include <sds/sds.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef WITH_CHOLMOD
#include <cholmod.h>
#endif

#include "base/clock.h"
#include "patterns.h"

enum { ROUNDS = 3, ENOUGH_MS = 2000 }; /* an analysis that takes so long is not repeated */

/* Without arguments: patterns that are hard on an analysis, each at a tenth of its size too. */
static const char *const pairs[][2] = {
    {"diag:100000", "diag:1000000"},
    {"factor:400:300", "factor:4000:300"},
    {"factor:3000:60", "factor:30000:60"},
    {"rows:15000:80", "rows:150000:80"},
    {"scenarios:400:100:120", "scenarios:4000:100:120"},
    {"scenarios:1010:100:120", "scenarios:10100:100:120"},
    {"lsq:10000:300:10", "lsq:100000:300:10"},
    {"lsq:2000:1000:40", "lsq:20000:1000:40"},
    {"lsq:760:1850:44", "lsq:7600:1850:44"},
    {"transport:316:316", "transport:1000:1000"},
    {"chain:100000", "chain:1000000"},
};

typedef struct {
    bool valid;
    double milliseconds, helpers_ms; /* the second is the processor time of the other threads */
    double megabytes, flops;
} Result;

typedef enum { ON_ONE_THREAD, ON_TWO_THREADS, FOR_CUDA, BY_CHOLMOD, CONTESTANTS } Contestant;

static double processor_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static Result measure_sds(const SparseMatrix *matrix, Contestant contestant)
{
    const SDSBackend backend = contestant == FOR_CUDA ? SDS_BACKEND_CUDA : SDS_BACKEND_CPU;
    const SDSMatrix description = {.size = sizeof description,
                                   .n = matrix->n,
                                   .nnz = matrix->nnz,
                                   .rows = matrix->rows,
                                   .columns = matrix->starts,
                                   .format = SDS_CSC,
                                   .view = SDS_LOWER,
                                   .index_type = SDS_INT32,
                                   .value_type = SDS_FLOAT64};
    SDSTuning tuning = {.size = sizeof tuning};
    if (sds_default_tuning(backend, &tuning) != SDS_OK)
        return (Result){0}; /* there is no such device */
    tuning.threads = contestant == ON_ONE_THREAD ? 1 : 2;
    SDSSolver *solver = NULL;
    const double start = now_ms();
    Result result = {.valid =
                         sds_create(&description, SDS_SPD, backend, &tuning, &solver) == SDS_OK &&
                         sds_analyze(solver) == SDS_OK};
    result.milliseconds = now_ms() - start;
    int64_t bytes[2] = {0};
    result.valid = result.valid &&
                   sds_get_param(solver, "memory_estimates", SDS_INT64, bytes, 2) == SDS_OK &&
                   sds_get_param(solver, "flops", SDS_FLOAT64, &result.flops, 1) == SDS_OK;
    result.helpers_ms =
        processor_ms(CLOCK_PROCESS_CPUTIME_ID) - processor_ms(CLOCK_THREAD_CPUTIME_ID);
    result.megabytes = 1e-6 * (double)bytes[contestant == FOR_CUDA];
    if (!result.valid)
        fprintf(stderr, "SDS failed: %s\n", sds_error_message());
    sds_destroy(solver);
    return result;
}

/* With its defaults. The matrix is ours, so its peak leaves that out, as SDS's count does. */
static Result measure_cholmod(const SparseMatrix *matrix)
{
    Result result = {0};
#ifdef WITH_CHOLMOD
    cholmod_sparse sparse = {.nrow = matrix->n,
                             .ncol = matrix->n,
                             .nzmax = matrix->nnz,
                             .p = matrix->starts,
                             .i = matrix->rows,
                             .x = matrix->values,
                             .stype = -1,
                             .itype = CHOLMOD_INT,
                             .xtype = CHOLMOD_REAL,
                             .dtype = CHOLMOD_DOUBLE,
                             .sorted = true,
                             .packed = true};
    cholmod_common common;
    cholmod_start(&common);
    const double start = now_ms();
    cholmod_factor *factor = cholmod_analyze(&sparse, &common);
    result.milliseconds = now_ms() - start;
    result.valid = factor && cholmod_factorize(&sparse, factor, &common);
    result.megabytes = 1e-6 * (double)common.memory_usage;
    result.flops = common.fl;
    cholmod_free_factor(&factor, &common);
    cholmod_finish(&common);
#else
    (void)matrix;
#endif
    return result;
}

static Result measure_apart(const SparseMatrix *matrix, Contestant contestant)
{
    Result result = {0};
    int ends[2];
    if (pipe(ends) != 0)
        return result;
    const pid_t child = fork();
    if (child == 0) {
        result =
            contestant == BY_CHOLMOD ? measure_cholmod(matrix) : measure_sds(matrix, contestant);
        _exit(write(ends[1], &result, sizeof result) != sizeof result);
    }
    close(ends[1]);
    if (read(ends[0], &result, sizeof result) != sizeof result)
        result.valid = false;
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    return result;
}

static void print_figure(bool is_known, double value)
{
    if (is_known)
        printf(value < 10 ? " %.2f |" : " %.0f |", value);
    else
        printf(" |");
}

/* While the second thread works, so does the first. For the rest of the time it is alone. */
static double serial_percent(const Result *two)
{
    return 100 * (two->milliseconds - two->helpers_ms) / (two->milliseconds + two->helpers_ms);
}

static void print_row(const char *name, const Result *best, double smaller_ms)
{
    const Result *ours = &best[ON_TWO_THREADS], *peer = &best[BY_CHOLMOD];
    printf("| %s |", name);
    print_figure(true, best[ON_ONE_THREAD].milliseconds);
    print_figure(true, ours->milliseconds);
    print_figure(smaller_ms > 0, ours->milliseconds / smaller_ms);
    print_figure(true, serial_percent(ours));
    print_figure(peer->valid, peer->milliseconds);
    print_figure(true, ours->megabytes);
    print_figure(best[FOR_CUDA].valid, best[FOR_CUDA].megabytes);
    print_figure(peer->valid, peer->megabytes);
    print_figure(peer->valid, ours->megabytes / peer->megabytes);
    print_figure(true, 1e-6 * ours->flops);
    print_figure(peer->valid, 1e-6 * peer->flops);
    printf("\n");
    fflush(stdout);
}

/* Returns SDS's time, or 0 after a failure. `smaller_ms` is that for a smaller size, or 0. */
static double compare(const char *name, double smaller_ms)
{
    SparseMatrix matrix = {0};
    Result best[CONTESTANTS] = {0};
    const bool loaded = load_pattern(name, &matrix);
    for (int32_t round = 0; loaded && round < ROUNDS; round++) {
        for (Contestant c = 0; c < CONTESTANTS; c++) {
            if (best[c].milliseconds > ENOUGH_MS)
                continue;
            const Result result = measure_apart(&matrix, c);
            if (result.valid && (!best[c].valid || result.milliseconds < best[c].milliseconds))
                best[c] = result;
        }
    }
    free_matrix(&matrix);
    if (!best[ON_ONE_THREAD].valid || !best[ON_TWO_THREADS].valid)
        return 0;
    print_row(name, best, smaller_ms);
    return best[ON_TWO_THREADS].milliseconds;
}

int main(int argc, char **argv)
{
    if (argc > 1 && argv[1][0] == '-') {
        fprintf(stderr, "usage: bench-analysis [PATTERN]...\n%s", pattern_names);
        return EXIT_FAILURE;
    }
    puts("| Pattern | 1 thread, ms | 2 threads, ms | Growth | Serial, % | CHOLMOD, ms | MB | CUDA, "
         "MB "
         "| CHOLMOD, MB | Ratio | Mflop | CHOLMOD, Mflop |\n"
         "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    fflush(stdout);
    bool fine = true;
    for (int a = 1; fine && a < argc; a++)
        fine = compare(argv[a], 0) > 0;
    for (size_t p = 0; fine && argc == 1 && p < sizeof pairs / sizeof *pairs; p++) {
        const double smaller_ms = compare(pairs[p][0], 0);
        fine = smaller_ms > 0 && compare(pairs[p][1], smaller_ms) > 0;
    }
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
