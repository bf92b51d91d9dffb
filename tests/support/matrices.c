#include "support/matrices.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static void *enlarged(const void *array, int32_t used, int32_t capacity, size_t element_bytes)
{
    void *larger = test_array(capacity, element_bytes);
    return used > 0 ? memcpy(larger, array, (size_t)used * element_bytes) : larger;
}

static void reserve(TestMatrix *matrix, int32_t capacity)
{
    matrix->rows = enlarged(matrix->rows, matrix->nnz, capacity, sizeof(int32_t));
    matrix->columns = enlarged(matrix->columns, matrix->nnz, capacity, sizeof(int32_t));
    matrix->values = enlarged(matrix->values, matrix->nnz, capacity, sizeof(double));
    matrix->capacity = capacity;
}

void matrix_add(TestMatrix *matrix, int32_t i, int32_t j, double value)
{
    if (matrix->nnz == matrix->capacity)
        reserve(matrix, 2 * matrix->capacity + 16);
    matrix->rows[matrix->nnz] = i > j ? i : j;
    matrix->columns[matrix->nnz] = i > j ? j : i;
    matrix->values[matrix->nnz++] = value;
}

static void add_clique(TestMatrix *matrix, int32_t first, int32_t end)
{
    for (int32_t j = first; j < end; j++)
        for (int32_t i = j + 1; i < end; i++)
            matrix_add(matrix, i, j, 0);
}

TestMatrix matrix_diagonal(int32_t n)
{
    TestMatrix matrix = {.n = n, .signs = TEST_ARRAY(int32_t, n)};
    reserve(&matrix, 2 * n + 1);
    for (int32_t i = 0; i < n; i++) {
        matrix_add(&matrix, i, i, 1);
        matrix.signs[i] = 1;
    }
    return matrix;
}

TestMatrix matrix_dense(int32_t n)
{
    TestMatrix matrix = matrix_diagonal(n);
    add_clique(&matrix, 0, n);
    return matrix;
}

TestMatrix matrix_path(int32_t n)
{
    return matrix_grid(n, 1, 1);
}

TestMatrix matrix_arrow(int32_t n)
{
    TestMatrix matrix = matrix_diagonal(n);
    for (int32_t i = 1; i < n; i++)
        matrix_add(&matrix, i, 0, 0);
    return matrix;
}

TestMatrix matrix_grid(int32_t nx, int32_t ny, int32_t nz)
{
    TestMatrix matrix = matrix_diagonal(nx * ny * nz);
    for (int32_t i = 0; i < matrix.n; i++) {
        if (i % nx > 0)
            matrix_add(&matrix, i, i - 1, 0);
        if (i / nx % ny > 0)
            matrix_add(&matrix, i, i - nx, 0);
        if (i >= nx * ny)
            matrix_add(&matrix, i, i - nx * ny, 0);
    }
    return matrix;
}

TestMatrix matrix_random(int32_t n, int32_t per_row, Random *random)
{
    TestMatrix matrix = matrix_diagonal(n);
    int32_t *last_row = TEST_ARRAY(int32_t, n);
    for (int32_t i = 1; i < n; i++)
        for (int32_t left = random_below(random, 2 * per_row + 1); left > 0; left--) {
            const int32_t j = random_below(random, i);
            if (last_row[j] != i)
                matrix_add(&matrix, i, j, 0);
            last_row[j] = i;
        }
    return matrix;
}

TestMatrix matrix_fronts(int32_t children, int32_t pivots, int32_t border)
{
    const int32_t root = children * pivots;
    TestMatrix matrix = matrix_diagonal(root + border + 1);
    for (int32_t child = 0; child < children; child++) {
        add_clique(&matrix, child * pivots, (child + 1) * pivots);
        /* Each child misses one row of the root, never its first. */
        const int32_t missed = root + border - (border > 0 ? child * 7 % border : 0);
        for (int32_t j = child * pivots; j < (child + 1) * pivots; j++)
            for (int32_t i = root; i < matrix.n; i++)
                if (i != missed)
                    matrix_add(&matrix, i, j, 0);
    }
    add_clique(&matrix, root, matrix.n);
    return matrix;
}

TestMatrix matrix_least_squares(int32_t residuals, int32_t parameters, int32_t touches,
                                Random *random)
{
    TestMatrix matrix = matrix_diagonal(residuals + parameters);
    const int32_t group = parameters / touches;
    for (int32_t residual = 0; residual < residuals; residual++)
        for (int32_t k = 0; k < touches; k++)
            matrix_add(&matrix, residuals + k * group + random_below(random, group), residual, 0);
    return matrix;
}

TestMatrix matrix_scenarios(int32_t count, int32_t length, int32_t shared)
{
    TestMatrix matrix = matrix_diagonal(count * length + shared);
    for (int32_t first = 0; first < count * length; first += length) {
        for (int32_t k = first + 1; k < first + length; k++)
            matrix_add(&matrix, k, k - 1, 0);
        for (int32_t row = 0; row < shared; row++)
            matrix_add(&matrix, count * length + row, first + row * length / shared, 0);
    }
    return matrix;
}

void matrix_fill(TestMatrix *matrix, SDSStructure structure, Random *random)
{
    double *diagonal = matrix->values;
    for (int32_t i = 0; i < matrix->n; i++)
        diagonal[i] = random_between(random, 0.5, 2);
    for (int32_t k = matrix->n; k < matrix->nnz; k++) {
        const double size = (float)random_between(random, 0.25, 1);
        matrix->values[k] = random_below(random, 2) ? size : -size;
        diagonal[matrix->rows[k]] += size;
        diagonal[matrix->columns[k]] += size;
    }
    for (int32_t i = 0; i < matrix->n; i++) {
        const bool negative = structure != SDS_SPD && random_below(random, 5) < 2;
        matrix->signs[i] = negative ? -1 : 1;
        diagonal[i] = (float)(matrix->signs[i] * diagonal[i]);
    }
}

void matrix_fill_product(TestMatrix *matrix, const double *pivots, double density, Random *random)
{
    const int64_t n = matrix->n;
    double *lower = test_array(n * n, sizeof *lower);
    for (int32_t k = 0; k < matrix->nnz; k++)
        if (k < n || random_between(random, 0, 1) < density)
            lower[matrix->rows[k] * n + matrix->columns[k]] =
                k < n || random_below(random, 2) ? 1 : -1;
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const double *left = lower + matrix->rows[k] * n, *right = lower + matrix->columns[k] * n;
        matrix->values[k] = 0;
        for (int32_t j = 0; j <= matrix->columns[k]; j++)
            matrix->values[k] += left[j] * pivots[j] * right[j];
    }
    for (int32_t i = 0; i < n; i++)
        matrix->signs[i] = pivots[i] < 0 ? -1 : 1;
}

void matrix_fill_ill_conditioned(TestMatrix *matrix, double weight, Random *random)
{
    double *pivots = TEST_ARRAY(double, matrix->n);
    for (int32_t i = 0; i < matrix->n; i++)
        pivots[i] = weight;
    matrix_fill_product(matrix, pivots, 1, random);
    for (int32_t i = 0; i < matrix->n; i++)
        matrix->values[i] += 1;
}

const double *matrix_scale(TestMatrix *matrix, int32_t most, Random *random)
{
    double *scale = TEST_ARRAY(double, matrix->n);
    for (int32_t i = 0; i < matrix->n; i++)
        scale[i] = ldexp(1, random_below(random, 2 * most + 1) - most);
    for (int32_t k = 0; k < matrix->nnz; k++)
        matrix->values[k] *= scale[matrix->rows[k]] * scale[matrix->columns[k]];
    return scale;
}

double *random_values(int64_t count, Random *random)
{
    double *values = TEST_ARRAY(double, count);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)random_between(random, -1, 1);
    return values;
}

double *random_integers(int64_t count, Random *random)
{
    double *values = TEST_ARRAY(double, count);
    for (int64_t i = 0; i < count; i++) {
        const int32_t drawn = random_below(random, 6) - 3;
        values[i] = drawn < 0 ? drawn : drawn + 1;
    }
    return values;
}

double *matrix_multiply(const TestMatrix *matrix, const double *x)
{
    double *product = TEST_ARRAY(double, matrix->n);
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t i = matrix->rows[k], j = matrix->columns[k];
        product[i] += matrix->values[k] * x[j];
        product[j] += i != j ? matrix->values[k] * x[i] : 0;
    }
    return product;
}

double matrix_norm(const TestMatrix *matrix)
{
    double *sums = TEST_ARRAY(double, matrix->n), norm = 0;
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t i = matrix->rows[k], j = matrix->columns[k];
        sums[i] += fabs(matrix->values[k]);
        sums[j] += i != j ? fabs(matrix->values[k]) : 0;
        norm = fmax(norm, fmax(sums[i], sums[j]));
    }
    return norm;
}

SDSMatrix matrix_describe(const TestMatrix *matrix)
{
    return (SDSMatrix){
        .size = sizeof(SDSMatrix),
        .n = matrix->n,
        .nnz = matrix->nnz,
        .rows = matrix->rows,
        .columns = matrix->columns,
        .values = matrix->values,
        .format = SDS_TRIPLETS,
        .view = SDS_LOWER,
        .index_type = SDS_INT32,
        .value_type = SDS_FLOAT64,
    };
}

typedef struct {
    long double residual, size;
} RowError;

static void subtract_term(RowError *row, long double term)
{
    row->residual -= term;
    row->size += fabsl(term);
}

double matrix_backward_error(const TestMatrix *matrix, const double *x, const double *b)
{
    RowError *rows = TEST_ARRAY(RowError, matrix->n);
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t i = matrix->rows[k], j = matrix->columns[k];
        subtract_term(&rows[i], (long double)matrix->values[k] * x[j]);
        if (i != j)
            subtract_term(&rows[j], (long double)matrix->values[k] * x[i]);
    }
    double worst = 0;
    for (int32_t i = 0; i < matrix->n; i++) {
        subtract_term(&rows[i], -b[i]);
        if (!isfinite(x[i]) || isnan(rows[i].residual))
            return INFINITY;
        if (rows[i].residual != 0)
            worst = fmax(worst, (double)(fabsl(rows[i].residual) / rows[i].size));
    }
    return worst;
}
