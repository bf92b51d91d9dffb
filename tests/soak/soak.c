#include "soak/soak.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files/files.h"

enum { LEAST_TURNS = 4 };

TestMatrix soak_pattern(void)
{
    const char *path = getenv("SDS_SOAK_MATRIX");
    if (!path)
        return matrix_grid(8, 8, 7);
    SparseMatrix file;
    FileError error;
    cr_assert(read_pattern(path, &file, &error), "%s", error.message);
    TestMatrix pattern = matrix_diagonal(file.n);
    for (int32_t j = 0; j < file.n; j++)
        for (int32_t k = file.starts[j]; k < file.starts[j + 1]; k++)
            if (file.rows[k] != j)
                matrix_add(&pattern, file.rows[k], j, 0);
    free_matrix(&file);
    return pattern;
}

int32_t soak_turns(int32_t cost)
{
    const char *text = getenv("SDS_SOAK_TURNS");
    char *end = NULL;
    const long turns = text ? strtol(text, &end, 10) : LEAST_TURNS;
    cr_assert(!text || (*end == '\0' && turns > 0 && turns <= INT32_MAX),
              "SDS_SOAK_TURNS must be a positive whole number, not '%s'", text);
    return turns / cost > LEAST_TURNS ? (int32_t)(turns / cost) : LEAST_TURNS;
}

/* A weighted graph Laplacian, barely definite. Under strong dominance the fill would decay
 * exponentially, and a stale entry far from the diagonal would change no bit of x. */
static TestMatrix draw_values(const TestMatrix *pattern, int32_t primal_rows, Random *random)
{
    TestMatrix matrix = *pattern;
    matrix.values = TEST_ARRAY(double, matrix.nnz);
    for (int32_t i = 0; i < primal_rows; i++)
        matrix.values[i] = random_between(random, 1e-4, 2e-4);
    for (int32_t k = matrix.n; k < matrix.nnz; k++) {
        const double weight = random_between(random, 0.1, 1);
        matrix.values[k] = -weight;
        if (matrix.rows[k] < primal_rows) {
            matrix.values[matrix.rows[k]] += weight;
            matrix.values[matrix.columns[k]] += weight;
        }
    }
    return matrix;
}

Soak soak_create(const TestMatrix *pattern, int32_t primal_rows, int32_t columns, Random *random)
{
    const int64_t count = (int64_t)pattern->n * columns;
    Soak soak = {.columns = columns, .x = TEST_ARRAY(double, count)};
    for (int32_t system = 0; system < 2; system++) {
        soak.matrices[system] = draw_values(pattern, primal_rows, random);
        soak.b[system] = random_values(count, random);
        soak.first_x[system] = TEST_ARRAY(double, count);
    }
    return soak;
}

static bool same_bits(const double *a, const double *b, int64_t count)
{
    return memcmp(a, b, (size_t)count * sizeof *a) == 0;
}

void soak_check(const Soak *soak, int32_t turn)
{
    const TestMatrix *matrix = &soak->matrices[turn % 2];
    const int64_t n = matrix->n, count = n * soak->columns;
    const double *x = soak->x, *b = soak->b[turn % 2];
    double *first = soak->first_x[turn % 2];
    if (turn < 2) {
        for (int64_t start = 0; start < count; start += n) {
            const double error = matrix_backward_error(matrix, x + start, b + start);
            cr_assert(error <= 1e-10, "turn %d has a backward error of %.1e", turn, error);
        }
        memcpy(first, x, (size_t)count * sizeof *x);
    } else if (!same_bits(x, first, count)) {
        int64_t i = 0;
        while (same_bits(x + i, first + i, 1))
            i++;
        cr_assert_fail("on turn %d, x[%ld] is %.17g, and at first it was %.17g", turn, i, x[i],
                       first[i]);
    }
}
