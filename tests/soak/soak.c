#include "soak/soak.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    if (!text)
        return otherwise;
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    cr_assert(*end == '\0' && value > 0 && value <= INT32_MAX,
              "%s must be a positive whole number, not '%s'", name, text);
    return value;
}

bool soak_goes_on(int32_t turn, int32_t cost)
{
    static long turns;
    static time_t deadline;
    if (turn == 0) {
        turns = setting("SDS_SOAK_TURNS", 0) / cost;
        deadline = time(NULL) + setting("SDS_SOAK_SECONDS", INT32_MAX);
    }
    if (turn < LEAST_TURNS || (turn < turns && time(NULL) < deadline))
        return true;
    printf("Soaked: %s, %d turns%s\n", criterion_current_test->name, turn,
           turn < turns ? ", which was all that the time allowed" : "");
    return false;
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
