/* Right-hand sides that share the sweeps of their refinement. */
#include "api/graded.h"

static const Grade grades[] = {STEADY, AT_ONCE, SLOW, QUICK, SLOW, SLOW, AT_ONCE, STEADY, QUICK};
enum { MOST = COUNT_OF(grades) };

typedef struct {
    const double *x;
    double error;
    int64_t steps;
} Solved;

/* CUDA's sweeps of a single column sum in another order, so there it goes with a copy of itself. */
static Solved solve_alone(const Fixture *fixture, const double *b)
{
    const int64_t n = fixture->matrix->n, copies = 1 + (fixture->setup.backend == SDS_BACKEND_CUDA);
    double *repeated = TEST_ARRAY(double, (copies * n));
    for (int64_t i = 0; i < copies * n; i++)
        repeated[i] = b[i % n];
    const double *x = fixture_solve(fixture, repeated, copies);
    const Solved solved = {x, get_real(fixture->solver, "backward_error"),
                           get_integer(fixture->solver, "ir_steps_taken")};
    cr_assert_float_eq(solved.error, matrix_backward_error(fixture->matrix, x, b),
                       tolerance_of(fixture->setup.value_type));
    return solved;
}

/* The gaps between the columns hold NaN. */
static void assert_as_alone(const Fixture *fixture, const double *b, const Solved *alone,
                            int32_t count, bool in_place)
{
    const int64_t n = fixture->matrix->n, ldb = n + 3, ldx = in_place ? ldb : n + 1;
    const Buffer *like = &fixture->values;
    double *spaced = TEST_ARRAY(double, (count * ldb));
    for (int64_t i = 0; i < count * ldb; i++)
        spaced[i] = i % ldb < n ? b[i / ldb * n + i % ldb] : NAN;
    Buffer input = buffer_create(like->memory, like->type, spaced, count * ldb);
    Buffer output = buffer_create(like->memory, like->type, NULL, count * ldx);
    const Buffer *result = in_place ? &input : &output;
    ASSERT_OK(sds_solve(fixture->solver, result->data, input.data, count, ldx, ldb));

    const double *x = buffer_read(result);
    Solved worst = {0};
    for (int32_t k = 0; k < count; k++) {
        cr_assert_arr_eq(x + k * ldx, alone[k].x, n * sizeof *x, "column %d of %d", k, count);
        cr_assert(isnan(x[k * ldx + n]));
        worst.error = fmax(worst.error, alone[k].error);
        worst.steps = alone[k].steps > worst.steps ? alone[k].steps : worst.steps;
    }
    cr_assert_eq(get_real(fixture->solver, "backward_error"), worst.error);
    cr_assert_eq(get_integer(fixture->solver, "ir_steps_taken"), worst.steps);
    cr_assert_eq(outcome_of(fixture).solve_check,
                 fixture->setup.structure == SDS_INDEFINITE ? SDS_CONFIRMED : SDS_UNCHECKED);
    buffer_destroy(&input);
    buffer_destroy(&output);
}

static void check_counts(Setup setup, int64_t ir_n_steps, double ir_tol)
{
    Random random = {1};
    const bool is_quick = setup.backend == SDS_BACKEND_CPU;
    const int32_t most = is_quick ? MOST : 4;
    TestMatrix matrix = graded_matrix(&random);
    const double *b = graded_columns(grades, most, &random);
    Fixture fixture = graded_fixture(&matrix, setup);
    set_integer(fixture.solver, "ir_n_steps", ir_n_steps);
    set_real(fixture.solver, "ir_tol", ir_tol);
    fixture_factorize(&fixture);
    Solved alone[MOST];
    for (int64_t k = 0; k < most; k++)
        alone[k] = solve_alone(&fixture, b + k * matrix.n);
    if (setup.structure == SDS_INDEFINITE || ir_tol > 0)
        cr_assert(alone[1].steps < alone[0].steps && alone[0].steps < alone[2].steps);
    for (int32_t count = is_quick ? 1 : most; count <= most; count++) {
        assert_as_alone(&fixture, b, alone, count, setup.value_type == SDS_FLOAT32);
        if (is_quick)
            assert_as_alone(&fixture, b, alone, count, setup.value_type != SDS_FLOAT32);
    }
    cr_assert_eq(get_integer(fixture.solver, "pivoted"), 0);
    fixture_destroy(&fixture);
}

BACKEND_TEST(columns, each_has_its_own_bits_when_checked)
{
    check_counts((Setup){backend, SDS_INDEFINITE, .value_type = SDS_FLOAT64}, 0, 0);
    check_counts((Setup){backend, SDS_INDEFINITE, .value_type = SDS_FLOAT32}, 0, 0);
}

BACKEND_TEST(columns, each_has_its_own_bits_under_a_tolerance)
{
    check_counts((Setup){backend, SDS_SYMMETRIC, .value_type = SDS_FLOAT32}, 30, 1e-6);
    if (backend == SDS_BACKEND_CPU)
        check_counts((Setup){backend, SDS_SYMMETRIC, .value_type = SDS_FLOAT64}, 30, 1e-14);
}

BACKEND_TEST(columns, each_has_its_own_bits_under_fixed_steps)
{
    check_counts((Setup){backend, SDS_SYMMETRIC, .value_type = SDS_FLOAT64}, 2, 0);
}

/* The pivoted factor serves from the batch after the one that needed it. */
BACKEND_TEST(columns, those_that_have_passed_keep_their_bits_when_another_pivots)
{
    Random random = {2};
    TestMatrix matrix = graded_matrix(&random);
    const double *b = graded_columns(grades, MOST, &random);
    Fixture fixture = graded_fixture(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    set_integer(fixture.solver, "ir_n_steps", 5);
    fixture_factorize(&fixture);
    Solved alone[MOST];
    const int64_t turns[] = {0, 1, 3, 2, 4};
    for (int32_t turn = 0; turn < COUNT_OF(turns); turn++) {
        alone[turns[turn]] = solve_alone(&fixture, b + turns[turn] * matrix.n);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), turn >= 3);
    }
    ASSERT_OK(sds_factorize(fixture.solver));
    assert_as_alone(&fixture, b, alone, COUNT_OF(turns), true);
    fixture_destroy(&fixture);
}

BACKEND_TEST(columns, the_error_counts_one_that_took_no_step)
{
    Random random = {3};
    TestMatrix matrix = graded_matrix(&random);
    double *b = graded_columns((Grade[]){STEADY, QUICK}, 2, &random);
    for (int32_t i = 0; i < matrix.n; i++) /* Its dual unknowns, which the shift meets, are tiny. */
        b[matrix.n + i] = matrix.signs[i] < 0 ? 0x1p-24 : 1;
    memcpy(b + matrix.n, product_of(&matrix, b + matrix.n), matrix.n * sizeof *b);
    Fixture fixture = graded_fixture(&matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    set_integer(fixture.solver, "ir_n_steps", 30);
    set_real(fixture.solver, "ir_tol", 1e-8);
    fixture_factorize(&fixture);
    const Solved alone[] = {solve_alone(&fixture, b), solve_alone(&fixture, b + matrix.n)};
    cr_assert(alone[0].steps > 0 && alone[1].steps == 0 && alone[0].error < alone[1].error);
    assert_as_alone(&fixture, b, alone, 2, false);
    fixture_destroy(&fixture);
}
