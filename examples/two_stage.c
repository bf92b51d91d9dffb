/* A two-stage stochastic QP, solved by a batch of Schur complements and checked against the whole
 * system. Exit status: 0 they agree, 1 they do not, 2 bad usage, 77 no such back end on this
 * machine.
 *
 * A plant fixes its production x for each period before it knows the yield and the demand. In each
 * scenario it then buys u and keeps a stock z:
 *
 *     minimize    the mean over the scenarios of (x'x + PRICE u'u + STORAGE z'z) / 2
 *     subject to  z[t] - z[t - 1] - u[t] - yield x[t] = -demand[t]
 *
 * The KKT matrices of the scenarios have one pattern, and share only the rows of x. So the sum of
 * their Schur complements on those rows is the matrix for x alone. */
#include <math.h>
#include <sds/sds.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };
enum { SCENARIOS = 16, PERIODS = 6 };

/* A scenario's rows: purchases, stocks, multipliers and production. */
enum { U = 0, Z = PERIODS, LAMBDA = 2 * PERIODS, X = 3 * PERIODS, ORDER = 4 * PERIODS };
enum { ENTRIES = 7 * PERIODS - 1, WHOLE_ORDER = SCENARIOS * X + PERIODS };

static const double PRICE = 5, STORAGE = 0.1, TOLERANCE = 1e-12;

typedef struct {
    int32_t rows[ENTRIES], columns[ENTRIES];
    double values[SCENARIOS][ENTRIES], b[SCENARIOS][ORDER];
} Scenarios;

static void require(SDSStatus status)
{
    if (status == SDS_OK)
        return;
    fprintf(stderr, "two_stage: %s\n", sds_error_message());
    exit(status == SDS_ERROR_NOT_SUPPORTED ? EXIT_SKIPPED : EXIT_FAILURE);
}

static void describe_scenario(Scenarios *all, int s)
{
    const double yield = 0.8 + 0.2 * sin(s);
    for (int t = 0, count = 0; t < PERIODS; t++) {
        const struct {
            int32_t row, column;
            double value;
        } entries[] = {{U + t, U + t, PRICE},      {Z + t, Z + t, STORAGE},
                       {X + t, X + t, 1},          {LAMBDA + t, U + t, -1},
                       {LAMBDA + t, Z + t, 1},     {X + t, LAMBDA + t, -yield},
                       {LAMBDA + t, Z + t - 1, -1}};
        for (int k = 0; k < (t > 0 ? 7 : 6); k++, count++) {
            all->rows[count] = entries[k].row;
            all->columns[count] = entries[k].column;
            all->values[s][count] = entries[k].value;
        }
        all->b[s][LAMBDA + t] = -(10 + 4 * cos(t + 0.7 * s));
    }
}

static SDSSolver *create(SDSBackend backend, int n, int nnz, const int32_t *rows,
                         const int32_t *columns, const void *values)
{
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = n,
                              .nnz = nnz,
                              .rows = rows,
                              .columns = columns,
                              .values = values,
                              .format = SDS_TRIPLETS,
                              .view = SDS_LOWER,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64};
    SDSSolver *solver = NULL;
    require(sds_create(&matrix, SDS_INDEFINITE, backend, NULL, &solver));
    return solver;
}

/* In place. It destroys the solver. */
static void solve_once(SDSSolver *solver, double *b)
{
    require(sds_analyze(solver));
    require(sds_factorize(solver));
    require(sds_solve(solver, b, b, 1, 0, 0));
    sds_destroy(solver);
}

/* Adds the scenarios' Schur complements and the ends of their condensed vectors, and puts x there.
 */
static void solve_first_stage(double schur[SCENARIOS][PERIODS][PERIODS], double w[SCENARIOS][ORDER])
{
    enum { TRIANGLE = PERIODS * (PERIODS + 1) / 2 };
    int32_t rows[TRIANGLE], columns[TRIANGLE];
    double sum[TRIANGLE] = {0}, x[PERIODS] = {0};
    for (int s = 0; s < SCENARIOS; s++)
        for (int i = 0, k = 0; i < PERIODS; i++) {
            x[i] += w[s][X + i];
            for (int j = 0; j <= i; j++, k++) {
                rows[k] = i;
                columns[k] = j;
                sum[k] += schur[s][j][i];
            }
        }
    solve_once(create(SDS_BACKEND_CPU, PERIODS, TRIANGLE, rows, columns, sum), x);
    for (int s = 0; s < SCENARIOS; s++)
        memcpy(&w[s][X], x, sizeof x);
}

static void solve_by_scenarios(const Scenarios *all, SDSBackend backend, double w[SCENARIOS][ORDER])
{
    const int32_t members = SCENARIOS;
    int32_t shared[PERIODS];
    for (int t = 0; t < PERIODS; t++)
        shared[t] = X + t;
    SDSSolver *solver = create(backend, ORDER, ENTRIES, all->rows, all->columns, all->values);
    require(sds_set_param(solver, "ubatch_size", SDS_INT32, &members, 1));
    require(sds_set_param(solver, "schur_rows", SDS_INT32, shared, PERIODS));
    require(sds_analyze(solver));

    double schur[SCENARIOS][PERIODS][PERIODS];
    require(sds_factorize(solver));
    require(sds_get_schur(solver, schur, 0));
    require(sds_execute(solver, SDS_PHASE_CONDENSATION,
                        &(SDSVectors){sizeof(SDSVectors), w, all->b, .count = 1}));
    solve_first_stage(schur, w);
    require(sds_execute(solver, SDS_PHASE_EXPANSION,
                        &(SDSVectors){sizeof(SDSVectors), w, w, .count = 1}));
    sds_destroy(solver);
}

static int32_t row_in_whole(int s, int32_t row)
{
    return row < X ? s * X + row : SCENARIOS * X + row - X;
}

/* The scenarios' entries in the rows of x add up. */
static void solve_whole(const Scenarios *all, SDSBackend backend, double w[WHOLE_ORDER])
{
    int32_t rows[SCENARIOS * ENTRIES], columns[SCENARIOS * ENTRIES];
    for (int s = 0; s < SCENARIOS; s++) {
        for (int k = 0; k < ENTRIES; k++) {
            rows[s * ENTRIES + k] = row_in_whole(s, all->rows[k]);
            columns[s * ENTRIES + k] = row_in_whole(s, all->columns[k]);
        }
        for (int row = 0; row < ORDER; row++)
            w[row_in_whole(s, row)] += all->b[s][row];
    }
    solve_once(create(backend, WHOLE_ORDER, SCENARIOS * ENTRIES, rows, columns, all->values), w);
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "auto";
    const SDSBackend backend = strcmp(name, "cpu") == 0    ? SDS_BACKEND_CPU
                               : strcmp(name, "cuda") == 0 ? SDS_BACKEND_CUDA
                                                           : SDS_BACKEND_AUTO;
    if (argc > 2 || (backend == SDS_BACKEND_AUTO && strcmp(name, "auto") != 0)) {
        fprintf(stderr, "usage: two_stage [auto|cpu|cuda]\n");
        return EXIT_USAGE;
    }
    static Scenarios all;
    static double by_scenarios[SCENARIOS][ORDER], whole[WHOLE_ORDER];
    for (int s = 0; s < SCENARIOS; s++)
        describe_scenario(&all, s);
    solve_by_scenarios(&all, backend, by_scenarios);
    solve_whole(&all, backend, whole);

    double squared_difference = 0, squared_size = 0;
    for (int s = 0; s < SCENARIOS; s++)
        for (int row = 0; row < ORDER; row++) {
            squared_difference += pow(by_scenarios[s][row] - whole[row_in_whole(s, row)], 2);
            squared_size += pow(whole[row_in_whole(s, row)], 2);
        }
    const double difference = sqrt(squared_difference / squared_size);
    printf("production:");
    for (int t = 0; t < PERIODS; t++)
        printf(" %.3f", by_scenarios[0][X + t]);
    printf("\nrelative difference from the whole system's solution: %.1e\n", difference);
    return difference <= TOLERANCE ? EXIT_SUCCESS : EXIT_FAILURE;
}
