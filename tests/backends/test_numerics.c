/* Ill-conditioned, badly scaled and singular matrices, judged by their exact answers. */
#include <float.h>
#include <math.h>

#include "backends/cases.h"

/* Of L in an exact product: thin enough that the inverses of its blocks are exact in float too. */
static const double THIN = 0.25;

typedef void Check(const Fixture *fixture, Random *random);

/* Whole and tiled fronts in each type, for each of the CPU's kernels. Only the CPU takes the
 * largest of these fronts whole. */
static void check_each_case(SDSBackend backend, Check *check, Random *random)
{
    const struct {
        TaskMix mix;
        int32_t pivots, border;
    } cases[] = {{DEFAULT_TASKS, 19, 12}, {DEFAULT_TASKS, 40, 33},   {SMALL_TILES, 35, 20},
                 {ALL_SPLIT, 19, 12},     {PORTABLE_PACKED, 40, 33}, {AVX2_KERNELS, 35, 70}};
    for (int32_t i = 0; i < COUNT_OF(cases); i++)
        for (int32_t single = 0; single < 2 && (int32_t)cases[i].mix < task_mixes_on(backend);
             single++) {
            const SDSTuning tuning = tuning_for(cases[i].mix);
            Setup setup = setup_in_turn(backend, 2 * single + (i + single) % 2, &tuning);
            setup.ordering = "natural";
            label_setup(&setup, "%d pivots and %d border rows", cases[i].pivots, cases[i].border);
            TestMatrix matrix = matrix_fronts(2, cases[i].pivots, cases[i].border);
            Fixture fixture = fixture_analyze(&matrix, setup);
            check(&fixture, random);
            fixture_destroy(&fixture);
        }
}

static bool is_single(const Fixture *fixture)
{
    return fixture->setup.value_type == SDS_FLOAT32;
}

static double epsilon_of(const Fixture *fixture)
{
    return is_single(fixture) ? FLT_EPSILON : DBL_EPSILON;
}

static void set_real(const Fixture *fixture, const char *name, double value)
{
    ASSERT_OK(sds_set_param(fixture->solver, name, SDS_FLOAT64, &value, 1));
}

static void assert_exact(const Fixture *fixture, const char *what, const double *got,
                         const double *wanted)
{
    for (int32_t i = 0; i < fixture->matrix->n; i++)
        if (got[i] != wanted[i])
            cr_assert_fail("%s: %s[%d] is %.17g, not %.17g", fixture->setup.label, what, i, got[i],
                           wanted[i]);
}

/* D and the inertia must be those of `pivots`. */
static void assert_pivots(const Fixture *fixture, const double *pivots)
{
    assert_exact(fixture, "D", fixture_pivots(fixture), pivots);
    int64_t got[3], wanted[3] = {0};
    ASSERT_OK(sds_get_param(fixture->solver, "inertia", SDS_INT64, got, 3));
    for (int32_t i = 0; i < fixture->matrix->n; i++)
        wanted[pivots[i] > 0 ? 0 : pivots[i] < 0 ? 1 : 2]++;
    cr_assert_arr_eq(got, wanted, sizeof got, "%s: the inertia is wrong", fixture->setup.label);
}

/* 1, 2 or 4, with either sign where the structure allows it. */
static double *exact_pivots(const Fixture *fixture, Random *random)
{
    double *pivots = TEST_ARRAY(double, fixture->matrix->n);
    for (int32_t i = 0; i < fixture->matrix->n; i++) {
        const bool negative = fixture->setup.structure != SDS_SPD && random_below(random, 2);
        pivots[i] = ldexp(negative ? -1 : 1, random_below(random, 3));
    }
    return pivots;
}

static void check_product(const Fixture *fixture, Random *random)
{
    const double *pivots = exact_pivots(fixture, random);
    const double *x = random_integers(fixture->matrix->n, random);
    matrix_fill_product(fixture->matrix, pivots, THIN, random);
    fixture_factorize(fixture);
    assert_pivots(fixture, pivots);
    assert_exact(fixture, "x", fixture_solve(fixture, matrix_multiply(fixture->matrix, x), 1), x);
}

BACKEND_TEST(numerics, a_product_of_integer_factors_is_solved_exactly)
{
    check_each_case(backend, check_product, &(Random){1});
}

/* The pivot cancels to zero, or to less, though its row of the matrix is like any other. */
static void check_failed_pivot(const Fixture *fixture, Random *random)
{
    const int32_t n = fixture->matrix->n, *order = fixture_order(fixture);
    const int32_t positions[] = {random_below(random, n), n - 1 - random_below(random, 3)};
    for (int32_t i = 0; i < COUNT_OF(positions); i++) {
        double *pivots = exact_pivots(fixture, random);
        pivots[order[positions[i]]] = fixture->setup.structure == SDS_SPD && i == 0 ? -0.25 : 0;
        matrix_fill_product(fixture->matrix, pivots, 1, random);
        fixture_factorize(fixture);
        cr_assert_eq(get_integer(fixture->solver, "info"), order[positions[i]] + 1,
                     "%s: info is wrong", fixture->setup.label);
        for (int32_t k = positions[i]; k < n; k++)
            pivots[order[k]] = 0;
        assert_pivots(fixture, pivots);
    }
}

BACKEND_TEST(numerics, a_singular_matrix_fails_at_its_zero_pivot)
{
    check_each_case(backend, check_failed_pivot, &(Random){2});
}

/* A zero pivot of a product has only zeros below it, so its replacement changes no other. */
static void check_nullity(const Fixture *fixture, Random *random)
{
    const double replacement = 0x1p-10;
    const int32_t n = fixture->matrix->n;
    double *pivots = exact_pivots(fixture, random);
    int64_t nullity = 0;
    for (int32_t i = random_below(random, 8); i < n; i += 1 + random_below(random, 16), nullity++)
        pivots[i] = 0;
    matrix_fill_product(fixture->matrix, pivots, THIN, random);
    set_real(fixture, "pivot_epsilon", replacement);
    fixture_factorize(fixture);
    cr_assert_eq(get_integer(fixture->solver, "npivots"), nullity, "%s: npivots is wrong",
                 fixture->setup.label);
    for (int32_t i = 0; i < n; i++)
        pivots[i] = pivots[i] == 0 ? replacement : pivots[i];
    assert_pivots(fixture, pivots);

    const double *b = matrix_multiply(fixture->matrix, random_integers(n, random));
    assert_exact(fixture, "A x", matrix_multiply(fixture->matrix, fixture_solve(fixture, b, 1)), b);
}

BACKEND_TEST(numerics, replaced_pivots_count_the_nullity_and_solve_a_consistent_system)
{
    check_each_case(backend, check_nullity, &(Random){3});
}

/* The condition number comes to between 1e-4 and 1e-2 of the reciprocal of the precision. */
static void fill_ill_conditioned(const Fixture *fixture, Random *random)
{
    matrix_fill_ill_conditioned(fixture->matrix, is_single(fixture) ? 31 : 0x1p34 - 1, random);
}

static void check_units(const Fixture *fixture, Random *random)
{
    const int32_t n = fixture->matrix->n;
    fill_ill_conditioned(fixture, random);
    double *b = random_values(n, random), *pivots = TEST_ARRAY(double, n),
           *x = TEST_ARRAY(double, n);
    const Results plain = fixture_results(fixture, b);
    const double *scale = matrix_scale(fixture->matrix, is_single(fixture) ? 30 : 300, random);
    for (int32_t i = 0; i < n; i++) {
        b[i] *= scale[i];
        pivots[i] = plain.pivots[i] * scale[i] * scale[i];
        x[i] = plain.x[i] / scale[i];
    }
    for (int32_t scaling = 0; scaling < 2; scaling++) {
        set_integer(fixture->solver, "scaling", scaling);
        assert_same_bits(fixture, fixture_results(fixture, b), (Results){pivots, x});
    }
}

BACKEND_TEST(numerics, a_change_of_units_changes_only_exponents)
{
    check_each_case(backend, check_units, &(Random){4});
}

static void assert_within(const Fixture *fixture, const char *what, double error, double epsilons)
{
    cr_assert_leq(error, epsilons * epsilon_of(fixture), "%s: the %s is %g, over %g epsilons",
                  fixture->setup.label, what, error, epsilons);
}

/* CUDA's sweeps multiply by inverted diagonal blocks, which costs the worse matrices, those in
 * double, up to 1,100 epsilons. Every other solve stays under 2. */
static void check_stability(const Fixture *fixture, Random *random)
{
    const TestMatrix *matrix = fixture->matrix;
    const bool loses = fixture->setup.backend == SDS_BACKEND_CUDA && !is_single(fixture);
    fill_ill_conditioned(fixture, random);
    const double *exact = random_integers(matrix->n, random), *b = matrix_multiply(matrix, exact);
    const double *x = fixture_results(fixture, b).x;
    assert_within(fixture, "backward error", matrix_backward_error(matrix, x, b), loses ? 8192 : 6);
    assert_within(fixture, "error", relative_difference(x, exact, matrix->n),
                  2 * matrix_norm(matrix));
}

BACKEND_TEST(numerics, an_ill_conditioned_matrix_is_solved_stably)
{
    check_each_case(backend, check_stability, &(Random){5});
}

/* Residuals are in double, so in float refinement also wins back every digit of x. */
static void check_refinement(const Fixture *fixture, Random *random)
{
    TestMatrix *matrix = fixture->matrix;
    fill_ill_conditioned(fixture, random);
    const double *exact = random_integers(matrix->n, random);
    double *b = matrix_multiply(matrix, exact);
    const double *scale = matrix_scale(matrix, is_single(fixture) ? 20 : 200, random);
    for (int32_t i = 0; i < matrix->n; i++)
        b[i] *= scale[i];
    set_integer(fixture->solver, "ir_n_steps", 2);
    fixture_factorize(fixture);
    double *x = fixture_solve(fixture, b, 1);
    assert_within(fixture, "backward error", matrix_backward_error(matrix, x, b), 1);
    for (int32_t i = 0; i < matrix->n; i++)
        x[i] *= scale[i];
    if (is_single(fixture))
        assert_within(fixture, "error", relative_difference(x, exact, matrix->n), 1);
}

BACKEND_TEST(numerics, two_steps_of_refinement_reach_the_precision_in_any_units)
{
    check_each_case(backend, check_refinement, &(Random){6});
}

/* The shift is as large as the least eigenvalues, so plain steps only halve the error. */
static void check_tolerance(const Fixture *fixture, Random *random)
{
    const TestMatrix *matrix = fixture->matrix;
    const double tolerance = 2 * epsilon_of(fixture);
    matrix_fill_ill_conditioned(fixture->matrix, is_single(fixture) ? 3 : 1023, random);
    const double *b = random_values(matrix->n, random);
    set_real(fixture, "static_shift", 1);
    cr_assert_gt(matrix_backward_error(matrix, fixture_results(fixture, b).x, b), 100 * tolerance);
    set_integer(fixture->solver, "ir_n_steps", 40);
    set_real(fixture, "ir_tol", tolerance);
    const double *x = fixture_solve(fixture, b, 1);
    /* The library's own residual has rounded products, each off by up to half an epsilon. */
    assert_within(fixture, "backward error", matrix_backward_error(matrix, x, b), 2.5);
}

BACKEND_TEST(numerics, refinement_reaches_its_tolerance_from_a_shifted_factor)
{
    check_each_case(backend, check_tolerance, &(Random){7});
}

/* Each block is d [1 1/2; 1/2 1], with x = (1, -1). The kernels treat pivots near the ends of the
 * range apart from the rest, and the GPU makes its own reciprocals of those. */
BACKEND_TEST(numerics, pivots_of_any_size_are_accurate)
{
    enum { BLOCKS = 16 };
    static const int exponents[2][BLOCKS] = {
        {-1020, -1002, -1001, -1000, -999, -500, -1, 0, 1, 500, 999, 1000, 1001, 1021, 1022, 1023},
        {-124, -122, -121, -120, -119, -60, -1, 0, 1, 60, 119, 120, 121, 125, 126, 127}};
    Random random = {7};
    for (int32_t turn = 0; turn < 12; turn++) {
        const SDSTuning tuning = tuning_for(turn < 4 ? DEFAULT_TASKS : ALL_SPLIT);
        Setup setup = setup_in_turn(backend, turn, &tuning);
        const bool single = setup.value_type == SDS_FLOAT32;
        TestMatrix matrix = matrix_diagonal(2 * BLOCKS);
        double b[2 * BLOCKS];
        for (int32_t k = 0; k < 2 * BLOCKS; k += 2) {
            const double digits = 1.5 + 0.49 * random_values(1, &random)[0];
            const double sign = setup.structure == SDS_SPD || k % 4 == turn / 8 * 2 ? 1 : -1;
            const double d =
                sign * ldexp(single ? (float)digits : digits, exponents[single][k / 2]);
            matrix.values[k] = matrix.values[k + 1] = d;
            matrix_add(&matrix, k + 1, k, d / 2);
            b[k] = d / 2;
            b[k + 1] = -d / 2;
        }
        Fixture fixture = fixture_analyze(&matrix, setup);
        fixture_factorize(&fixture);
        SDSInertia inertia = {.size = sizeof inertia};
        ASSERT_OK(sds_get_inertia(fixture.solver, &inertia));
        cr_assert_eq(inertia.negative, setup.structure == SDS_SPD ? 0 : BLOCKS);
        const double *x = fixture_solve(&fixture, b, 1);
        for (int32_t k = 0; k < 2 * BLOCKS; k++)
            cr_assert_float_eq(x[k], k % 2 ? -1 : 1, 8 * (single ? FLT_EPSILON : DBL_EPSILON),
                               "turn %d: a pivot near 2^%d gives %.17g", turn,
                               exponents[single][k / 2], x[k]);
        fixture_destroy(&fixture);
    }
}
