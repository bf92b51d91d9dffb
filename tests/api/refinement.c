/* Refinement, the backward error that it reports, and the product with A. */
#include "api/common.h"

static Fixture shifted_factor(TestMatrix *matrix, SDSBackend backend, double shift)
{
    const Fixture fixture = fixture_analyze(matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    set_signs(&fixture);
    set_real(fixture.solver, "static_shift", shift);
    fixture_factorize(&fixture);
    return fixture;
}

static void assert_reported(const Fixture *fixture, double error)
{
    const double reported = get_real(fixture->solver, "backward_error");
    cr_assert(fabs(reported - error) <= 1e-6 * error + 2e-16, "%g is reported as %g", error,
              reported);
}

/* Removing noise after the last step may gain too, so the rate is counted from the first solve. */
BACKEND_TEST(refinement, each_fixed_step_gains_and_is_measured)
{
    Random random = {1};
    TestMatrix matrix = matrix_arrow(150);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    Fixture fixture = shifted_factor(&matrix, backend, 1e-3);
    const double *b = random_values(matrix.n, &random);
    const double first = matrix_backward_error(&matrix, fixture_solve(&fixture, b, 1), b);
    double before = first;
    for (int32_t steps = 1; steps <= 3; steps++) {
        set_integer(fixture.solver, "ir_n_steps", steps);
        const double error = matrix_backward_error(&matrix, fixture_solve(&fixture, b, 1), b);
        cr_assert_lt(error, before);
        cr_assert(error < pow(1e-2, steps) * first && error > pow(1e-5, steps) * first);
        assert_reported(&fixture, error);
        cr_assert_eq(get_integer(fixture.solver, "ir_steps_taken"), steps);
        before = error;
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(refinement, the_error_is_that_of_the_worst_column)
{
    Random random = {2};
    TestMatrix matrix = filled_grid(3, SDS_SYMMETRIC, &random);
    Fixture fixture = shifted_factor(&matrix, backend, 1e-3);
    double *b = TEST_ARRAY(double, 27);
    memcpy(b + 9, random_values(9, &random), 9 * sizeof(double));
    set_integer(fixture.solver, "ir_n_steps", 1);
    for (int32_t to_tolerance = 0; to_tolerance <= 1; to_tolerance++) {
        set_real(fixture.solver, "ir_tol", to_tolerance * 1e-5);
        const double *x = fixture_solve(&fixture, b, 3);
        assert_reported(&fixture, matrix_backward_error(&matrix, x + 9, b + 9));
        fixture_solve(&fixture, b, 1);
        cr_assert_eq(get_real(fixture.solver, "backward_error"), 0);
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(refinement, it_stops_at_the_tolerance)
{
    Random random = {3};
    TestMatrix matrix = filled_grid(5, SDS_SYMMETRIC, &random);
    Fixture fixture = shifted_factor(&matrix, backend, 1e-5);
    set_integer(fixture.solver, "ir_n_steps", 20);
    const double tolerances[] = {1e-3, 1e-8, 1e-13};
    for (int32_t steps = 0; steps < COUNT_OF(tolerances); steps++) {
        set_real(fixture.solver, "ir_tol", tolerances[steps]);
        const double error = solve_error(&fixture, &matrix, &random);
        cr_assert_leq(error, tolerances[steps]);
        assert_reported(&fixture, error);
        cr_assert_eq(get_integer(fixture.solver, "ir_steps_taken"), steps);
    }
    fixture_destroy(&fixture);
}

/* The factor is of a matrix in which three diagonal entries have the other sign. */
BACKEND_TEST(refinement, krylov_steps_succeed_where_plain_ones_diverge)
{
    Random random = {4};
    TestMatrix matrix = filled_grid(6, SDS_SPD, &random);
    SDSSolver *solver = host_solver(&matrix, SDS_SYMMETRIC, backend);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    const TestMatrix other = matrix_copy(&matrix);
    for (int32_t i = 0; i < 30; i += 10)
        other.values[i] *= -1 - i;
    ASSERT_OK(sds_update(solver, other.values));

    double *b = random_values(matrix.n, &random), *x = TEST_ARRAY(double, matrix.n);
    set_integer(solver, "ir_n_steps", 20);
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    cr_assert_gt(get_real(solver, "backward_error"), 0.1);
    set_real(solver, "ir_tol", 1e-14);
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    cr_assert_leq(matrix_backward_error(&other, x, b), 1e-14);
    sds_destroy(solver);
}

BACKEND_TEST(refinement, a_miss_is_reported_with_the_best_iterate)
{
    Random random = {5};
    TestMatrix matrix = filled_grid(6, SDS_SYMMETRIC, &random);
    Fixture fixture = shifted_factor(&matrix, backend, 30);
    const double *b = random_values(matrix.n, &random);
    set_real(fixture.solver, "ir_tol", 1e-14);
    double before = INFINITY, *x = NULL;
    for (int32_t steps = 0; steps <= 8; steps++) {
        set_integer(fixture.solver, "ir_n_steps", steps);
        ASSERT_FAILS(try_solve(&fixture, b, &x), SDS_ERROR_INACCURATE, "ir_tol is 1e-14");
        const double error = matrix_backward_error(&matrix, x, b);
        assert_reported(&fixture, error);
        cr_assert_leq(error, before);
        cr_assert_leq(get_integer(fixture.solver, "ir_steps_taken"), steps);
        before = error;
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(refinement, it_gives_up_when_steps_stop_helping)
{
    Random random = {6};
    TestMatrix matrix = filled_grid(4, SDS_SYMMETRIC, &random);
    Fixture fixture = shifted_factor(&matrix, backend, 0);
    set_real(fixture.solver, "ir_tol", 1e-30);
    set_integer(fixture.solver, "ir_n_steps", 1000);
    double *x = NULL;
    ASSERT_FAILS(try_solve(&fixture, random_values(matrix.n, &random), &x), SDS_ERROR_INACCURATE,
                 "backward error");
    cr_assert_lt(get_integer(fixture.solver, "ir_steps_taken"), 40);
    cr_assert_leq(get_real(fixture.solver, "backward_error"), 2e-16);
    fixture_destroy(&fixture);
}

BACKEND_TEST(refinement, the_bits_do_not_depend_on_the_workers)
{
    Random random = {7};
    TestMatrix matrix = matrix_arrow(1100);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    const double *b = random_values(matrix.n, &random), *first = NULL;
    for (int32_t workers = 1; workers <= 5; workers += 4) {
        Fixture fixture =
            fixture_create(&matrix, (Setup){backend, SDS_SYMMETRIC, .ordering = "amd"});
        set_integer(fixture.solver, "threads", workers);
        set_integer(fixture.solver, "max_blocks", workers);
        set_integer(fixture.solver, "cpu_parallel_min_us", 0);
        set_signs(&fixture);
        set_text(fixture.solver, "preset", "kkt");
        set_real(fixture.solver, "static_shift", 0.5);
        set_real(fixture.solver, "ir_tol", 1e-5);
        ASSERT_OK(sds_analyze(fixture.solver));
        fixture_factorize(&fixture);
        const double *x = fixture_solve(&fixture, b, 1);
        cr_assert_geq(get_integer(fixture.solver, "ir_steps_taken"), 3);
        first = first ? first : x;
        cr_assert_arr_eq(x, first, matrix.n * sizeof(double));
        fixture_destroy(&fixture);
    }
}

static void check_product(SDSSolver *solver, const TestMatrix *truth, SDSMemory memory,
                          SDSType type, Random *random)
{
    const int64_t n = truth->n, ldy = n + 2;
    const double *x = random_values(2 * n, random);
    double *wanted = random_values(2 * ldy, random);
    Buffer input = buffer_create(memory, type, x, 2 * n);
    Buffer output = buffer_create(memory, type, wanted, 2 * ldy);
    ASSERT_OK(sds_multiply(solver, output.data, -0.5, input.data, 2, ldy, 0));
    for (int64_t k = 0; k < 2; k++) {
        const double *product = product_of(truth, x + k * n);
        for (int64_t i = 0; i < n; i++)
            wanted[k * ldy + i] -= 0.5 * product[i];
    }
    cr_assert_leq(relative_difference(buffer_read(&output), wanted, 2 * ldy), tolerance_of(type));
    buffer_destroy(&input);
    buffer_destroy(&output);
}

BACKEND_TEST(refinement, the_product_of_host_vectors_needs_no_second_solve_column)
{
    Random random = {9};
    const TestMatrix matrix = filled_grid(6, SDS_SYMMETRIC, &random);
    SDSSolver *solver = host_solver(&matrix, SDS_SYMMETRIC, backend);
    set_integer(solver, "solve_columns", 1);
    ASSERT_OK(sds_analyze(solver));
    check_product(solver, &matrix, SDS_HOST, SDS_FLOAT64, &random);
    sds_destroy(solver);
}

BACKEND_TEST(refinement, the_product_has_the_current_values_and_shifts)
{
    Random random = {8};
    for (SDSType type = SDS_FLOAT64; type <= SDS_FLOAT32; type++) {
        TestMatrix matrix = matrix_arrow(300);
        matrix_add(&matrix, 5, 0, 0); /* a duplicate */
        matrix_fill(&matrix, SDS_SYMMETRIC, &random);
        Fixture fixture =
            fixture_analyze(&matrix, (Setup){backend, SDS_SYMMETRIC, .value_type = type});
        check_product(fixture.solver, &matrix, memory_of(backend), type, &random);

        matrix_fill(&matrix, SDS_SYMMETRIC, &random);
        buffer_write(&fixture.values, matrix.values);
        set_signs(&fixture);
        set_real(fixture.solver, "delta_w", 2);
        set_real(fixture.solver, "delta_c", 5);
        set_real(fixture.solver, "static_shift", 1);
        for (int32_t i = 0; i < matrix.n; i++)
            matrix.values[i] += matrix.signs[i] > 0 ? 2 : -5;
        check_product(fixture.solver, &matrix, memory_of(backend), type, &random);
        fixture_destroy(&fixture);
    }
}

CUDA_TEST(refinement, the_product_with_host_data)
{
    Random random = {9};
    TestMatrix matrix = filled_grid(4, SDS_SPD, &random);
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, backend);
    ASSERT_OK(sds_analyze(solver));
    for (int32_t round = 0; round < 2; round++) {
        matrix_fill(&matrix, SDS_SPD, &random);
        check_product(solver, &matrix, SDS_HOST, SDS_FLOAT64, &random);
    }
    sds_destroy(solver);
}

/* The least x'x with x0 + x1 = 1 and x0 + (1 + gap) x1 = 2, among `order` unknowns. */
static SDSStatus solve_two_constraints(Setup setup, int32_t order, double gap, double **x)
{
    TestMatrix matrix = matrix_diagonal(order);
    double *b = TEST_ARRAY(double, order);
    for (int32_t i = 0; i < order; i++) {
        const bool dual = i == 2 || i == 3;
        matrix.values[i] = !dual;
        matrix.signs[i] = dual ? -1 : 1;
        b[i] = i < 2 ? 0 : i == 3 ? 2 : 1;
    }
    for (int32_t k = 0; k < 4; k++)
        matrix_add(&matrix, 2 + k / 2, k % 2, k == 3 ? 1 + gap : 1);
    Fixture fixture = fixture_analyze(&matrix, setup);
    set_signs(&fixture);
    set_text(fixture.solver, "preset", "kkt");
    fixture_factorize(&fixture);
    const SDSStatus status = try_solve(&fixture, b, x);
    assert_reported(&fixture, matrix_backward_error(&matrix, *x, b));
    fixture_destroy(&fixture);
    return status;
}

BACKEND_TEST(refinement, an_inconsistent_system_is_not_solved_by_a_huge_x)
{
    for (int32_t order = 4; order <= 400; order *= 10) {
        double *x = NULL;
        ASSERT_FAILS(
            solve_two_constraints((Setup){backend, .structure = SDS_SYMMETRIC}, order, 0, &x),
            SDS_ERROR_INACCURATE, "backward error");
        cr_assert_lt(fabs(x[2]), 1e10);
    }
}

/* The multipliers are thousands of times those of the first solve. */
BACKEND_TEST(refinement, x_may_grow_where_the_solution_is_large)
{
    const double gap = 0x1p-19;
    double *x = NULL;
    ASSERT_OK(solve_two_constraints((Setup){backend, .structure = SDS_SYMMETRIC}, 4, gap, &x));
    cr_assert_float_eq(x[1] * gap, 1, 1e-6);
}

BACKEND_TEST(refinement, a_repeated_constraint_with_another_value_is_never_solved)
{
    enum { PRIMALS = 4, DUALS = 3 };
    Random random = {10};
    for (int32_t round = 0; round < (backend == SDS_BACKEND_CPU ? 100 : 2); round++) {
        TestMatrix matrix = matrix_diagonal(PRIMALS + DUALS);
        const double *jacobian = random_values(2L * PRIMALS, &random);
        for (int32_t i = 0; i < DUALS; i++) {
            matrix.values[PRIMALS + i] = 0;
            matrix.signs[PRIMALS + i] = -1;
            for (int32_t j = 0; j < PRIMALS; j++)
                matrix_add(&matrix, PRIMALS + i, j, jacobian[i % 2 * PRIMALS + j]);
        }
        Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
        set_signs(&fixture);
        set_text(fixture.solver, "preset", "kkt");
        fixture_factorize(&fixture);
        double *x = NULL;
        ASSERT_FAILS(try_solve(&fixture, random_values(matrix.n, &random), &x),
                     SDS_ERROR_INACCURATE, "backward error");
        fixture_destroy(&fixture);
    }
}
