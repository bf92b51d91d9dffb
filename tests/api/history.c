/* Which factor a checked refactorization tries, and what earlier matrices may not change. */
#include "api/common.h"
#include "support/known.h"

/* The two constraints differ by 2^-18 of a variable, so one eigenvalue is near -7e-12. */
BACKEND_TEST(history, a_shift_that_is_too_large_gives_way_to_a_faint_one)
{
    Random random = {1};
    TestMatrix matrix = matrix_diagonal(4);
    matrix.values[0] = matrix.values[1] = 0;
    matrix_add(&matrix, 2, 0, 1);
    matrix_add(&matrix, 2, 1, 1);
    matrix_add(&matrix, 3, 1, 0x1p-18);
    const int32_t order[] = {2, 3, 0, 1};
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    ASSERT_OK(sds_set_param(fixture.solver, "user_perm", SDS_INT32, order, matrix.n));
    ASSERT_OK(sds_analyze(fixture.solver));
    fixture_factorize(&fixture);
    assert_inertia(fixture.solver, 2, 2, 0);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 5e-14);
    cr_assert_eq(get_real(fixture.solver, "shift_used"), 1e-13);
    fixture_destroy(&fixture);
}

enum { STREAK = 4 };

/* Stores a dense matrix whose second pivot is zero, or with `is_easy` a definite one. */
static void fill(TestMatrix *matrix, bool is_easy)
{
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t row = matrix->rows[k], column = matrix->columns[k];
        matrix->values[k] = row == column ? (is_easy ? 4 : 1) : row + column == 3 ? -1 : 1;
    }
}

static Fixture after_a_streak(TestMatrix *matrix)
{
    fill(matrix, false);
    const Fixture fixture =
        fixture_analyze(matrix, (Setup){SDS_BACKEND_CPU, .structure = SDS_INDEFINITE});
    for (int32_t k = 0; k < STREAK; k++) {
        fixture_factorize(&fixture);
        assert_inertia(fixture.solver, 2, 1, 0);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), 1);
    }
    fill(matrix, true);
    return fixture;
}

Test(history, a_streak_of_pivoting_soon_ends_cpu)
{
    Random random = {2};
    TestMatrix matrix = matrix_dense(3);
    Fixture fixture = after_a_streak(&matrix);
    set_real(fixture.solver, "delta_w", 1);
    TestMatrix shifted = matrix_copy(&matrix);
    for (int32_t k = 0; k < shifted.nnz; k++)
        shifted.values[k] += shifted.rows[k] == shifted.columns[k];
    for (int32_t k = 1; k <= STREAK + 1; k++) {
        fixture_factorize(&fixture);
        assert_inertia(fixture.solver, 3, 0, 0);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), k < STREAK);
        cr_assert_leq(solve_error(&fixture, &shifted, &random), 1e-14);
    }
    fixture_destroy(&fixture);
}

Test(history, a_matrix_that_pivoting_leaves_unconfirmed_ends_the_streak_cpu)
{
    TestMatrix matrix = matrix_dense(3);
    Fixture fixture = after_a_streak(&matrix);
    matrix.values[0] = NAN;
    for (int32_t k = 0; k < STREAK; k++) {
        fixture_factorize(&fixture);
        cr_assert_neq(get_integer(fixture.solver, "info"), 0);
    }
    fill(&matrix, true);
    fixture_factorize(&fixture);
    assert_inertia(fixture.solver, 3, 0, 0);
    cr_assert_eq(get_integer(fixture.solver, "pivoted"), 0);
    fixture_destroy(&fixture);
}
