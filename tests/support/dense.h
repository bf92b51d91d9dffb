/* Dense linear algebra from the textbook, in long double. It shares no code with the library. */
#pragma once

#include "support/matrices.h"

typedef struct {
    int32_t n;
    long double *entries; /* by rows */
} Dense;

static inline long double *dense_at(Dense a, int64_t row, int64_t column)
{
    return &a.entries[row * a.n + column];
}

Dense dense_zeros(int32_t n);
Dense dense_of(const TestMatrix *matrix);

/* The principal submatrix on some rows, in their order. */
Dense dense_block(Dense a, const int32_t *rows, int32_t count);

/* By Gauss and Jordan, with partial pivoting. It is not finite if a pivot is zero. */
Dense dense_inverse(Dense a);

/* The largest sum of magnitudes in a row. */
double dense_norm(Dense a);

double *dense_times(Dense a, const double *x);

/* Of a regular symmetric matrix. */
int64_t dense_negative_eigenvalues(Dense a, Random *random);
