/* Y += alpha A X, against SPOOLES's product with the same owners of the rows. */
#include <spooles/MPI/spoolesMPI.h>

#include "mpi/spread.h"

enum { COUNT = 3 };

/* SPOOLES keeps the upper triangle, and cannot take entries from a rank that owns no rows. */
static InpMtx *as_spooles_matrix(const Spread *spread)
{
    const TestMatrix *whole = spread->fixture.matrix;
    InpMtx *matrix = InpMtx_new();
    InpMtx_init(matrix, INPMTX_BY_ROWS, SPOOLES_REAL, whole->nnz, 0);
    for (int32_t k = 0; k < whole->nnz; k++)
        if (spread->owner[whole->rows[k]] == rank_in(spread->comm))
            InpMtx_inputRealEntry(matrix, whole->columns[k], whole->rows[k], whole->values[k]);
    InpMtx_changeStorageMode(matrix, INPMTX_BY_VECTORS);
    return matrix;
}

/* Its owned rows are in ascending order. */
static DenseMtx *as_spooles_columns(const Spread *spread, const double *whole)
{
    const int32_t n = spread->fixture.matrix->n;
    DenseMtx *columns = DenseMtx_new();
    DenseMtx_init(columns, SPOOLES_REAL, 0, 0, spread->owned_count, COUNT, 1, spread->owned_count);
    for (int32_t row = 0, i = 0; row < n; row++)
        if (spread->owner[row] == rank_in(spread->comm)) {
            for (int32_t j = 0; j < COUNT; j++)
                DenseMtx_setRealEntry(columns, i, j, whole[j * n + row]);
            columns->rowind[i++] = row;
        }
    return columns;
}

static double *spooles_product(const Spread *spread, const double *y, double alpha, const double *x)
{
    const int32_t n = spread->fixture.matrix->n;
    InpMtx *matrix = as_spooles_matrix(spread);
    DenseMtx *input = as_spooles_columns(spread, x), *output = as_spooles_columns(spread, y);
    IV *owners = IV_new();
    IV_init(owners, n, spread->owner);
    int statistics[4] = {0};
    MatMulInfo *info = MatMul_MPI_setup(matrix, SPOOLES_SYMMETRIC, MMM_WITH_A, owners, owners,
                                        statistics, 0, stderr, 0, spread->comm);
    MatMul_setLocalIndices(info, matrix);
    MatMul_MPI_mmm(info, output, (double[]){alpha, 0}, matrix, input, statistics, 0, stderr, 100,
                   spread->comm);

    double *whole = TEST_ARRAY(double, (int64_t)COUNT *n);
    for (int32_t i = 0; i < spread->owned_count; i++)
        for (int32_t j = 0; j < COUNT; j++)
            DenseMtx_realEntry(output, i, j, &whole[j * n + output->rowind[i]]);
    MPI_Allreduce(MPI_IN_PLACE, whole, COUNT * n, MPI_DOUBLE, MPI_SUM, spread->comm);
    MatMul_cleanup(info);
    IV_free(owners);
    DenseMtx_free(output);
    DenseMtx_free(input);
    InpMtx_free(matrix);
    return whole;
}

RANKS_TEST(product, matches_spooles, 1, 3, 8)
{
    Random random = {1};
    TestMatrix matrix = matrix_random(500, 5, &random);
    const int64_t size = (int64_t)COUNT * matrix.n;
    for (Dealing dealing = 0; dealing < DEALINGS; dealing++) {
        matrix_fill(&matrix, SDS_SYMMETRIC, &random);
        Spread spread = spread_create(&matrix, (Layout){.dealing = dealing}, &random);
        const double alpha = random_between(&random, -2, 2);
        const double *x = random_values(size, &random), *y = random_values(size, &random);
        const Columns input = spread_columns(&spread, x, COUNT, 0);
        const Columns output = spread_columns(&spread, y, COUNT, 0);
        ASSERT_OK(sds_multiply(spread.fixture.solver, output.data, alpha, input.data, COUNT, 0, 0));

        const double *got = spread_gather(&spread, &output);
        const double difference =
            relative_difference(got, spooles_product(&spread, y, alpha, x), size);
        cr_assert_leq(difference, 2e-15, "Y differs from SPOOLES's by %g", difference);
        spread_destroy(&spread);
    }
}
