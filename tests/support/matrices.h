/* Seeded symmetric matrices: first choose a pattern, then give it values.
 * Their arrays last until the test ends. */
#pragma once

#include <sds/sds.h>

#include "support/random.h"
#include "support/scratch.h"

/* The lower triangle as 0-based triplets. Entry i < n is the diagonal entry (i, i). */
typedef struct {
    int32_t n, nnz, capacity;
    int32_t *rows, *columns;
    double *values;
    int32_t *signs; /* of each column's pivot, in any order of elimination; set by matrix_fill */
} TestMatrix;

/* Patterns. */

TestMatrix matrix_diagonal(int32_t n);
TestMatrix matrix_dense(int32_t n);
TestMatrix matrix_path(int32_t n);

/* Column 0 is full, so the natural order is the worst. */
TestMatrix matrix_arrow(int32_t n);

/* The 7-point stencil; a plane where nz is 1. */
TestMatrix matrix_grid(int32_t nx, int32_t ny, int32_t nz);

/* About `per_row` entries in each row of the strict lower triangle, none of them twice. */
TestMatrix matrix_random(int32_t n, int32_t per_row, Random *random);

/* In the natural order and with no amalgamation: `children` fronts, each of `pivots` pivots and
 * `border` border rows, under one root of border + 1 pivots. */
TestMatrix matrix_fronts(int32_t children, int32_t pivots, int32_t border);

/* Residuals that each touch `touches` of the parameters, which come after them. */
TestMatrix matrix_least_squares(int32_t residuals, int32_t parameters, int32_t touches,
                                Random *random);

/* Paths that are each tied to all of the shared rows, which come after them. With a length of 1,
 * those rows are full. */
TestMatrix matrix_scenarios(int32_t count, int32_t length, int32_t shared);

/* Appends (i, j) or (j, i), whichever is in the lower triangle. */
void matrix_add(TestMatrix *matrix, int32_t i, int32_t j, double value);

/* Values. */

/* New values, exact in float too: positive definite for SDS_SPD, and otherwise quasi-definite with
 * random signs. The matrix is diagonally dominant, so it factors stably in any order. */
void matrix_fill(TestMatrix *matrix, SDSStructure structure, Random *random);

/* New values L D L', where D is `pivots` and L is unit triangular, with a share `density` of the
 * pattern's entries 1 or -1 and the rest 0. The pattern must have no fill in the natural order, as
 * matrix_fronts has none. The condition number grows exponentially with the fronts' order; yet if D
 * has only zeros and small powers of two, elimination in the natural order never rounds. */
void matrix_fill_product(TestMatrix *matrix, const double *pivots, double density, Random *random);

/* New values I + weight L L', with a full L as above: integers, for an integer weight. No
 * eigenvalue is below 1, and large fronts bring some close to it, so the norm bounds the condition
 * number, and is near it. */
void matrix_fill_ill_conditioned(TestMatrix *matrix, double weight, Random *random);

/* A becomes S A S, where S has powers of two from 2^-most to 2^most. Returns S. */
const double *matrix_scale(TestMatrix *matrix, int32_t most, Random *random);

/* `count` values between -1 and 1, exact in float too. */
double *random_values(int64_t count, Random *random);

/* `count` integers between -3 and 3, none of them 0. */
double *random_integers(int64_t count, Random *random);

/* A x, which is exact for small integers. */
double *matrix_multiply(const TestMatrix *matrix, const double *x);

/* The largest sum of magnitudes in a row. */
double matrix_norm(const TestMatrix *matrix);

/* The matrix as sds_create takes it: double, in host memory. */
SDSMatrix matrix_describe(const TestMatrix *matrix);

/* The largest |b - A x|_i / (|A| |x| + |b|)_i; infinite where x is not finite. */
double matrix_backward_error(const TestMatrix *matrix, const double *x, const double *b);
