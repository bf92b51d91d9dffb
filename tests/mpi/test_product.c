/* Y += alpha A X, against the plain product of the whole matrix. */
#include "mpi/spread.h"

static void assert_product(const Spread *spread, const TestMatrix *wanted, int64_t count,
                           int64_t gap, Random *random)
{
    const int64_t n = wanted->n;
    const double alpha = -1.5, *x = random_values(count * n, random);
    double *y = random_values(count * n, random);
    const Columns input = spread_columns(spread, x, count, gap);
    const Columns output = spread_columns(spread, y, count, 2 * gap);
    ASSERT_OK(sds_multiply(spread->fixture.solver, output.data, alpha, input.data, count,
                           gap ? output.stride : 0, gap ? input.stride : 0));
    for (int64_t j = 0; j < count; j++) {
        const double *product = matrix_multiply(wanted, x + j * n);
        for (int64_t i = 0; i < n; i++)
            y[j * n + i] += alpha * product[i];
    }
    const double difference = relative_difference(spread_gather(spread, &output), y, count * n);
    cr_assert_leq(difference, tolerance_of(spread->fixture.setup.value_type),
                  "Y differs by %g in %d columns", difference, (int)count);
}

RANKS_TEST(product, matches_the_serial_product, 1, 3, 8)
{
    Random random = {1};
    TestMatrix matrices[] = {matrix_random(200, 4, &random), matrix_arrow(50), matrix_diagonal(20),
                             matrix_dense(2), matrix_diagonal(0)};
    for (TestMatrix *matrix = matrices; matrix < matrices + COUNT_OF(matrices); matrix++)
        for (Dealing dealing = 0; dealing < DEALINGS; dealing++) {
            matrix_fill(matrix, SDS_SYMMETRIC, &random);
            Spread spread = spread_create(matrix, (Layout){.dealing = dealing}, &random);
            assert_product(&spread, matrix, 1, 0, &random);
            assert_product(&spread, matrix, 3, 0, &random);
            assert_product(&spread, matrix, 37, 2, &random);
            spread_destroy(&spread);
        }
}

RANKS_TEST(product, takes_every_view_and_both_types, 3)
{
    Random random = {2};
    TestMatrix matrix = matrix_random(60, 3, &random);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    for (SDSView view = SDS_LOWER; view <= SDS_UPPER_PART; view++)
        for (SDSType type = SDS_FLOAT64; type <= SDS_FLOAT32; type++) {
            const Layout layout = {.setup.value_type = type, .view = view};
            Spread spread = spread_create(&matrix, layout, &random);
            assert_product(&spread, &matrix, 2, 1, &random);
            spread_destroy(&spread);
        }
}

RANKS_TEST(product, follows_new_values_and_the_deltas, 1, 3, 8)
{
    Random random = {3};
    TestMatrix matrix = matrix_grid(9, 8, 1);
    Spread spread = spread_analyze(&matrix, (Layout){.setup.structure = SDS_SYMMETRIC}, &random);
    SDSSolver *solver = spread.fixture.solver;
    assert_product(&spread, &matrix, 1, 0, &random);

    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    Buffer *values = &spread.fixture.values;
    *values = buffer_create(SDS_HOST, SDS_FLOAT64, NULL, values->count);
    spread_write_values(&spread);
    ASSERT_OK(sds_update(solver, values->data));
    assert_product(&spread, &matrix, 1, 0, &random);

    spread_set_signs(&spread);
    set_real(solver, "delta_w", 0.5);
    set_real(solver, "delta_c", 0.25);
    for (int32_t i = 0; i < matrix.n; i++)
        matrix.values[i] += matrix.signs[i] > 0 ? 0.5 : -0.25;
    assert_product(&spread, &matrix, 2, 0, &random);
    spread_destroy(&spread);
}
