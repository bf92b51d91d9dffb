/* Times a refactorization and a solve by SDS and by MUMPS, with one thread a rank. The contenders
 * take turns, so a ratio compares two steps of the same round.
 *
 *     mpirun -np P PROGRAM MATRIX [spd|symmetric] [ROUNDS]
 *
 * Give each rank a core, and leave Open MPI's mpi_yield_when_idle off: MUMPS polls so often that
 * yielding adds half to its time. If OpenBLAS names older kernels than the processor could run, set
 * OPENBLAS_CORETYPE. */
#include <malloc.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "contender.h"
#include "timing/accuracy.h"

enum { MOST_ROUNDS = 1000, REFERENCE = 2, TURN_MS = 200 };

/* The largest backward error of an answer that counts. */
static const double TOLERANCE = 1e-8;

static Contender contenders[] = {
    {"SDS without MPI", analyze_sds, MPI_COMM_SELF, .option = WITHOUT_MPI},
    {"SDS", analyze_sds, MPI_COMM_SELF, .option = WITH_MPI},
    [REFERENCE] = {"SDS", analyze_sds, MPI_COMM_WORLD, .option = WITH_MPI},
    {"SDS, entries dealt in turn", analyze_sds, MPI_COMM_WORLD, .option = WITH_MPI,
     .layout = DEALT},
#ifdef WITH_MUMPS
    {"MUMPS, AMD", analyze_mumps, MPI_COMM_WORLD, .option = AMD},
    {"MUMPS, AMF", analyze_mumps, MPI_COMM_WORLD, .option = AMF},
    {"MUMPS, AMF, centralized", analyze_mumps, MPI_COMM_WORLD, .option = AMF, .layout = CENTRAL},
    {"MUMPS, PORD", analyze_mumps, MPI_COMM_WORLD, .option = PORD},
    {"MUMPS, SDS's order", analyze_mumps, MPI_COMM_WORLD, .option = SDS_ORDER},
#endif
};
enum { CONTENDERS = sizeof contenders / sizeof *contenders };

/* Only rank 0's are complete. */
static struct {
    double times[MOST_ROUNDS], error, heap_bytes;
} results[CONTENDERS];

static int rank, ranks;
static System whole; /* on every rank */
static double *x;

static int ranks_of(const Contender *c)
{
    return c->comm == MPI_COMM_SELF ? 1 : ranks;
}

/* A rank that spun in a barrier would slow one that works alone. */
static void sleep_until_all_arrive(void)
{
    MPI_Request request;
    int done = 0;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
        usleep(1000);
}

static double largest_of(const Contender *c, double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, c->comm);
    return value;
}

/* A becomes D A D and back, where D holds powers of two of either sign: the factor has other
 * entries, but the same inertia and rounding. The solution is new in each round. */
static void change_system(int round)
{
    static const double scales[] = {1, -2, 0.5, -1, 2, -0.5};
    const SparseMatrix *a = &whole.matrix;
    unsigned short seed[3] = {1, 2, 3}, round_seed[3] = {4, 5, (unsigned short)round};
    for (int32_t i = 0; i < a->n; i++)
        x[i] = pow(scales[nrand48(seed) % (sizeof scales / sizeof *scales)], round % 2 ? -1 : 1);
    for (int32_t j = 0; j < a->n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++)
            a->values[k] *= x[a->rows[k]] * x[j];
    for (int32_t i = 0; i < a->n; i++)
        x[i] = 1 + erand48(round_seed);
    multiply(&whole, x, whole.b.values);
}

static void take_share(Contender *c)
{
    const SparseMatrix *a = &whole.matrix;
    const int64_t owners = c->layout == CENTRAL ? 1 : ranks_of(c);
    c->nnz = c->owned_count = 0;
    for (int32_t j = 0; j < a->n; j++) {
        const bool owned = a->starts[j] * owners / (a->nnz + 1LL) == rank;
        if (owned) {
            c->owned_rows[c->owned_count] = j + 1;
            c->b[c->owned_count++] = whole.b.values[j];
        }
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++)
            if (c->layout == DEALT ? k % owners == rank : owned) {
                c->rows[c->nnz] = a->rows[k] + 1;
                c->columns[c->nnz] = j + 1;
                c->values[c->nnz++] = a->values[k];
            }
    }
}

static double heap_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.hblkhd + heap.uordblks);
}

/* Returns what the analysis adds to the heap, on the rank where that is most. */
static double prepare(Contender *c, SDSStructure structure)
{
    const int32_t n = c->n = whole.matrix.n, nnz = whole.matrix.nnz;
    require(ALLOCATE(c->rows, nnz));
    require(ALLOCATE(c->columns, nnz));
    require(ALLOCATE(c->values, nnz));
    require(ALLOCATE(c->owned_rows, n));
    require(ALLOCATE(c->b, n));
    require(ALLOCATE(c->x_rows, n));
    require(ALLOCATE(c->x, n));
    take_share(c);
    c->x_count = c->owned_count;
    memcpy(c->x_rows, c->owned_rows, n * sizeof *c->x_rows);
    const double before = heap_in_use();
    c->analyze(c, structure);
    return largest_of(c, heap_in_use() - before);
}

/* An optimizer takes one step after another, with its caches warm and its cores awake. So a turn
 * repeats the step for a while, and only the last one counts. */
static double time_step(Contender *c)
{
    double ms = 0, spent = 0;
    take_share(c);
    MPI_Barrier(c->comm);
    while (spent < TURN_MS) {
        const double start = now_ms();
        c->step(c);
        ms = largest_of(c, now_ms() - start);
        spent += ms;
    }
    return ms;
}

static double check_answer(const Contender *c)
{
    double error = 0;
    memset(x, 0, c->n * sizeof *x);
    for (int32_t k = 0; k < c->x_count; k++)
        x[c->x_rows[k] - 1] = c->x[k];
    MPI_Allreduce(MPI_IN_PLACE, x, c->n, MPI_DOUBLE, MPI_SUM, c->comm);
    if (rank == 0)
        require(backward_error(&whole, x, 1, &error));
    if (!(error <= TOLERANCE))
        require(complain(STATUS_NUMERICAL, "%s: the backward error is %.1e", c->name, error));
    return error;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of the times, each divided by its round's unit if there are `units`. */
static double median_of(const double *times, const double *units, int rounds)
{
    double samples[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++)
        samples[round] = times[round] / (units ? units[round] : 1);
    qsort(samples, rounds, sizeof *samples, compare);
    return (samples[(rounds - 1) / 2] + samples[rounds / 2]) / 2;
}

static void print_results(int rounds)
{
#ifdef WITH_MUMPS
    print_mumps_version();
#endif
    printf("Medians of %d rounds. Memory is that of the largest rank after the analysis.\n\n"
           "| Solver | Ranks | Step, ms | Ratio | Backward error | Stated, MB | Heap, MB |\n"
           "| --- | --- | --- | --- | --- | --- | --- |\n",
           rounds);
    for (int k = 0; k < CONTENDERS; k++) {
        const Contender *c = &contenders[k];
        printf("| %s | %d | %.4g | %.2f | %.1e |", c->name, ranks_of(c),
               median_of(results[k].times, NULL, rounds),
               median_of(results[k].times, results[REFERENCE].times, rounds), results[k].error);
        if (c->stated_bytes > 0)
            printf(" %.1f | %.1f |\n", 1e-6 * c->stated_bytes, 1e-6 * results[k].heap_bytes);
        else
            printf(" | |\n");
    }
}

/* Round 0 analyses and touches the factors' memory, so its times are dropped. */
static void run_round(int round, SDSStructure structure)
{
    change_system(round);
    for (int k = 0; k < CONTENDERS; k++) {
        Contender *c = &contenders[k];
        if (rank < ranks_of(c)) {
            if (round == 0)
                results[k].heap_bytes = prepare(c, structure);
            results[k].times[round == 0 ? 0 : round - 1] = time_step(c);
            results[k].error = fmax(results[k].error, check_answer(c));
        }
        sleep_until_all_arrive();
    }
}

static Status run(int count, char **arguments)
{
    const bool definite = count > 2 && strcmp(arguments[2], "spd") == 0;
    int next = definite || (count > 2 && strcmp(arguments[2], "symmetric") == 0) ? 3 : 2;
    char *end = "";
    const long rounds = next < count ? strtol(arguments[next++], &end, 10) : 11;
    if (next != count || *end || rounds < 1 || rounds > MOST_ROUNDS)
        return rank > 0 ? STATUS_INPUT
                        : complain(STATUS_INPUT, "usage: %s MATRIX [spd|symmetric] [ROUNDS, to %d]",
                                   arguments[0], MOST_ROUNDS);
    FileError error;
    require(check_file(read_matrix(arguments[1], &whole.matrix, &error), &error));
    whole.b = (Vectors){.n = whole.matrix.n, .count = 1};
    require(ALLOCATE(whole.b.values, whole.b.n));
    require(ALLOCATE(whole.signs, whole.b.n));
    require(ALLOCATE(x, whole.b.n));
    for (int round = 0; round <= rounds; round++)
        run_round(round, definite ? SDS_SPD : SDS_SYMMETRIC);
    if (rank == 0)
        print_results((int)rounds);
    for (Contender *c = contenders; c < contenders + CONTENDERS; c++)
        if (c->solver)
            c->destroy(c);
    return STATUS_OK;
}

int main(int count, char **arguments)
{
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const Status status = run(count, arguments);
    MPI_Finalize();
    return status;
}
