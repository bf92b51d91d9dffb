#include "api/graded.h"

enum { SIDE = 3, GRID = SIDE * SIDE, PAIRS = 6, ORDER = GRID + 2 * PAIRS * (GRADE_COUNT - 1) };

static Grade grade_of(int32_t row)
{
    return row < GRID ? AT_ONCE : QUICK + (row - GRID) / (2 * PAIRS);
}

TestMatrix graded_matrix(Random *random)
{
    static const double sizes[] = {[QUICK] = 0x1p-24, [STEADY] = 0x1p-8, [SLOW] = 1};
    const TestMatrix grid = filled_grid(SIDE, SDS_SYMMETRIC, random);
    TestMatrix matrix = matrix_diagonal(ORDER);
    memcpy(matrix.values, grid.values, GRID * sizeof *grid.values);
    memcpy(matrix.signs, grid.signs, GRID * sizeof *grid.signs);
    for (int32_t k = GRID; k < grid.nnz; k++)
        matrix_add(&matrix, grid.rows[k], grid.columns[k], grid.values[k]);
    for (int32_t dual = GRID; dual < ORDER; dual += 2) {
        matrix.signs[dual] = -1;
        matrix.values[dual] = 0;
        matrix.values[dual + 1] = (float)random_between(random, 1, 1.5) * sizes[grade_of(dual)];
        matrix_add(&matrix, dual + 1, dual, 1);
    }
    return matrix;
}

double *graded_columns(const Grade *grades, int32_t count, Random *random)
{
    double *b = random_values((int64_t)count * ORDER, random);
    for (int32_t k = 0; k < count; k++)
        for (int32_t row = GRID; row < ORDER; row++)
            b[k * ORDER + row] *= grade_of(row) == grades[k];
    return b;
}

Fixture graded_fixture(TestMatrix *matrix, Setup setup)
{
    setup.ordering = "natural";
    const Fixture fixture = fixture_analyze(matrix, setup);
    set_signs(&fixture);
    set_real(fixture.solver, setup.structure == SDS_INDEFINITE ? "static_shift" : "pivot_epsilon",
             0.125);
    return fixture;
}
