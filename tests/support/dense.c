#include "support/dense.h"

#include <math.h>
#include <string.h>

Dense dense_zeros(int32_t n)
{
    return (Dense){n, TEST_ARRAY(long double, (int64_t)n *n)};
}

Dense dense_of(const TestMatrix *matrix)
{
    const Dense a = dense_zeros(matrix->n);
    for (int32_t e = 0; e < matrix->nnz; e++) {
        const int32_t i = matrix->rows[e], j = matrix->columns[e];
        *dense_at(a, j, i) = *dense_at(a, i, j) += matrix->values[e];
    }
    return a;
}

Dense dense_block(Dense a, const int32_t *rows, int32_t count)
{
    const Dense block = dense_zeros(count);
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = 0; j < count; j++)
            *dense_at(block, i, j) = *dense_at(a, rows[i], rows[j]);
    return block;
}

static Dense copy_of(Dense a)
{
    const Dense copy = dense_zeros(a.n);
    memcpy(copy.entries, a.entries, (size_t)a.n * a.n * sizeof *a.entries);
    return copy;
}

static void add_row(Dense a, int32_t to, long double weight, int32_t from)
{
    for (int32_t j = 0; weight != 0 && j < a.n; j++)
        *dense_at(a, to, j) += weight * *dense_at(a, from, j);
}

static void swap_rows(Dense a, int32_t one, int32_t other)
{
    for (int32_t j = 0; j < a.n; j++) {
        const long double kept = *dense_at(a, one, j);
        *dense_at(a, one, j) = *dense_at(a, other, j);
        *dense_at(a, other, j) = kept;
    }
}

Dense dense_inverse(Dense a)
{
    const Dense left = copy_of(a), right = dense_zeros(a.n);
    for (int32_t k = 0; k < a.n; k++)
        *dense_at(right, k, k) = 1;
    for (int32_t k = 0; k < a.n; k++) {
        int32_t best = k;
        for (int32_t i = k; i < a.n; i++)
            best = fabsl(*dense_at(left, i, k)) > fabsl(*dense_at(left, best, k)) ? i : best;
        swap_rows(left, k, best);
        swap_rows(right, k, best);
        for (int32_t i = 0; i < a.n; i++) {
            const long double weight = i == k ? 0 : -*dense_at(left, i, k) / *dense_at(left, k, k);
            add_row(left, i, weight, k);
            add_row(right, i, weight, k);
        }
    }
    for (int32_t i = 0; i < a.n; i++)
        for (int32_t j = 0; j < a.n; j++)
            *dense_at(right, i, j) /= *dense_at(left, i, i);
    return right;
}

double dense_norm(Dense a)
{
    double norm = 0;
    for (int32_t i = 0; i < a.n; i++) {
        double sum = 0;
        for (int32_t j = 0; j < a.n; j++)
            sum += fabs((double)*dense_at(a, i, j));
        norm = isfinite(sum) ? fmax(norm, sum) : INFINITY;
    }
    return norm;
}

double *dense_times(Dense a, const double *x)
{
    double *y = TEST_ARRAY(double, a.n);
    for (int32_t i = 0; i < a.n; i++) {
        long double sum = 0;
        for (int32_t j = 0; j < a.n; j++)
            sum += *dense_at(a, i, j) * x[j];
        y[i] = (double)sum;
    }
    return y;
}

/* Each pivot first takes a random share of every later row and column. That keeps the inertia, and
 * makes a small pivot unlikely. */
int64_t dense_negative_eigenvalues(Dense a, Random *random)
{
    const Dense w = copy_of(a);
    int64_t negative = 0;
    for (int32_t k = 0; k < a.n; k++) {
        for (int32_t i = k + 1; i < a.n; i++) {
            const long double share = random_between(random, -0.5, 0.5);
            add_row(w, k, share, i);
            for (int32_t j = k; j < a.n; j++)
                *dense_at(w, j, k) += share * *dense_at(w, j, i);
        }
        negative += *dense_at(w, k, k) < 0;
        for (int32_t i = k + 1; i < a.n; i++)
            add_row(w, i, -*dense_at(w, i, k) / *dense_at(w, k, k), k);
    }
    return negative;
}
