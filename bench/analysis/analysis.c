/* Compares the whole analysis (sds_create and sds_analyze) with METIS_NodeND alone: time, peak
 * memory and fill. Each measurement has a process of its own, and the contestants take turns. */
#include <inttypes.h>
#include <metis.h>
#include <sds/sds.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "patterns.h"

enum { ROUNDS = 3 };

typedef struct {
    const char *name;
    SDSBackend backend;
    const char *ordering; /* `reordering_alg`; NULL for METIS_NodeND alone */
} Contestant;

static const Contestant contestants[] = {
    {"METIS_NodeND", SDS_BACKEND_CPU, NULL},
    {"SDS, cpu", SDS_BACKEND_CPU, "auto"},
    {"SDS, cuda", SDS_BACKEND_CUDA, "auto"},
    {"SDS, cpu, amd", SDS_BACKEND_CPU, "amd"},
};
enum { CONTESTANTS = sizeof contestants / sizeof *contestants };

typedef struct {
    bool valid;
    double milliseconds, megabytes;
    int64_t exact_nnz;
    double flops;
} Result;

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024e-6 * (double)usage.ru_maxrss;
}

static void start_meters(Result *result)
{
    *result = (Result){.megabytes = peak_megabytes(), .milliseconds = now_ms()};
}

static void stop_meters(Result *result)
{
    result->milliseconds = now_ms() - result->milliseconds;
    result->megabytes = peak_megabytes() - result->megabytes;
}

/* Both triangles without the diagonal. */
static void build_graph(const SparseMatrix *matrix, idx_t *start, idx_t *neighbour)
{
    for (int32_t column = 0; column < matrix->n; column++) {
        for (int32_t k = matrix->starts[column]; k < matrix->starts[column + 1]; k++) {
            start[column] += matrix->rows[k] != column;
            start[matrix->rows[k]] += matrix->rows[k] != column;
        }
    }
    for (int32_t vertex = 0; vertex < matrix->n; vertex++)
        start[vertex + 1] += start[vertex];
    for (int32_t column = matrix->n - 1; column >= 0; column--) {
        for (int32_t k = matrix->starts[column + 1] - 1; k >= matrix->starts[column]; k--) {
            if (matrix->rows[k] == column)
                continue;
            neighbour[--start[column]] = matrix->rows[k];
            neighbour[--start[matrix->rows[k]]] = column;
        }
    }
}

static bool time_metis(const SparseMatrix *matrix, idx_t *order, Result *result)
{
    idx_t n = matrix->n, *inverse = allocate(n, sizeof(idx_t));
    idx_t *start = allocate(n + 1, sizeof(idx_t));
    idx_t *neighbour = allocate(2 * (int64_t)matrix->nnz, sizeof(idx_t));
    build_graph(matrix, start, neighbour);
    start_meters(result);
    const int code = METIS_NodeND(&n, start, neighbour, NULL, NULL, order, inverse);
    stop_meters(result);
    free(neighbour);
    free(start);
    free(inverse);
    return code == METIS_OK;
}

static bool analyze(const SparseMatrix *matrix, const Contestant *contestant, const idx_t *order,
                    SDSSolver **solver)
{
    const SDSMatrix description = {.size = sizeof description,
                                   .n = matrix->n,
                                   .nnz = matrix->nnz,
                                   .rows = matrix->rows,
                                   .columns = matrix->starts,
                                   .format = SDS_CSC,
                                   .view = SDS_LOWER,
                                   .index_type = SDS_INT32,
                                   .value_type = SDS_FLOAT64};
    const SDSType order_type = sizeof(idx_t) == sizeof(int64_t) ? SDS_INT64 : SDS_INT32;
    if (sds_create(&description, SDS_SYMMETRIC, contestant->backend, NULL, solver) != SDS_OK)
        return false;
    const SDSStatus set =
        order ? sds_set_param(*solver, "user_perm", order_type, order, matrix->n)
              : sds_set_param(*solver, "reordering_alg", SDS_TEXT, contestant->ordering, 0);
    return set == SDS_OK && sds_analyze(*solver) == SDS_OK;
}

static bool measure(const SparseMatrix *matrix, const Contestant *contestant, Result *result)
{
    SDSTuning tuning = {.size = sizeof tuning};
    if (sds_default_tuning(contestant->backend, &tuning) != SDS_OK)
        return false; /* there is no such device */
    SDSSolver *solver = NULL;
    bool done;
    if (contestant->ordering) {
        start_meters(result);
        done = analyze(matrix, contestant, NULL, &solver);
        stop_meters(result);
    } else {
        idx_t *order = allocate(matrix->n, sizeof(idx_t));
        done = time_metis(matrix, order, result) && analyze(matrix, contestant, order, &solver);
        free(order);
    }
    done = done && sds_get_param(solver, "exact_nnz", SDS_INT64, &result->exact_nnz, 1) == SDS_OK &&
           sds_get_param(solver, "flops", SDS_FLOAT64, &result->flops, 1) == SDS_OK;
    if (!done)
        fprintf(stderr, "%s failed: %s\n", contestant->name, sds_error_message());
    sds_destroy(solver);
    return done;
}

static Result measure_apart(const SparseMatrix *matrix, const Contestant *contestant)
{
    Result result = {0};
    int ends[2];
    if (pipe(ends) != 0)
        return result;
    const pid_t child = fork();
    if (child == 0) {
        result.valid = measure(matrix, contestant, &result);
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

/* Returns whether METIS and the CPU back end both ran. */
static bool compare(const char *name, const SparseMatrix *matrix)
{
    Result best[CONTESTANTS] = {0};
    for (int32_t round = 0; round < ROUNDS; round++) {
        for (int32_t c = 0; c < CONTESTANTS; c++) {
            const Result result = measure_apart(matrix, &contestants[c]);
            if (result.valid && (!best[c].valid || result.milliseconds < best[c].milliseconds))
                best[c] = result;
        }
    }
    printf("%s: n = %d, nnz = %d\n", name, matrix->n, matrix->nnz);
    printf("  %-14s %10s %9s %9s %12s %9s %12s\n", "", "ms", "of METIS", "peak MB", "nnz(L)",
           "of METIS", "MFlop");
    for (int32_t c = 0; c < CONTESTANTS && best[0].valid; c++)
        if (best[c].valid)
            printf("  %-14s %10.2f %9.3f %9.1f %12" PRId64 " %9.3f %12.1f\n", contestants[c].name,
                   best[c].milliseconds, best[c].milliseconds / best[0].milliseconds,
                   best[c].megabytes, best[c].exact_nnz,
                   (double)best[c].exact_nnz / (double)best[0].exact_nnz, 1e-6 * best[c].flops);
    fflush(stdout);
    return best[0].valid && best[1].valid;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argv[1][0] == '-') {
        fputs("usage: bench-analysis (FILE | chain:N | mesh:N | bordered:N)...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int a = 1; a < argc; a++) {
        SparseMatrix matrix = {0};
        const bool compared = load_pattern(argv[a], &matrix) && compare(argv[a], &matrix);
        free_matrix(&matrix);
        if (!compared)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
