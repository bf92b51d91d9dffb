/* The host's copy of A, in double precision, for the factorization that pivots. */
#pragma once

#include "matrix/matrix.h"

/* The nonzeros of both triangles by rows, with delta_w and delta_c on the diagonal. */
typedef struct {
    int32_t n;
    int64_t *start; /* n + 1 */
    int32_t *column;
    double *value; /* of S A S */
    double *scale; /* S: n powers of two, or NULL before the matrix is scaled */
} HostMatrix;

/* Copies `a`, which is a view of `matrix`, into `pool`. Waits. */
SDSStatus sds_host_matrix_fetch(const Matrix *matrix, const MatrixView *a, Pool *pool,
                                HostMatrix *copy);

/* The same matrix, with the identity in place of `count` rows and their columns. */
SDSStatus sds_host_matrix_without(const HostMatrix *a, const int32_t *rows, int32_t count,
                                  Pool *pool, HostMatrix *block);

/* The first row that holds NaN or infinity, counted from 1; 0 if there is none. */
int32_t sds_host_matrix_bad_row(const HostMatrix *a);

/* |b - A x|, and the independent block of each equation. */
typedef struct {
    const double *b;
    double *scaled; /* by S */
    int32_t *block;
} BlockResidual;

/* x and b are unscaled, and x is overwritten. The arrays come from `pool`. */
SDSStatus sds_host_matrix_residual(const HostMatrix *a, double *x, const double *b, Pool *pool,
                                   BlockResidual *residual);

/* The largest ratio of |W (b - A x)| to |W b|, in the maximum norm, over the blocks. W is the
 * diagonal matrix of `weight`, and `largest_b` is scratch. */
double sds_host_matrix_residual_share(const HostMatrix *a, const BlockResidual *residual,
                                      const double *weight, double *largest_b);
