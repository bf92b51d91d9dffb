/* SDS_INDEFINITE with unusual orders, patterns, values and layouts. */
#include <stdio.h>

#include "api/common.h"
#include "support/known.h"

static Known needing_pivots(int32_t zeros, Random *random)
{
    const Known block = known_draw((Recipe){SADDLE_POINT, 2, 3, zeros, .layers = 2}, random);
    return known_join(block, known_trap(random), 0, random);
}

BACKEND_TEST(checked_inputs, order_zero)
{
    SDSSolver *solver = host_solver(&(TestMatrix){0}, SDS_INDEFINITE, backend);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_solve(solver, NULL, NULL, 1, 0, 0));
    assert_inertia(solver, 0, 0, 0);
    cr_assert_str_eq(get_text(solver, "inertia_check"), "confirmed");
    cr_assert_eq(get_real(solver, "backward_error"), 0);
    sds_destroy(solver);
}

BACKEND_TEST(checked_inputs, order_one)
{
    const double values[] = {-4, 0, 0x1p-900, 0x1p900};
    Random random = {1};
    TestMatrix matrix = matrix_diagonal(1);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    for (int32_t i = 0; i < COUNT_OF(values); i++) {
        matrix.values[0] = values[i];
        const Known known = known_from(matrix, values[i] > 0, values[i] < 0, &random);
        known.outside[0] = 1;
        known_check(&fixture, &known);
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked_inputs, no_entries)
{
    Random random = {2};
    Known known = known_from((TestMatrix){.n = 3}, 0, 0, &random);
    known.outside[1] = 1e-200;
    Fixture fixture = fixture_analyze(&known.matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    known_check(&fixture, &known);
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked_inputs, duplicates_and_absent_diagonals)
{
    Random random = {3};
    for (int32_t zeros = 0; zeros <= 1; zeros++) {
        const Known known = needing_pivots(zeros, &random);
        const TestMatrix *whole = &known.matrix;
        TestMatrix split = {.n = whole->n};
        for (int32_t k = whole->nnz - 1; k >= 0; k--)
            for (int32_t part = 0; part < 2 && whole->values[k] != 0; part++)
                matrix_add(&split, whole->rows[k], whole->columns[k],
                           part ? whole->values[k] - 5 : 5);
        cr_assert_lt(split.nnz, 2 * whole->nnz);
        Fixture fixture = fixture_analyze(&split, (Setup){backend, .structure = SDS_INDEFINITE});
        known_check(&fixture, &known);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), 1);
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(checked_inputs, a_value_that_is_not_finite_fails_a_pivot)
{
    const double bad[] = {NAN, INFINITY, -INFINITY, NAN};
    Random random = {4};
    Known known = needing_pivots(0, &random);
    TestMatrix *matrix = &known.matrix;
    Fixture fixture = fixture_analyze(matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        const int32_t k = i < 2 ? i : matrix->n + i; /* on the diagonal, and then off it */
        const double good = matrix->values[k];
        double *x = NULL;
        matrix->values[k] = bad[i];
        fixture_factorize(&fixture);
        matrix->values[k] = good;
        cr_assert_eq(get_integer(fixture.solver, "info"), matrix->columns[k] + 1);
        cr_assert_str_eq(get_text(fixture.solver, "inertia_check"), "unchecked");
        ASSERT_FAILS(try_solve(&fixture, known.b, &x), SDS_ERROR_FAILED_FACTOR, "column");
    }
    known_check(&fixture, &known);
    fixture_destroy(&fixture);
}

BACKEND_TEST(checked_inputs, a_right_hand_side_that_is_not_finite_is_never_solved)
{
    Random random = {5};
    TestMatrix matrix = saddle_point(2, 5, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    fixture_factorize(&fixture);
    double *x = NULL;
    ASSERT_FAILS(try_solve(&fixture, (double[7]){1, NAN}, &x),
                 backend == SDS_BACKEND_CPU ? SDS_ERROR_ARGUMENT : SDS_ERROR_INACCURATE,
                 "not finite");
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 5e-14);
    fixture_destroy(&fixture);
}

Test(checked_inputs, the_value_of_b_that_is_not_finite_is_named_cpu)
{
    enum { N = 1027, COUNT = 3 };
    const int32_t places[] = {0, 7, 8, N - 1, N, 2 * N + 512, COUNT * N - 1};
    const double values[] = {NAN, INFINITY, -INFINITY};
    Random random = {6};
    TestMatrix matrix = matrix_grid(N, 1, 1);
    matrix_fill(&matrix, SDS_SPD, &random);
    for (int32_t turn = 0; turn < 2 * COUNT_OF(places); turn++) {
        Fixture fixture =
            fixture_analyze(&matrix, (Setup){SDS_BACKEND_CPU, SDS_SPD,
                                             .value_type = turn % 2 ? SDS_FLOAT32 : SDS_FLOAT64});
        fixture_factorize(&fixture);
        double *b = random_values((int64_t)COUNT * N, &random);
        b[places[turn / 2]] = values[turn % 3];
        Buffer buffer = buffer_create(SDS_HOST, fixture.values.type, b, (int64_t)COUNT * N);
        char name[32];
        (void)snprintf(name, sizeof name, "b[%d] is", places[turn / 2]);
        ASSERT_FAILS(sds_solve(fixture.solver, buffer.data, buffer.data, COUNT, 0, 0),
                     SDS_ERROR_ARGUMENT, name);
        buffer_destroy(&buffer);
        fixture_destroy(&fixture);
    }
}

/* Column k is 2^k b, but for one that is outside the range if the matrix is singular. */
static void check_columns(const Fixture *fixture, const Known *known, SDSMemory memory)
{
    enum { COLUMNS = 3, ODD_ONE = 1, GAP = 77 };
    const bool is_singular = known->inertia.zero > 0;
    const int64_t n = known->matrix.n, ld = n + 1;
    double *b = TEST_ARRAY(double, (COLUMNS * ld));
    for (int32_t k = 0; k < COLUMNS; k++)
        for (int64_t i = 0; i < ld; i++)
            b[k * ld + i] = i < n ? ldexp(k == ODD_ONE ? known->outside[i] : known->b[i], k) : GAP;
    Buffer columns = buffer_create(memory, SDS_FLOAT64, b, COLUMNS * ld);
    ASSERT_FAILS(sds_solve(fixture->solver, columns.data, columns.data, COLUMNS, ld, ld),
                 is_singular ? SDS_ERROR_SINGULAR : SDS_OK, is_singular ? "no solution" : "");
    double *x = buffer_read(&columns);
    for (int32_t k = 0; k < COLUMNS; k++, x += ld) {
        cr_assert_eq(x[n], GAP);
        for (int64_t i = 0; i < n; i++)
            x[i] = ldexp(x[i], -k);
        if (is_singular && k == ODD_ONE)
            cr_assert(isnan(x[0]) && isnan(x[n - 1]));
        else
            assert_known_solution(fixture, known, x);
    }
    buffer_destroy(&columns);
}

BACKEND_TEST(checked_inputs, several_columns_in_place)
{
    Random random = {6};
    for (int32_t zeros = 0; zeros <= 1; zeros++) {
        Known known = needing_pivots(zeros, &random);
        Fixture fixture =
            fixture_analyze(&known.matrix, (Setup){backend, .structure = SDS_INDEFINITE});
        fixture_factorize(&fixture);
        check_columns(&fixture, &known, memory_of(backend));
        fixture_destroy(&fixture);
    }
}

/* The columns pass through the device two at a time. */
CUDA_TEST(checked_inputs, host_data)
{
    Random random = {7};
    for (int32_t zeros = 0; zeros <= 1; zeros++) {
        Known known = needing_pivots(zeros, &random);
        const Fixture fixture = {host_solver(&known.matrix, SDS_INDEFINITE, backend), &known.matrix,
                                 .setup.label = "host data"};
        set_integer(fixture.solver, "solve_columns", 2);
        ASSERT_OK(sds_analyze(fixture.solver));
        ASSERT_OK(sds_factorize(fixture.solver));
        assert_known_inertia(&fixture, &known);
        check_columns(&fixture, &known, SDS_HOST);
        sds_destroy(fixture.solver);
    }
}
