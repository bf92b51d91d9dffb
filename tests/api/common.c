#include "api/common.h"

#include <inttypes.h>

void set_real(SDSSolver *solver, const char *name, double value)
{
    ASSERT_OK(sds_set_param(solver, name, SDS_FLOAT64, &value, 1));
}

double get_real(SDSSolver *solver, const char *name)
{
    double value = NAN;
    ASSERT_OK(sds_get_param(solver, name, SDS_FLOAT64, &value, 1));
    return value;
}

void set_text(SDSSolver *solver, const char *name, const char *text)
{
    ASSERT_OK(sds_set_param(solver, name, SDS_TEXT, text, 0));
}

const char *get_text(SDSSolver *solver, const char *name)
{
    enum { ROOM = 256 };
    char *text = TEST_ARRAY(char, ROOM);
    ASSERT_OK(sds_get_param(solver, name, SDS_TEXT, text, ROOM));
    return text;
}

void set_signs(const Fixture *fixture)
{
    const TestMatrix *matrix = fixture->matrix;
    ASSERT_OK(sds_set_param(fixture->solver, "pivot_sign", SDS_INT32, matrix->signs, matrix->n));
}

void weaken_fused_factor(SDSSolver *solver)
{
    set_real(solver, "static_shift", 1e-3);
    set_integer(solver, "ir_n_steps", 1);
}

void assert_inertia(SDSSolver *solver, int64_t positive, int64_t negative, int64_t zero)
{
    SDSInertia got = {.size = sizeof got};
    ASSERT_OK(sds_get_inertia(solver, &got));
    cr_assert(got.positive == positive && got.negative == negative && got.zero == zero,
              "the inertia is (%" PRId64 ", %" PRId64 ", %" PRId64 ")", got.positive, got.negative,
              got.zero);
}

SDSOutcome outcome_of(const Fixture *fixture)
{
    void *address = NULL;
    ASSERT_OK(sds_get_param(fixture->solver, "outcome", SDS_POINTER, (void *)&address, 1));
    if (fixture->setup.backend == SDS_BACKEND_CPU)
        return *(const SDSOutcome *)address;
    SDSOutcome outcome;
    device_copy(&outcome, address, sizeof outcome);
    return outcome;
}

double solve_error(const Fixture *fixture, const TestMatrix *truth, Random *random)
{
    const double *b = random_values(truth->n, random);
    return matrix_backward_error(truth, fixture_solve(fixture, b, 1), b);
}

SDSStatus try_solve(const Fixture *fixture, const double *b, double **x)
{
    const Buffer *like = &fixture->values;
    Buffer column = buffer_create(like->memory, like->type, b, fixture->matrix->n);
    const SDSStatus status = sds_solve(fixture->solver, column.data, column.data, 1, 0, 0);
    *x = buffer_read(&column);
    buffer_destroy(&column);
    return status;
}

double *product_of(const TestMatrix *matrix, const double *x)
{
    long double *sums = TEST_ARRAY(long double, matrix->n);
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t i = matrix->rows[k], j = matrix->columns[k];
        sums[i] += (long double)matrix->values[k] * x[j];
        if (i != j)
            sums[j] += (long double)matrix->values[k] * x[i];
    }
    double *product = TEST_ARRAY(double, matrix->n);
    for (int32_t i = 0; i < matrix->n; i++)
        product[i] = (double)sums[i];
    return product;
}

TestMatrix matrix_copy(const TestMatrix *matrix)
{
    TestMatrix copy = {.n = matrix->n, .signs = matrix->signs};
    for (int32_t k = 0; k < matrix->nnz; k++)
        matrix_add(&copy, matrix->rows[k], matrix->columns[k], matrix->values[k]);
    return copy;
}

TestMatrix filled_grid(int32_t side, SDSStructure structure, Random *random)
{
    TestMatrix matrix = matrix_grid(side, side, 1);
    matrix_fill(&matrix, structure, random);
    return matrix;
}

TestMatrix saddle_point(int32_t duals, int32_t primals, Random *random)
{
    TestMatrix matrix = matrix_diagonal(duals + primals);
    for (int32_t i = duals; i < matrix.n; i++) {
        matrix.values[i] = (float)random_between(random, 2, 3);
        if (i > duals)
            matrix_add(&matrix, i, i - 1, (float)random_between(random, -0.5, 0.5));
    }
    for (int32_t i = 0; i < duals; i++) {
        matrix.values[i] = 0;
        matrix.signs[i] = -1;
        matrix_add(&matrix, duals + i, i, (float)random_between(random, 1, 2));
        matrix_add(&matrix, 2 * duals + random_below(random, primals - duals), i,
                   (float)random_between(random, -1, 1));
    }
    return matrix;
}

void scale_randomly(TestMatrix *matrix, int32_t most, Random *random)
{
    int32_t *powers = TEST_ARRAY(int32_t, matrix->n);
    for (int32_t i = 0; i < matrix->n; i++)
        powers[i] = random_below(random, 2 * most + 1) - most;
    for (int32_t k = 0; k < matrix->nnz; k++)
        matrix->values[k] =
            ldexp(matrix->values[k], powers[matrix->rows[k]] + powers[matrix->columns[k]]);
}

SDSSolver *host_solver(const TestMatrix *matrix, SDSStructure structure, SDSBackend backend)
{
    const SDSMatrix described = matrix_describe(matrix);
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&described, structure, backend, NULL, &solver));
    return solver;
}
