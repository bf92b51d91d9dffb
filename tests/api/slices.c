/* The CPU's sliced copy of A, at the edges of its windows of 256 rows and its lanes of 64 entries.
 */
#include "api/common.h"
#include "support/known.h"
#include "support/random_tuning.h"

static const int32_t orders[] = {1, 7, 66, 255, 256, 257, 513, 1023, 1024, 1300};
enum { VARIANTS = 6 };

/* Each instruction set, with each value type. */
static Setup variant(int32_t index, SDSTuning *tuning)
{
    *tuning = automatic_tuning();
    tuning->cpu_isa = index / 2;
    tuning->threads = 1 + index % 3;
    tuning->cpu_parallel_min_us = 0;
    return (Setup){SDS_BACKEND_CPU, SDS_SYMMETRIC, index % 2 ? SDS_FLOAT32 : SDS_FLOAT64,
                   .tuning = tuning};
}

/* The last rows, as far as they fit, have these numbers of entries off the diagonal. Each
 * eleventh of the others has none. */
static TestMatrix ragged(int32_t n, Random *random)
{
    const int32_t lengths[] = {65, 64, 63, 15, 16, 17, 72, 73, 300, 1, 2};
    TestMatrix matrix = matrix_diagonal(n);
    const int32_t others = n - COUNT_OF(lengths);
    for (int32_t k = 0; others > 0 && k < COUNT_OF(lengths); k++)
        for (int32_t j = random_below(random, 9), left = lengths[k]; j < others && left > 0; j++)
            if (j % 11 != 0) {
                matrix_add(&matrix, others + k, j, 0);
                left--;
            }
    matrix_fill(&matrix, SDS_SYMMETRIC, random);
    return matrix;
}

static TestMatrix without_some_diagonals(const TestMatrix *matrix)
{
    TestMatrix stored = {.n = matrix->n, .signs = matrix->signs};
    for (int32_t k = 0; k < matrix->nnz; k++)
        if (k >= matrix->n || k % 3 != 1)
            matrix_add(&stored, matrix->rows[k], matrix->columns[k], matrix->values[k]);
    return stored;
}

/* Gives the solver these deltas, and returns the matrix that it then has. */
static TestMatrix shift(const Fixture *fixture, double delta_w, double delta_c)
{
    set_signs(fixture);
    set_real(fixture->solver, "delta_w", delta_w);
    set_real(fixture->solver, "delta_c", delta_c);
    TestMatrix truth = matrix_copy(fixture->matrix);
    for (int32_t i = 0; i < truth.n; i++)
        matrix_add(&truth, i, i, truth.signs[i] > 0 ? delta_w : -delta_c);
    return truth;
}

/* In place, or in a new array. */
static void change_values(Fixture *fixture, bool moves)
{
    Buffer *values = &fixture->values;
    if (moves) {
        buffer_write(values, NULL);
        *values = buffer_create(SDS_HOST, values->type, NULL, values->count);
        ASSERT_OK(sds_update(fixture->solver, values->data));
    }
    buffer_write(values, fixture->matrix->values);
}

static const double *multiply(const Fixture *fixture, const double *x)
{
    const int32_t n = fixture->matrix->n;
    const Buffer in = buffer_create(SDS_HOST, fixture->values.type, x, n);
    const Buffer out = buffer_create(SDS_HOST, in.type, TEST_ARRAY(double, n), n);
    ASSERT_OK(sds_multiply(fixture->solver, out.data, 1, in.data, 1, 0, 0));
    return buffer_read(&out);
}

Test(slices, products_of_integers_are_exact_for_the_current_values)
{
    Random random = {1};
    for (int32_t k = 0; k < COUNT_OF(orders) * VARIANTS; k++) {
        SDSTuning tuning;
        const TestMatrix full = ragged(orders[k / VARIANTS], &random);
        TestMatrix matrix = without_some_diagonals(&full);
        Fixture fixture = fixture_analyze(&matrix, variant(k % VARIANTS, &tuning));
        for (int32_t round = 0; round < 3; round++) {
            matrix.values = random_integers(matrix.nnz, &random);
            change_values(&fixture, round == 2);
            const TestMatrix truth = shift(&fixture, round, 4 * (round % 2));
            const double *x = random_integers(matrix.n, &random), *y = multiply(&fixture, x);
            cr_assert_eq(relative_difference(y, matrix_multiply(&truth, x), matrix.n), 0,
                         "order %d, variant %d", matrix.n, k % VARIANTS);
        }
        fixture_destroy(&fixture);
    }
}

/* After the factorization one diagonal entry changes, and so that row has the largest error. */
Test(slices, the_backward_error_is_that_of_the_current_values_in_every_row)
{
    Random random = {2};
    for (int32_t k = 0; k < COUNT_OF(orders) * VARIANTS; k++) {
        SDSTuning tuning;
        TestMatrix matrix = ragged(orders[k / VARIANTS], &random);
        Fixture fixture = fixture_analyze(&matrix, variant(k % VARIANTS, &tuning));
        set_integer(fixture.solver, "scaling", k / 2 % 2);
        set_real(fixture.solver, "ir_tol", 0.9);
        const double delta = k / VARIANTS % 2;
        shift(&fixture, delta, delta / 2);
        fixture_factorize(&fixture);
        for (int32_t back = 1; back <= 13 && back <= matrix.n; back++) {
            const int32_t row = back == 13 ? 0 : matrix.n - back;
            matrix.values[row] *= 2;
            change_values(&fixture, back % 2);
            const TestMatrix truth = matrix_copy(&matrix);
            for (int32_t i = 0; i < matrix.n; i++)
                truth.values[i] += truth.signs[i] > 0 ? delta : -delta / 2;
            const double *b = random_values(matrix.n, &random);
            const double error = matrix_backward_error(&truth, fixture_solve(&fixture, b, 1), b);
            cr_assert_float_eq(get_real(fixture.solver, "backward_error"), error,
                               tolerance_of(fixture.values.type));
            cr_assert_gt(error, tolerance_of(fixture.values.type));
            matrix.values[row] /= 2;
        }
        fixture_destroy(&fixture);
    }
}

/* A row that the scaling missed would have a pivot that is far from 1, and be replaced. */
Test(slices, the_scaling_reaches_every_row)
{
    Random random = {3};
    for (int32_t k = 0; k < COUNT_OF(orders) * VARIANTS; k++) {
        SDSTuning tuning;
        TestMatrix matrix = ragged(orders[k / VARIANTS], &random);
        Fixture fixture = fixture_analyze(&matrix, variant(k % VARIANTS, &tuning));
        set_integer(fixture.solver, "scaling", 1);
        set_real(fixture.solver, "pivot_epsilon", 1e-9);
        for (int32_t round = 0; round < 2; round++) {
            for (int32_t e = 0; e < matrix.nnz; e++)
                matrix.values[e] *= 0x1p-40;
            fixture_factorize(&fixture);
            cr_assert_eq(get_integer(fixture.solver, "npivots"), 0);
            cr_assert_leq(solve_error(&fixture, &matrix, &random),
                          tolerance_of(fixture.values.type));
        }
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(slices, a_product_with_other_values_does_not_mislead_a_checked_solve)
{
    Random random = {4};
    TestMatrix matrix = ragged(7, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    Buffer y = buffer_create(memory_of(backend), SDS_FLOAT64, NULL, matrix.n);
    fixture_factorize(&fixture);
    buffer_write(&fixture.values, random_integers(matrix.nnz, &random));
    ASSERT_OK(sds_multiply(fixture.solver, y.data, 1, fixture.values.data, 1, 0, 0));
    buffer_write(&fixture.values, matrix.values);
    const double error = solve_error(&fixture, &matrix, &random);
    cr_assert_leq(error, 1e-14, "the error is %g", error);
    buffer_destroy(&y);
    fixture_destroy(&fixture);
}

BACKEND_TEST(slices, nor_does_it_mislead_log_det)
{
    Random random = {5};
    Known known = known_draw((Recipe){SADDLE_POINT, 2, 3, .layers = 2}, &random);
    Fixture fixture = fixture_analyze(&known.matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    Buffer y = buffer_create(memory_of(backend), SDS_FLOAT64, NULL, known.matrix.n);
    fixture_factorize(&fixture);
    buffer_write(&fixture.values, random_integers(known.matrix.nnz, &random));
    ASSERT_OK(sds_multiply(fixture.solver, y.data, 1, fixture.values.data, 1, 0, 0));
    buffer_write(&fixture.values, known.matrix.values);
    cr_assert_float_eq(get_real(fixture.solver, "log_det"), known.log_det, 1e-12);
    assert_known_inertia(&fixture, &known);
    buffer_destroy(&y);
    fixture_destroy(&fixture);
}

BACKEND_TEST(slices, a_short_row_of_a_product_is_a_compensated_sum)
{
    TestMatrix matrix = matrix_dense(3);
    for (int32_t k = 0; k < matrix.nnz; k++)
        matrix.values[k] = 1;
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    buffer_write(&fixture.values, matrix.values);
    Buffer x = buffer_create(memory_of(backend), SDS_FLOAT64, (double[]){1e16, 1, -1e16}, 3);
    Buffer y = buffer_create(memory_of(backend), SDS_FLOAT64, (double[]){0, 0, 0}, 3);
    ASSERT_OK(sds_multiply(fixture.solver, y.data, 1, x.data, 1, 0, 0));
    const double *product = buffer_read(&y);
    for (int32_t row = 0; row < 3; row++)
        cr_assert_eq(product[row], 1);
    buffer_destroy(&x);
    buffer_destroy(&y);
    fixture_destroy(&fixture);
}
