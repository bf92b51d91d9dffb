/* How often checked calls wait for the device, which only the emulator can count. */
#include "api/graded.h"
#include "emulator.h"

static int64_t waits_of_factorization(SDSSolver *solver)
{
    const int64_t before = emulator_waits();
    ASSERT_OK(sds_factorize(solver));
    return emulator_waits() - before;
}

static int64_t waits_of_solve(const Fixture *fixture, const double *b, int64_t count, double **x)
{
    Buffer columns = buffer_create(SDS_DEVICE, SDS_FLOAT64, b, count * fixture->matrix->n);
    const int64_t before = emulator_waits();
    ASSERT_OK(sds_solve(fixture->solver, columns.data, columns.data, count, 0, 0));
    const int64_t waits = emulator_waits() - before;
    *x = buffer_read(&columns);
    buffer_destroy(&columns);
    cr_assert_leq(matrix_backward_error(fixture->matrix, *x, b), 1e-14);
    return waits;
}

CUDA_TEST(waits, a_factorization_like_the_last_waits_once_with_the_same_bits)
{
    Random random = {1};
    TestMatrix matrix = graded_matrix(&random);
    Fixture fixture = graded_fixture(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    cr_assert_gt(waits_of_factorization(fixture.solver), 1);
    const double *pivots = fixture_pivots(&fixture);
    cr_assert_eq(waits_of_factorization(fixture.solver), 1);

    const int64_t before = emulator_waits();
    int64_t info = -1;
    ASSERT_OK(sds_get_info(fixture.solver, &info));
    ASSERT_OK(sds_get_inertia(fixture.solver, &(SDSInertia){.size = sizeof(SDSInertia)}));
    cr_assert_str_eq(get_text(fixture.solver, "inertia_check"), "confirmed");
    cr_assert(info == 0 && emulator_waits() == before);
    cr_assert_arr_eq(fixture_pivots(&fixture), pivots, matrix.n * sizeof *pivots);
    fixture_destroy(&fixture);
}

CUDA_TEST(waits, a_solve_like_the_last_waits_once_with_the_same_bits)
{
    Random random = {2};
    TestMatrix matrix = graded_matrix(&random);
    const double *b = graded_columns((Grade[]){STEADY, AT_ONCE, QUICK, STEADY}, 4, &random);
    Fixture fixture = graded_fixture(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    fixture_factorize(&fixture);
    double *first = NULL, *x = NULL;
    cr_assert_gt(waits_of_solve(&fixture, b, 1, &first), 1);
    cr_assert_eq(waits_of_solve(&fixture, b, 1, &x), 1);
    cr_assert_arr_eq(x, first, matrix.n * sizeof *x);
    cr_assert_eq(waits_of_solve(&fixture, b, 4, &x), 1);

    cr_assert_eq(waits_of_solve(&fixture, b + matrix.n, 1, &x), 1);
    const int64_t fewer = get_integer(fixture.solver, "ir_steps_taken");
    cr_assert_eq(waits_of_solve(&fixture, graded_columns((Grade[]){QUICK}, 1, &random), 1, &x), 1);
    cr_assert_gt(get_integer(fixture.solver, "ir_steps_taken"), fewer);
    fixture_destroy(&fixture);
}

CUDA_TEST(waits, none_under_check_steps)
{
    Random random = {3};
    TestMatrix matrix = saddle_point(3, 8, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    set_integer(fixture.solver, "check_steps", 3);
    set_real(fixture.solver, "ir_tol", 1e-14);
    double *x = NULL;
    cr_assert_eq(waits_of_factorization(fixture.solver), 0);
    cr_assert_eq(waits_of_solve(&fixture, random_values(matrix.n, &random), 1, &x), 0);
    cr_assert_eq(outcome_of(&fixture).solve_check, SDS_CONFIRMED);
    fixture_destroy(&fixture);
}
