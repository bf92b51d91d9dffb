/* Checked factorizations and solves: what turns them on, and what they tell of their work. */
#include "api/common.h"
#include "support/known.h"

static Fixture indefinite(TestMatrix *matrix, SDSBackend backend)
{
    return fixture_analyze(matrix, (Setup){backend, SDS_INDEFINITE, .ordering = "natural"});
}

static void assert_not_pivoted(SDSSolver *solver, const char *inertia_check)
{
    cr_assert_str_eq(get_text(solver, "inertia_check"), inertia_check);
    cr_assert_eq(get_integer(solver, "pivoted"), 0);
    cr_assert_eq(get_integer(solver, "pivoted_nnz"), 0);
    cr_assert_eq(get_integer(solver, "ndelays"), 0);
}

BACKEND_TEST(checked, only_zeros_on_the_diagonal_bring_a_shift)
{
    Random random = {1};
    TestMatrix matrix = saddle_point(3, 8, &random);
    Fixture fixture = indefinite(&matrix, backend);
    for (int32_t has_zeros = 1; has_zeros >= 0; has_zeros--) {
        fixture_factorize(&fixture);
        assert_inertia(fixture.solver, 8, 3, 0);
        cr_assert_leq(solve_error(&fixture, &matrix, &random), 5e-14);
        assert_not_pivoted(fixture.solver, "confirmed");
        cr_assert_eq(get_real(fixture.solver, "shift_used"), has_zeros ? 1e-10 : 0);
        matrix.values[0] = matrix.values[1] = matrix.values[2] = -1;
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked, small_diagonals_get_the_shift_if_they_spoil_the_factor)
{
    Random random = {2};
    TestMatrix matrix = saddle_point(3, 8, &random);
    matrix.values[0] = matrix.values[1] = matrix.values[2] = -1e-30;
    Fixture fixture = indefinite(&matrix, backend);
    fixture_factorize(&fixture);
    assert_inertia(fixture.solver, 8, 3, 0);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 5e-14);
    assert_not_pivoted(fixture.solver, "confirmed");
    cr_assert_eq(get_real(fixture.solver, "shift_used"), 1e-8);
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked, only_a_refactorization_starts_with_the_shift_that_last_served)
{
    Random random = {2};
    TestMatrix matrix = saddle_point(3, 8, &random);
    const double *b = random_values(matrix.n, &random);
    Fixture fixture = indefinite(&matrix, backend);
    const Results fresh = fixture_results(&fixture, b);
    matrix.values[0] = matrix.values[1] = matrix.values[2] = -1e-30;
    fixture_factorize(&fixture);

    matrix.values[0] = matrix.values[1] = matrix.values[2] = 0;
    cr_assert_leq(matrix_backward_error(&matrix, fixture_results(&fixture, b).x, b), 5e-14);
    cr_assert_eq(get_real(fixture.solver, "shift_used"), 1e-8);
    ASSERT_OK(sds_factorize(fixture.solver));
    cr_assert_eq(get_real(fixture.solver, "shift_used"), 1e-10);
    assert_same_bits(&fixture, (Results){fixture_pivots(&fixture), fixture_solve(&fixture, b, 1)},
                     fresh);
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked, the_results_are_those_of_the_pivoted_factor)
{
    Random random = {3};
    const Known pairs = known_draw((Recipe){BIPARTITE, 2, 4, .layers = 2}, &random);
    Known known = known_join(pairs, known_trap(&random), 0, &random);
    known_change_units(&known, 20, &random);
    Fixture fixture = indefinite(&known.matrix, backend);
    SDSSolver *solver = fixture.solver;
    known_check(&fixture, &known);
    cr_assert_eq(get_integer(solver, "pivoted"), 1);
    cr_assert_geq(get_integer(solver, "pivoted_nnz"), known.matrix.n);
    cr_assert_eq(get_real(solver, "shift_used"), 0);
    cr_assert_leq(get_real(solver, "backward_error"), 1e-14);
    cr_assert_float_eq(get_real(solver, "log_det"), known.log_det, 1e-10);

    const double *pivots = fixture_pivots(&fixture);
    double log_det = 0;
    int64_t negative = 0;
    for (int32_t i = 0; i < known.matrix.n; i++) {
        log_det += log(fabs(pivots[i]));
        negative += pivots[i] < 0;
    }
    cr_assert_float_eq(log_det, known.log_det, 1e-10);
    cr_assert_eq(negative, known.inertia.negative);

    const SDSOutcome outcome = outcome_of(&fixture);
    const SDSOutcome wanted = {.positive = known.inertia.positive,
                               .negative = negative,
                               .inertia_check = SDS_CONFIRMED,
                               .solve_check = SDS_CONFIRMED};
    cr_assert_arr_eq(&outcome, &wanted, sizeof outcome);
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked, a_singular_matrix_has_zeros_in_diag_and_no_failed_pivot)
{
    Random random = {4};
    Known known = known_draw((Recipe){ANY_SHAPE, 3, 2, 2, .layers = 2}, &random);
    Fixture fixture = indefinite(&known.matrix, backend);
    known_check(&fixture, &known);
    const double *pivots = fixture_pivots(&fixture);
    int32_t zeros = 0;
    for (int32_t i = 0; i < known.matrix.n; i++)
        zeros += pivots[i] == 0;
    cr_assert_eq(zeros, 2);
    cr_assert_eq(get_real(fixture.solver, "log_det"), -INFINITY);
    cr_assert_str_eq(sds_status_name(SDS_ERROR_SINGULAR), "SDS_ERROR_SINGULAR");
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked, a_solve_pivots_if_the_fused_factor_misses_the_tolerance)
{
    Random random = {5};
    TestMatrix matrix = saddle_point(3, 8, &random);
    Fixture fixture = indefinite(&matrix, backend);
    weaken_fused_factor(fixture.solver);
    for (int32_t round = 0; round < 2; round++) {
        fixture_factorize(&fixture);
        assert_not_pivoted(fixture.solver, "confirmed");
        cr_assert_leq(solve_error(&fixture, &matrix, &random), 1e-14);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), 1);
        cr_assert_eq(get_real(fixture.solver, "shift_used"), 0);
        assert_inertia(fixture.solver, 8, 3, 0);
    }

    double *x = NULL;
    const double *b = random_values(matrix.n, &random);
    set_real(fixture.solver, "ir_tol", 1e-30);
    ASSERT_FAILS(try_solve(&fixture, b, &x), SDS_ERROR_INACCURATE, "ir_tol is 1e-30");
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
    fixture_destroy(&fixture);
}

/* The scans have several slices, and on the CPU a range for each of 20 threads. The zeros in x
 * bring trials. */
BACKEND_TEST(checked, the_bits_do_not_depend_on_the_workers)
{
    Random random = {12};
    const bool on_cpu = backend == SDS_BACKEND_CPU;
    const int32_t workers[] = {1, 3, 20};
    TestMatrix matrix = saddle_point(150, on_cpu ? 20000 : 380, &random);
    double *x = random_integers(matrix.n, &random);
    for (int32_t i = 0; i < matrix.n; i++)
        x[i] *= random_below(&random, 2);
    const double *b = product_of(&matrix, x);
    Results first = {0};
    for (int32_t i = 0; i < (on_cpu ? 3 : 2); i++) {
        Fixture fixture = fixture_create(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
        set_integer(fixture.solver, on_cpu ? "threads" : "max_blocks", workers[i]);
        set_integer(fixture.solver, "cpu_parallel_min_us", 0);
        ASSERT_OK(sds_analyze(fixture.solver));
        const Results results = fixture_results(&fixture, b);
        first = i == 0 ? results : first;
        assert_same_bits(&fixture, results, first);
        assert_not_pivoted(fixture.solver, "confirmed");
        fixture_destroy(&fixture);
    }
    cr_assert_leq(relative_difference(first.x, x, matrix.n), 1e-12);
}

BACKEND_TEST(checked, wrong_signs_are_only_hints)
{
    Random random = {6};
    for (int32_t round = 0; round < (backend == SDS_BACKEND_CPU ? 100 : 2); round++) {
        Known known = known_draw((Recipe){SADDLE_POINT, 3, 4, .layers = 2}, &random);
        for (int32_t i = 0; i < known.matrix.n; i++)
            known.matrix.signs[i] *= round % 2 ? -1 : random_below(&random, 3) - 1;
        Fixture fixture = indefinite(&known.matrix, backend);
        set_signs(&fixture);
        known_check(&fixture, &known);
        fixture_destroy(&fixture);
    }
}

/* The stored values are those of the known matrix, less the shifts. */
BACKEND_TEST(checked, the_callers_shifts_are_part_of_the_matrix)
{
    Random random = {7};
    for (int32_t zeros = 0; zeros <= 1; zeros++) {
        const Known block = known_draw((Recipe){SADDLE_POINT, 2, 3, zeros, .layers = 2}, &random);
        const Known known = known_join(block, known_trap(&random), 0, &random);
        TestMatrix stored = matrix_copy(&known.matrix);
        for (int32_t i = 0; i < stored.n; i++)
            stored.values[i] -= stored.signs[i] > 0 ? 8 : -0.5;
        Fixture fixture = indefinite(&stored, backend);
        set_signs(&fixture);
        set_real(fixture.solver, "delta_w", 8);
        set_real(fixture.solver, "delta_c", 0.5);
        known_check(&fixture, &known);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), 1);
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(checked, it_may_be_turned_on_and_off_under_symmetric)
{
    Random random = {8};
    Known known = known_trap(&random);
    Fixture fixture = fixture_analyze(&known.matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    cr_assert_eq(get_integer(fixture.solver, "checked"), 0);
    for (int32_t round = 0; round < 2; round++) {
        double *x = NULL;
        fixture_factorize(&fixture);
        assert_not_pivoted(fixture.solver, "unchecked");
        cr_assert_neq(get_integer(fixture.solver, "info"), 0);
        ASSERT_FAILS(try_solve(&fixture, known.b, &x), SDS_ERROR_FAILED_FACTOR, "column");

        set_integer(fixture.solver, "checked", 1);
        known_check(&fixture, &known);
        set_integer(fixture.solver, "checked", 0); /* from the next factorization on */
        assert_known_solution(&fixture, &known, fixture_solve(&fixture, known.b, 1));
    }
    fixture_destroy(&fixture);
}

/* The checks choose their own shifts and scaling, and none of that may stay. */
BACKEND_TEST(checked, turning_it_off_restores_the_unchecked_bits)
{
    Random random = {9};
    TestMatrix matrix = saddle_point(3, 8, &random);
    const double *b = random_values(matrix.n, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    set_signs(&fixture);
    set_real(fixture.solver, "static_shift", 1e-6);
    const Results before = fixture_results(&fixture, b);
    set_integer(fixture.solver, "checked", 1);
    fixture_results(&fixture, b);
    set_integer(fixture.solver, "checked", 0);
    assert_same_bits(&fixture, fixture_results(&fixture, b), before);
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked, indefinite_is_always_checked)
{
    const TestMatrix matrix = matrix_diagonal(2);
    SDSSolver *solver = host_solver(&matrix, SDS_INDEFINITE, backend);
    int64_t pivoted = 0;
    ASSERT_FAILS(sds_set_param(solver, "checked", SDS_TEXT, "0", 0), SDS_ERROR_ARGUMENT,
                 "always checked");
    set_text(solver, "preset", "default");
    cr_assert_eq(get_integer(solver, "checked"), 1);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_FAILS(sds_get_param(solver, "pivoted", SDS_INT64, &pivoted, 1), SDS_ERROR_STATE,
                 "pivoted");
    sds_destroy(solver);
}

BACKEND_TEST(checked, under_spd_a_failed_pivot_is_final)
{
    Random random = {10};
    TestMatrix matrix = filled_grid(3, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
    set_integer(fixture.solver, "checked", 1);
    fixture_factorize(&fixture);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 1e-14);
    assert_not_pivoted(fixture.solver, "confirmed");

    double *x = NULL;
    matrix.values[4] = 0;
    fixture_factorize(&fixture);
    cr_assert_eq(get_integer(fixture.solver, "info"), 5);
    assert_not_pivoted(fixture.solver, "unchecked");
    ASSERT_FAILS(try_solve(&fixture, matrix.values, &x), SDS_ERROR_FAILED_FACTOR, "column 5");
    fixture_destroy(&fixture);
}

/* A graph's Laplacian is singular, but rounding may leave its last pivot positive. */
BACKEND_TEST(checked, under_spd_a_singular_matrix_is_never_solved)
{
    Random random = {11};
    int32_t singular = 0;
    for (int32_t round = 0; round < 100 && singular < 2; round++) {
        TestMatrix matrix = matrix_dense(5);
        memset(matrix.values, 0, 5 * sizeof(double));
        for (int32_t k = 5; k < matrix.nnz; k++) {
            matrix.values[k] = -1 - random_below(&random, 9);
            matrix.values[matrix.rows[k]] -= matrix.values[k];
            matrix.values[matrix.columns[k]] -= matrix.values[k];
        }
        Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
        set_integer(fixture.solver, "checked", 1);
        fixture_factorize(&fixture);
        const bool failed = get_integer(fixture.solver, "info") != 0;
        double *x = NULL;
        ASSERT_FAILS(try_solve(&fixture, (double[]){1, 0, 0, 0, 0}, &x),
                     failed ? SDS_ERROR_FAILED_FACTOR : SDS_ERROR_SINGULAR, "");
        singular += !failed;
        fixture_destroy(&fixture);
    }
    cr_assert_gt(singular, 0, "Cholesky never passed");
}

/* x + y = 1 and x + y = 2. The tiny diagonal makes x huge, and so its backward error small. */
BACKEND_TEST(checked, contradictory_constraints_have_no_solution_beside_a_tiny_diagonal)
{
    TestMatrix matrix = matrix_diagonal(4);
    matrix.values[1] = matrix.values[2] = matrix.values[3] = 0;
    for (int32_t k = 0; k < 4; k++)
        matrix_add(&matrix, 2 + k / 2, k % 2, 1);
    Fixture fixture = indefinite(&matrix, backend);
    for (int32_t power = 0; power <= 16; power += 2) {
        double *x = NULL;
        matrix.values[0] = pow(10, -power);
        fixture_factorize(&fixture);
        assert_inertia(fixture.solver, 2, 1, 1);
        ASSERT_FAILS(try_solve(&fixture, (double[]){1, 2, 1, 2}, &x), SDS_ERROR_SINGULAR,
                     "no solution");
    }
    fixture_destroy(&fixture);
}

/* With these pivots the fused factor grows by 1e14, yet passes the test of the inertia. */
BACKEND_TEST(checked, log_det_is_right_despite_growth)
{
    TestMatrix matrix = matrix_diagonal(3);
    matrix.values[0] = matrix.values[1] = matrix.values[2] = 1e-14;
    matrix_add(&matrix, 1, 0, 0.9);
    matrix_add(&matrix, 2, 0, 0.7);
    matrix_add(&matrix, 2, 1, 0.6);
    Fixture fixture = indefinite(&matrix, backend);
    fixture_factorize(&fixture);
    cr_assert_float_eq(get_real(fixture.solver, "log_det"), log(2 * 0.9 * 0.7 * 0.6), 1e-12);
    assert_inertia(fixture.solver, 1, 2, 0);
    fixture_destroy(&fixture);
}

/* Of order 3, from its lower triangle by rows. */
static TestMatrix full_matrix(const double lower[6])
{
    TestMatrix matrix = matrix_diagonal(3);
    for (int32_t row = 0; row < 3; row++) {
        for (int32_t column = 0; column < row; column++)
            matrix_add(&matrix, row, column, *lower++);
        matrix.values[row] = *lower++;
    }
    return matrix;
}

/* Each determinant is 0, and each last pivot is rounding. If the test of the inertia rounded the
 * terms of its products, they would happen to wear away the null vector. */
BACKEND_TEST(checked, rounding_in_the_test_does_not_confirm_a_singular_matrix)
{
    const struct {
        double lower[6];
        int64_t positive;
    } cases[] = {{{1875, 8625, 39675, 0, 0, 1}, 2},
                 {{8493, -1821, -2731, -771, -4453, -6763}, 1},
                 {{11272, -12912, -7580, 20744, 232, 12440}, 1},
                 {{9751, 635, 547, -4573, 1003, 5491}, 2}};
    for (int32_t k = 0; k < COUNT_OF(cases); k++) {
        TestMatrix matrix = full_matrix(cases[k].lower);
        Fixture fixture = indefinite(&matrix, backend);
        double *x = NULL;
        fixture_factorize(&fixture);
        assert_inertia(fixture.solver, cases[k].positive, 2 - cases[k].positive, 1);
        ASSERT_FAILS(try_solve(&fixture, (double[]){1, 0, 0}, &x), SDS_ERROR_SINGULAR,
                     "no solution");
        fixture_destroy(&fixture);
    }
}

/* The determinant is -3 ulps 2^-53. Rounding decides which factors pass the test of the inertia. */
BACKEND_TEST(checked, diag_and_log_det_come_from_the_factor_that_gave_the_inertia)
{
    TestMatrix matrix = full_matrix((double[]){-1, -2, -1, 5, 1, 2});
    Fixture fixture = indefinite(&matrix, backend);
    for (int32_t ulps = 1; ulps <= 16; ulps++) {
        double pivots[3];
        int64_t positive = 0, negative = 0;
        matrix.values[0] = -1 + ulps * 0x1p-53;
        fixture_factorize(&fixture);
        const double log_det = get_real(fixture.solver, "log_det");
        cr_assert_eq(sds_get_param(fixture.solver, "diag", SDS_FLOAT64, pivots, 3), SDS_OK);
        for (int32_t i = 0; i < 3; i++) {
            positive += pivots[i] > 0;
            negative += pivots[i] < 0;
        }
        if (log_det == -INFINITY) {
            assert_inertia(fixture.solver, 1, 1, 1);
            cr_assert(positive == 1 && negative == 1);
        } else {
            assert_inertia(fixture.solver, 2, 1, 0);
            cr_assert(positive == 2 && negative == 1);
            cr_assert_float_eq(log_det, log(3 * ulps * 0x1p-53), log(2));
        }
    }
    fixture_destroy(&fixture);
}

/* The solution has zeros, and the rounding of the other rows lands on the dependent one. */
BACKEND_TEST(checked, a_consistent_sparse_right_hand_side_is_never_said_to_have_no_solution)
{
    Random random = {20};
    for (int32_t round = 0; round < (backend == SDS_BACKEND_CPU ? 200 : 2); round++) {
        Known known = known_draw((Recipe){SADDLE_POINT, 4, 4, 2, .layers = 3}, &random);
        double *x = TEST_ARRAY(double, known.matrix.n);
        x[random_below(&random, known.matrix.n)] = 3;
        const double *b = matrix_multiply(&known.matrix, x);
        Fixture fixture = indefinite(&known.matrix, backend);
        fixture_factorize(&fixture);
        const SDSStatus status = try_solve(&fixture, b, &x);
        cr_assert(status == SDS_OK || status == SDS_ERROR_INACCURATE, "%s", sds_error_message());
        cr_assert_leq(relative_difference(product_of(&known.matrix, x), b, known.matrix.n), 1e-12);
        fixture_destroy(&fixture);
    }
}
