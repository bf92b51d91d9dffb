/* Any series of calls on one solver of the back end BACKEND. A call gives the status that its place
 * in the series demands, and an answer that agrees with the dense matrix. */
#include "emulator.h"
#include "parameters.h"

enum { MOST_CALLS = 40 };

typedef struct {
    Choices choices;
    Problem problem;
    SDSSolver *solver;
    bool has_order, has_analysis, has_factor;
    bool may_stall; /* some analysis had a small spin_cap */
    bool has_limit; /* the analysis had a memory_limit */

    /* Of the last factorization. */
    Dense factored;
    bool is_checked;
    bool may_pivot;  /* it was checked, without check_steps */
    bool is_exact;   /* the matrix is dominant, and its factor may pivot or is not perturbed */
    bool is_current; /* the values have not changed since */
} Series;

static double rounding(const Series *series)
{
    const bool is_float = series->problem.matrix.value_type == SDS_FLOAT32;
    return 2 * MOST_ORDER * (is_float ? FLT_EPSILON : DBL_EPSILON);
}

static bool has_stalled(const Series *series, SDSStatus status)
{
    return status == SDS_ERROR_DEVICE && series->may_stall;
}

static bool could_not_pivot(const Series *series, SDSStatus status)
{
    return status == SDS_ERROR_TOO_LARGE && series->may_pivot && series->has_limit;
}

/* The matrix that the library calls A: the values, delta_w and delta_c. */
static void read_shifted(const Series *series, Dense *a)
{
    int32_t signs[MOST_ORDER];
    problem_to_dense(&series->problem, a);
    REQUIRE(sds_get_param(series->solver, "pivot_sign", SDS_INT32, signs, a->n) == SDS_OK);
    const double primal = setting(series->solver, "delta_w");
    const double dual = setting(series->solver, "delta_c");
    for (int32_t i = 0; i < a->n; i++)
        a->at[i][i] += signs[i] < 0 ? -dual : primal;
}

/* Such a matrix factors stably in any order, and its pivots have the signs of its diagonal. */
static bool is_dominant(const Dense *a, SDSStructure structure)
{
    for (int32_t i = 0; i < a->n; i++) {
        const double diagonal = structure == SDS_SPD ? a->at[i][i] : fabs(a->at[i][i]);
        double sum = 0;
        for (int32_t j = 0; j < a->n; j++)
            sum += fabs(a->at[i][j]);
        if (!(diagonal >= 1 && diagonal > 0.6 * sum && sum < 1e9))
            return false;
    }
    return true;
}

static int interrupt(void *calls_left)
{
    return --*(int32_t *)calls_left < 0;
}

static void analyze(Series *series)
{
    const SDSPhase phase = (SDSPhase)(SDS_PHASE_ANALYSIS - choose(&series->choices, 3));
    int32_t calls_left = rarely(&series->choices) ? choose(&series->choices, 8) : INT32_MAX;
    REQUIRE(sds_set_interrupt(series->solver, interrupt, &calls_left) == SDS_OK);
    const SDSStatus status = sds_execute(series->solver, phase, NULL);
    if (!(phase & SDS_PHASE_REORDERING) && !series->has_order)
        REQUIRE(status == SDS_ERROR_STATE);
    else if (calls_left < 0)
        REQUIRE(status == SDS_ERROR_INTERRUPTED);
    else if (status != SDS_OK)
        REQUIRE(status == SDS_ERROR_TOO_LARGE && setting(series->solver, "memory_limit") > 0);

    series->has_order |= status == SDS_OK;
    if (status == SDS_OK && (phase & SDS_PHASE_SYMBOLIC_FACTORIZATION)) {
        series->has_analysis = true;
        series->has_factor = false;
        series->has_limit = setting(series->solver, "memory_limit") > 0;
        series->may_stall |=
            BACKEND == SDS_BACKEND_CUDA && setting(series->solver, "spin_cap") < 1e3;
    }
}

static void factorize(Series *series)
{
    if (rarely(&series->choices)) {
        const int32_t steps = choose(&series->choices, 4);
        REQUIRE(sds_set_param(series->solver, "check_steps", SDS_INT32, &steps, 1) == SDS_OK);
    }
    const SDSStatus status = sds_factorize(series->solver);
    series->is_checked = setting(series->solver, "checked") != 0;
    series->may_pivot = series->is_checked && setting(series->solver, "check_steps") == 0;
    REQUIRE(status == (series->has_analysis ? SDS_OK : SDS_ERROR_STATE) ||
            could_not_pivot(series, status) || (series->may_pivot && has_stalled(series, status)));
    series->has_factor = status == SDS_OK;
    series->is_current = true;
    read_shifted(series, &series->factored);
    series->is_exact = is_dominant(&series->factored, series->problem.structure) &&
                       (series->may_pivot || (setting(series->solver, "static_shift") == 0 &&
                                              setting(series->solver, "pivot_epsilon") == 0));
}

static void read_inertia(Series *series)
{
    SDSInertia inertia = {.size = sizeof inertia};
    int64_t info = 0, negative = 0;
    const SDSStatus status = sds_get_inertia(series->solver, &inertia);
    if (has_stalled(series, status))
        return;
    REQUIRE(status == (series->has_factor ? SDS_OK : SDS_ERROR_STATE));
    REQUIRE(sds_get_info(series->solver, &info) == status);
    if (status != SDS_OK)
        return;
    const Dense *a = &series->factored;
    REQUIRE(inertia.positive + inertia.negative + inertia.zero == a->n);
    REQUIRE(info >= 0 && info <= a->n);
    REQUIRE(info > 0 ? inertia.zero > 0 : inertia.zero == 0 || series->may_pivot);
    for (int32_t i = 0; i < a->n; i++)
        negative += a->at[i][i] < 0;
    REQUIRE(!series->is_exact || (info == 0 && inertia.negative == negative && inertia.zero == 0));
}

static void change_values(Series *series)
{
    Problem *problem = &series->problem;
    if (choose(&series->choices, 2)) {
        const Array old = problem->values;
        problem->values = array_create(old.type, old.memory, problem->matrix.nnz);
        REQUIRE(sds_update(series->solver, problem->values.data) == SDS_OK);
        array_destroy(old);
    }
    problem_fill(problem, &series->choices);
    series->is_current = false;
}

typedef struct {
    Array array;
    int64_t ld;
} Columns;

/* Zeros, with a gap of the fuzzer's choice between the columns. */
static Columns create_columns(Series *series, int32_t count)
{
    const SDSMatrix *matrix = &series->problem.matrix;
    const int64_t ld = matrix->n + choose(&series->choices, 3);
    const int64_t length = count > 0 ? (count - 1) * ld + matrix->n : 0;
    const Columns columns = {array_create(matrix->value_type, matrix->value_memory, length), ld};
    for (int64_t k = 0; k < length; k++)
        array_set(columns.array, k, k % ld < matrix->n ? 0 : NAN);
    return columns;
}

static void fill_columns(const Series *series, Columns columns, int32_t count, Random random)
{
    for (int32_t k = 0; k < count; k++)
        for (int32_t i = 0; i < series->factored.n; i++)
            array_set(columns.array, k * columns.ld + i, random_between(&random, -1, 1));
}

/* Requires |b - A x| <= tolerance (|A| |x| + |b|) for each column, in the maximum norm. */
static void require_solution(const Dense *a, Columns x, Columns b, int32_t count, double tolerance)
{
    for (int32_t k = 0; k < count; k++) {
        long double residual = 0, a_norm = 0, x_norm = 0, b_norm = 0;
        for (int32_t i = 0; i < a->n; i++) {
            long double left = array_get(b.array, k * b.ld + i), row = 0;
            b_norm = fmaxl(b_norm, fabsl(left));
            x_norm = fmaxl(x_norm, fabs(array_get(x.array, k * x.ld + i)));
            for (int32_t j = 0; j < a->n; j++) {
                left -= (long double)a->at[i][j] * array_get(x.array, k * x.ld + j);
                row += fabs(a->at[i][j]);
            }
            REQUIRE(isfinite(left));
            residual = fmaxl(residual, fabsl(left));
            a_norm = fmaxl(a_norm, row);
        }
        REQUIRE(residual <= tolerance * (a_norm * x_norm + b_norm));
    }
}

static int32_t choose_columns(Choices *choices)
{
    return rarely(choices) ? choose(choices, 35) : 1 + choose(choices, 3);
}

/* A checked solve has one even where the caller sets none. */
static double tolerance_in_force(const Series *series)
{
    const double ir_tol = setting(series->solver, "ir_tol");
    if (ir_tol > 0 || !series->is_checked)
        return ir_tol;
    return series->problem.matrix.value_type == SDS_FLOAT32 ? 1e-4 : 1e-10;
}

/* The emulator's memory is the host's. */
static bool is_confirmed(const Series *series)
{
    const SDSOutcome *outcome = NULL;
    REQUIRE(sds_get_param(series->solver, "outcome", SDS_POINTER, (void *)&outcome, 1) == SDS_OK);
    return outcome->solve_check == SDS_CONFIRMED;
}

static void judge_solve(const Series *series, SDSStatus status, Columns x, Columns b, int32_t count)
{
    const double ir_tol = tolerance_in_force(series);
    const bool refines = ir_tol > 0 || setting(series->solver, "ir_n_steps") > 0;
    const bool is_known = series->is_current || !refines;
    const bool has_check_steps = series->is_checked && !series->may_pivot;
    if (!series->has_factor)
        REQUIRE(status == SDS_ERROR_STATE);
    else if (status == SDS_ERROR_FAILED_FACTOR)
        REQUIRE(!series->is_exact);
    else if (status == SDS_ERROR_INACCURATE)
        REQUIRE(has_check_steps ||
                (ir_tol > 0 && (ir_tol < rounding(series) || !series->is_exact || !is_known)));
    else if (status == SDS_ERROR_SINGULAR)
        REQUIRE(series->may_pivot && !series->is_exact);
    else if (status != SDS_OK)
        REQUIRE(has_stalled(series, status) || could_not_pivot(series, status));
    else if (series->is_checked && count > 0 && series->factored.n > 0 && !is_confirmed(series))
        REQUIRE(has_check_steps && series->problem.matrix.value_memory == SDS_DEVICE);
    else if (is_known && series->is_exact && ir_tol == 0 && !series->may_stall)
        require_solution(&series->factored, x, b, count, rounding(series));
    else if (is_known && ir_tol > 0)
        require_solution(&series->factored, x, b, count, 2 * ir_tol + rounding(series));
}

static void solve(Series *series)
{
    const int32_t count = choose_columns(&series->choices);
    const Columns x = create_columns(series, count), b = create_columns(series, count);
    const Columns given = choose(&series->choices, 2) ? x : b;
    fill_columns(series, b, count, series->problem.random);
    fill_columns(series, given, count, series->problem.random);
    const SDSStatus status =
        sds_solve(series->solver, x.array.data, given.array.data, count, x.ld, given.ld);
    if (series->is_checked && !series->is_current) /* It may have factored the new values. */
        series->is_exact = false;
    judge_solve(series, status, x, b, count);
    array_destroy(x.array);
    array_destroy(b.array);
}

static void multiply(Series *series)
{
    static Dense a;
    const int32_t count = choose_columns(&series->choices);
    const Columns y = create_columns(series, count), x = create_columns(series, count);
    fill_columns(series, x, count, series->problem.random);
    const SDSStatus status =
        sds_multiply(series->solver, y.array.data, 1, x.array.data, count, y.ld, x.ld);
    REQUIRE(series->has_analysis ? status == SDS_OK || status == SDS_ERROR_TOO_LARGE
                                 : status == SDS_ERROR_STATE);
    read_shifted(series, &a);
    if (status == SDS_OK && is_dominant(&a, SDS_SYMMETRIC))
        require_solution(&a, x, y, count, rounding(series));
    array_destroy(y.array);
    array_destroy(x.array);
}

static void solve_wrongly(Series *series)
{
    const int64_t n = series->factored.n;
    const Columns columns = create_columns(series, 2);
    void *x = columns.array.data;
    const SDSVectors wrong[] = {
        {sizeof *wrong, NULL, x, 1, 0, 0},      {sizeof *wrong, x, NULL, 1, 0, 0},
        {sizeof *wrong, x, x, -1, 0, 0},        {sizeof *wrong, x, x, INT64_MAX, 0, 0},
        {sizeof *wrong, x, x, 2, INT64_MIN, 0}, {sizeof *wrong, x, x, 2, 0, INT64_MAX},
        {sizeof *wrong, x, x, 2, n, n + 1},     {0, x, x, 1, 0, 0},
    };
    const SDSVectors *chosen = &wrong[choose(&series->choices, COUNT_OF(wrong))];
    const SDSStatus status = sds_execute(series->solver, SDS_PHASE_SOLVE, chosen);
    REQUIRE(n == 0 || status == (series->has_factor ? SDS_ERROR_ARGUMENT : SDS_ERROR_STATE));
    array_destroy(columns.array);
}

static void set_parameter(Series *series)
{
    set_any_parameter(series->solver, &series->problem, &series->choices);
}

static void get_parameter(Series *series)
{
    get_any_parameter(series->solver, &series->problem, &series->choices);
}

/* The last calls of each series. Whatever came before, the solver must still serve. */
static void finish(Series *series)
{
    if (!series->has_analysis)
        analyze(series);
    if (!series->has_factor)
        factorize(series);
    read_inertia(series);
    solve(series);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const calls[])(Series *) = {
        analyze,       factorize,     solve,         read_inertia,  change_values, multiply,
        solve_wrongly, get_parameter, set_parameter, set_parameter, set_parameter,
    };
    static Series series;
    series = (Series){.choices = {data, data + size}};
    Choices *choices = &series.choices;
    problem_choose(&series.problem, BACKEND, choices);
    problem_fill(&series.problem, choices);
    series.factored.n = (int32_t)series.problem.matrix.n;
    series.solver = problem_create_solver(&series.problem, BACKEND, choices);
    if (series.solver) {
        for (int32_t made = 0; made < MOST_CALLS && choices->next < choices->end; made++)
            calls[choose(choices, COUNT_OF(calls))](&series);
        finish(&series);
    }
    sds_destroy(series.solver);
    array_destroy(series.problem.values);
    REQUIRE(emulator_allocations_live() == 0);
    return 0;
}
