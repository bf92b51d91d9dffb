/* Times one solver on one matrix, at compare.py's bidding.
 *
 *     PROGRAM                                   lists the solver's settings
 *     PROGRAM MATRIX spd|symmetric|indefinite THREADS SETTING [RHS]
 *
 * The second form analyses and factorizes, and prints the solver's version and a line of JSON.
 * Then, for each line of input, it refactorizes and solves for that many milliseconds, and prints
 * another line of JSON. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "platform.h"
#include "timing/accuracy.h"

enum { MOST_REPEATS = 200 };

void *allocate(int64_t count, size_t element_bytes)
{
    void *array = calloc((size_t)count + 1, element_bytes);
    if (!array)
        exit(out_of_memory());
    return array;
}

void upper_triangle(const SparseMatrix *matrix, const int32_t *position, SparseMatrix *upper,
                    int32_t *place)
{
    const int32_t n = matrix->n;
    int32_t *next = allocate(n + 2, sizeof *next);
    *upper = (SparseMatrix){n, matrix->nnz, next, allocate(matrix->nnz, sizeof(int32_t)),
                            allocate(matrix->nnz, sizeof(double))};
    for (int pass = 0; pass < 2; pass++) { /* Count the columns' entries, then place them. */
        for (int32_t j = 0; j < n; j++)
            for (int32_t k = matrix->starts[j]; k < matrix->starts[j + 1]; k++) {
                const int32_t a = position ? position[matrix->rows[k]] : matrix->rows[k];
                const int32_t b = position ? position[j] : j, column = a > b ? a : b;
                if (pass == 0) {
                    next[column + 2]++;
                } else {
                    place[k] = next[column + 1]++;
                    upper->rows[place[k]] = a + b - column;
                }
            }
        for (int32_t j = 0; pass == 0 && j < n; j++)
            next[j + 2] += next[j + 1];
    }
}

/* Of the counts of negative eigenvalues so far. */
static int64_t fewest_negative = INT64_MAX, most_negative = -1;

void report_inertia(int64_t negative)
{
    fewest_negative = negative < fewest_negative ? negative : fewest_negative;
    most_negative = negative > most_negative ? negative : most_negative;
}

static void print_times(const char *name, const double *times, int32_t count)
{
    printf("\"%s\": [", name);
    for (int32_t i = 0; i < count; i++)
        printf("%s%.6f", i > 0 ? ", " : "", times[i]);
    printf("], ");
}

/* The steps solve two systems in turn, so that whatever a step takes from the last one is wrong. */
typedef struct {
    SparseMatrix *matrix; /* that the solver reads */
    System systems[2];
    double *first_x[2];
    double *x;
    int64_t steps;
    double worst_error, worst_residual; /* of all solutions so far */
    bool bits_repeat;
} Workload;

static double *duplicate(const double *values, int64_t count)
{
    return memcpy(allocate(count, sizeof *values), values, (size_t)count * sizeof *values);
}

/* The first system is A x = b, or A x = A 1 if b is NULL. The second has the matrix D A D, where D
 * holds powers of two of either sign: its factor has other entries than A's, but the same inertia
 * and rounding. For an indefinite problem D holds only signs, since magnitudes decide the pivots,
 * and a scaling or matching from the analysis must suit both systems. */
static System make_system(const Problem *problem, const double *b, bool second)
{
    static const double scales[] = {1, -2, 0.5, -1, 2, -0.5};
    const SparseMatrix *a = problem->matrix;
    const int32_t n = a->n;
    System system = {.matrix = *a,
                     .b = {n, 1, allocate(n, sizeof(double))},
                     .signs = allocate(n, sizeof(int32_t))};
    system.matrix.values = duplicate(a->values, a->nnz);
    double *d = allocate(n, sizeof *d), *x = allocate(n, sizeof *x);
    unsigned short seed[3] = {1, 2, 3};
    for (int32_t i = 0; i < n; i++) {
        d[i] = second ? scales[nrand48(seed) % (sizeof scales / sizeof *scales)] : 1;
        if (problem->indefinite)
            d[i] = copysign(1, d[i]);
        x[i] = second ? (1 + erand48(seed)) / d[i] : 1;
    }
    for (int32_t j = 0; j < n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++)
            system.matrix.values[k] *= d[a->rows[k]] * d[j];
    if (b)
        for (int32_t i = 0; i < n; i++)
            system.b.values[i] = d[i] * b[i];
    else
        multiply(&system, x, system.b.values);
    free(d);
    free(x);
    return system;
}

static bool take_step(Workload *work, double *factorization, double *solve)
{
    const System *system = &work->systems[work->steps++ % 2];
    memcpy(work->matrix->values, system->matrix.values, (size_t)work->matrix->nnz * sizeof(double));
    return platform_step(work->x, system->b.values, factorization, solve);
}

/* max |b - A x| / max |b| */
static double relative_residual(const System *system, const double *x)
{
    double *product = allocate(system->b.n, sizeof *product), residual = 0, size = DBL_MIN;
    multiply(system, x, product);
    for (int32_t i = 0; i < system->b.n; i++) {
        residual = fmax(residual, fmin(fabs(system->b.values[i] - product[i]), DBL_MAX));
        size = fmax(size, fabs(system->b.values[i]));
    }
    free(product);
    return fmin(residual / size, DBL_MAX / 2); /* finite as printed, since JSON has no infinity */
}

/* A solution that repeats its system's first needs no second check. */
static bool judge(Workload *work, int64_t step, const double *x)
{
    const int32_t n = work->matrix->n;
    double **first = &work->first_x[step % 2], error = 0;
    if (!*first)
        *first = duplicate(x, n);
    else if (memcmp(*first, x, (size_t)n * sizeof *x) == 0)
        return true;
    else
        work->bits_repeat = false;
    if (backward_error(&work->systems[step % 2], x, 1, &error) != STATUS_OK || !isfinite(error))
        return false;
    work->worst_error = fmax(work->worst_error, error);
    work->worst_residual =
        fmax(work->worst_residual, relative_residual(&work->systems[step % 2], x));
    return true;
}

/* The solutions are judged after the last step, so that the checks disturb no cache. */
static bool run_turn(Workload *work, double duration)
{
    double refactorization[MOST_REPEATS], solve[MOST_REPEATS], *solutions[MOST_REPEATS];
    const int64_t first_step = work->steps;
    int32_t count = 0;
    bool solved = true;
    for (const double end = now_ms() + duration;
         solved && (count == 0 || (count < MOST_REPEATS && now_ms() < end)); count++) {
        solved = take_step(work, &refactorization[count], &solve[count]);
        solutions[count] = duplicate(work->x, work->matrix->n);
    }
    for (int32_t k = 0; k < count; k++) {
        solved = solved && judge(work, first_step + k, solutions[k]);
        free(solutions[k]);
    }
    if (!solved)
        return false;
    printf("{");
    print_times("refactorization", refactorization, count);
    print_times("solve", solve, count);
    if (most_negative >= 0)
        printf("\"negative\": [%" PRId64 ", %" PRId64 "], ", fewest_negative, most_negative);
    printf("\"residual\": %.3e, ", work->worst_residual);
    printf("\"backward_error\": %.3e, \"bits_repeat\": %s}\n", work->worst_error,
           work->bits_repeat ? "true" : "false");
    return true;
}

static bool prepare(const Problem *problem, Workload *work)
{
    platform_open(problem);
    const double start = now_ms();
    if (!solver_analyze(problem))
        return false;
    const double analysis = now_ms() - start;
    double factorization, solve;
    if (!take_step(work, &factorization, &solve))
        return false;
    const double megabytes = platform_megabytes();
    if (!judge(work, 0, work->x))
        return false;
    print_solver_version();
    printf("\n{\"analysis\": %.6f, \"megabytes\": %.2f}\n", analysis, megabytes);
    return true;
}

static Status serve(const Problem *problem, SparseMatrix *matrix, const double *b)
{
    static Workload work;
    work = (Workload){.matrix = matrix,
                      .systems = {make_system(problem, b, false), make_system(problem, b, true)},
                      .bits_repeat = true};
    work.x = duplicate(work.systems[0].b.values, matrix->n); /* resident before memory is counted */

    bool solved = prepare(problem, &work);
    char line[64];
    while (solved && fflush(stdout) == 0 && fgets(line, sizeof line, stdin))
        solved = run_turn(&work, strtod(line, NULL));
    return solved ? STATUS_OK : STATUS_NUMERICAL;
}

int main(int count, char **arguments)
{
    if (count == 1) {
        for (const char *const *setting = solver_settings; *setting; setting++)
            puts(*setting);
        return STATUS_OK;
    }
    if (count != 5 && count != 6)
        return complain(STATUS_INPUT,
                        "usage: %s [MATRIX spd|symmetric|indefinite THREADS SETTING [RHS]]",
                        arguments[0]);
    static SparseMatrix matrix;
    static Vectors b;
    FileError error;
    TRY(check_file(read_matrix(arguments[1], &matrix, &error), &error));
    if (count == 6)
        TRY(check_file(read_vectors(arguments[5], matrix.n, &b, &error), &error));
    const Problem problem = {.matrix = &matrix,
                             .definite = strcmp(arguments[2], "spd") == 0,
                             .indefinite = strcmp(arguments[2], "indefinite") == 0,
                             .threads = (int32_t)strtol(arguments[3], NULL, 10),
                             .setting = arguments[4]};
    return serve(&problem, &matrix, b.values);
}
