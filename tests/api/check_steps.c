/* The verdicts in SDSOutcome, with and without `check_steps`. */
#include <float.h>

#include "api/graded.h"
#include "support/known.h"

/* With device data only the outcome tells. */
static const double *assert_verdict(const Fixture *fixture, const double *b, SDSCheck wanted)
{
    double *x = NULL;
    const bool fails = wanted != SDS_CONFIRMED && fixture->values.memory == SDS_HOST;
    ASSERT_FAILS(try_solve(fixture, b, &x), fails ? SDS_ERROR_INACCURATE : SDS_OK, "");
    cr_assert_eq(outcome_of(fixture).solve_check, wanted);
    cr_assert_eq(get_integer(fixture->solver, "pivoted"), 0);
    return x;
}

BACKEND_TEST(check_steps, too_few_confirm_nothing_and_the_factorization_fixes_them)
{
    Random random = {1};
    TestMatrix matrix = graded_matrix(&random);
    const double *easy = graded_columns((Grade[]){QUICK}, 1, &random);
    const double *hard = graded_columns((Grade[]){SLOW}, 1, &random);
    Fixture fixture = graded_fixture(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    set_integer(fixture.solver, "check_steps", 3);
    fixture_factorize(&fixture);
    cr_assert_str_eq(get_text(fixture.solver, "inertia_check"), "unchecked");
    assert_verdict(&fixture, easy, SDS_UNCHECKED);

    set_integer(fixture.solver, "check_steps", 9);
    fixture_factorize(&fixture);
    cr_assert_eq(outcome_of(&fixture).inertia_check, SDS_CONFIRMED);
    set_integer(fixture.solver, "check_steps", 0);
    const double *x = assert_verdict(&fixture, easy, SDS_CONFIRMED);
    cr_assert_leq(matrix_backward_error(&matrix, x, easy), 1e-14);
    x = assert_verdict(&fixture, hard, SDS_UNCHECKED);
    cr_assert_eq(get_integer(fixture.solver, "ir_steps_taken"), 9);
    cr_assert_float_eq(get_real(fixture.solver, "backward_error"),
                       matrix_backward_error(&matrix, x, hard), 1e-15);

    ASSERT_OK(sds_factorize(fixture.solver));
    x = assert_verdict(&fixture, hard, SDS_CONFIRMED);
    cr_assert_leq(matrix_backward_error(&matrix, x, hard), 1e-14);
    fixture_destroy(&fixture);
}

BACKEND_TEST(check_steps, host_data_gets_a_status)
{
    Random random = {2};
    TestMatrix matrix = saddle_point(3, 8, &random);
    double *b = random_values(matrix.n, &random), *x = TEST_ARRAY(double, matrix.n);
    SDSSolver *solver = host_solver(&matrix, SDS_INDEFINITE, backend);
    set_integer(solver, "check_steps", 3);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);

    for (int32_t k = 0; k < matrix.nnz; k++)
        matrix.values[k] *= matrix.columns[k] != 0;
    b[0] = 0; /* So x is accurate, though the inertia is unknown. */
    ASSERT_OK(sds_refactorize(solver));
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 0, 0), SDS_ERROR_INACCURATE, "check_steps");
    set_integer(solver, "check_steps", 0);
    ASSERT_OK(sds_refactorize(solver));
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    assert_inertia(solver, 8, 2, 1);
    sds_destroy(solver);
}

Test(check_steps, what_is_confirmed_is_right)
{
    enum { ROUNDS = 600 };
    Random random = {3};
    int32_t confirmed = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        const Recipe recipe = {round % 3, 4, 4, round % 5 == 0, 2, .is_sparse = round % 7 < 2};
        Known known = known_draw(recipe, &random);
        known_change_units(&known, round % 11, &random);
        const SDSType type = round % 2 ? SDS_FLOAT32 : SDS_FLOAT64;
        Fixture fixture = fixture_analyze(
            &known.matrix, (Setup){SDS_BACKEND_CPU, SDS_INDEFINITE, .value_type = type});
        set_integer(fixture.solver, "check_steps", 1 + random_below(&random, 8));
        fixture_factorize(&fixture);
        double *x = NULL;
        const SDSStatus status = try_solve(&fixture, known.outside, &x);
        const SDSOutcome outcome = outcome_of(&fixture);
        cr_assert_eq(status == SDS_OK, outcome.solve_check == SDS_CONFIRMED);
        cr_assert(recipe.zeros == 0 || (status != SDS_OK && !outcome.inertia_check));
        if (outcome.inertia_check == SDS_CONFIRMED)
            assert_known_inertia(&fixture, &known);
        if (status == SDS_OK)
            cr_assert_leq(matrix_backward_error(&known.matrix, x, known.b),
                          type == SDS_FLOAT32 ? 1e-4 : 1e-10);
        confirmed += status == SDS_OK;
        fixture_destroy(&fixture);
    }
    cr_assert_gt(confirmed, ROUNDS / 4);
}

BACKEND_TEST(check_steps, the_size_of_b_does_not_change_the_verdict)
{
    Random random = {4};
    TestMatrix matrix = saddle_point(3, 8, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    set_integer(fixture.solver, "check_steps", 3);
    fixture_factorize(&fixture);
    for (int32_t power = -450; power <= 450; power += 450) {
        double *b = random_values(matrix.n, &random);
        for (int32_t i = 0; i < matrix.n; i++)
            b[i] = ldexp(b[i], power);
        const double *x = assert_verdict(&fixture, b, SDS_CONFIRMED);
        cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(check_steps, without_them_solve_check_follows_the_status)
{
    const struct {
        Grade grade;
        int64_t ir_n_steps;
        bool overflows, has_pivoted;
    } solves[] = {{QUICK, 0, false, false},
                  {SLOW, 0, false, false},
                  {SLOW, 1, false, true},
                  {QUICK, 0, true, true},
                  {QUICK, 0, false, true}};
    Random random = {5};
    TestMatrix matrix = graded_matrix(&random);
    Fixture fixture = graded_fixture(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    fixture_factorize(&fixture);
    for (int32_t k = 0; k < COUNT_OF(solves); k++) {
        double *x = NULL, *b = graded_columns(&solves[k].grade, 1, &random);
        b[0] = solves[k].overflows ? DBL_MAX : b[0];
        set_integer(fixture.solver, "ir_n_steps", solves[k].ir_n_steps);
        ASSERT_FAILS(try_solve(&fixture, b, &x),
                     solves[k].overflows ? SDS_ERROR_INACCURATE : SDS_OK, "");
        cr_assert_eq(outcome_of(&fixture).solve_check,
                     solves[k].overflows ? SDS_UNCHECKED : SDS_CONFIRMED);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), solves[k].has_pivoted);
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(check_steps, a_factorization_or_a_singular_solve_clears_solve_check)
{
    Random random = {6};
    Known known = known_draw((Recipe){SADDLE_POINT, 3, 2, 1, .layers = 2}, &random);
    Fixture fixture = fixture_analyze(&known.matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    double *x = NULL;
    known_check(&fixture, &known);
    cr_assert_eq(outcome_of(&fixture).solve_check, SDS_CONFIRMED);
    fixture_factorize(&fixture);
    cr_assert_eq(outcome_of(&fixture).inertia_check, SDS_BORDERLINE);
    cr_assert_eq(outcome_of(&fixture).solve_check, SDS_UNCHECKED);
    fixture_solve(&fixture, known.b, 1);
    ASSERT_FAILS(try_solve(&fixture, known.outside, &x), SDS_ERROR_SINGULAR, "");
    cr_assert_eq(outcome_of(&fixture).solve_check, SDS_UNCHECKED);
    fixture_destroy(&fixture);
}
