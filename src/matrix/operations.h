/* Operations on the caller's matrix and on vectors of n values.
 *
 * Every array is in the back end's memory; `void` ones hold the value type. Sums are taken in
 * double precision, in an order that the pattern alone decides, so the results have the same bits
 * for any schedule. Nothing allocates, and on CUDA only `dot` waits. */
#pragma once

#include <math.h>

#include "matrix/perturbation.h"
#include "runtime/cuda/schedule_state.h"
#include "runtime/executor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A reduction goes through at most this many partial results. */
enum { PARTIAL_COUNT = 256 };

/* As in FullRows. */
typedef struct {
    int32_t value_count;
    int64_t entry_count;
    const int64_t *start;
    const int32_t *column, *source;
    int32_t lane_bits;                 /* CUDA only: log2 of the lanes that share a row */
    const struct SliceWindow *windows; /* CPU only: a copy, as slices.h has it */
} Rows;

typedef struct {
    int32_t count, value_count;
    const int32_t *start, *source;
} Duplicates;

/* A: the values, with delta_w and delta_c on the diagonal. */
typedef struct {
    Rows rows;
    const void *values; /* in the caller's layout, duplicates summed into the first */
    const int8_t *sign; /* NULL for all unknown */
    const Perturbation *shifts;
    int64_t shifts_step; /* the bytes from one member's to the next's */
    Members members;     /* more than one only on a device, for scaling and for the scans */
} MatrixView;

typedef struct {
    int32_t row, column;
} Position;

/* The results of equilibration, and its scratch. */
typedef struct {
    void *scale;         /* S: n powers of two */
    void *values;        /* those of S A S without the shifts, in the caller's layout */
    int16_t *powers[2];  /* log2(S) before and after a sweep; the CPU needs only one */
    uint8_t *settled;    /* the rows whose scale is final */
    Position *positions; /* CPU only: of each value; (0, 0) for one that nothing reads */
    Schedule schedule;   /* CUDA only */
    /* NULL for none. These keep a scale of 1, and the eliminated block is scaled as if alone. */
    const bool *is_schur_row;
} Scaling;

typedef struct {
    /* Fills the back end's own fields of `rows`; check the pool's status. */
    void (*arrange_rows)(const Executor *on, Pool *pool, Rows *rows);
    /* Copies the values to where the CPU's scaling and products read them. NULL on CUDA. */
    void (*fill_slices)(const Executor *on, const MatrixView *a);

    /* Adds each position's duplicates into its first value, for so many members in a row. */
    SDSStatus (*sum_duplicates)(const Executor *on, const Duplicates *duplicates, void *values,
                                int32_t members);

    /* Allocates the back end's own fields of `scaling`; check the pool's status. */
    void (*reserve_scaling)(const Executor *on, const Rows *rows, Pool *pool, Scaling *scaling);
    SDSStatus (*equilibrate)(const Executor *on, const MatrixView *a, const Scaling *scaling);

    /* y += alpha A x */
    SDSStatus (*multiply)(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x);

    /* The sum of (u weights) (v weights), for the host. `partials` is scratch for PARTIAL_COUNT. */
    SDSStatus (*dot)(const Executor *on, const void *u, const void *v, const void *weights,
                     double *partials, double *result);
    /* y += alpha x */
    SDSStatus (*axpy)(const Executor *on, void *y, double alpha, const void *x);

    /* Whether every value of b is. NULL on CUDA. */
    bool (*is_finite)(const Executor *on, const SDSVectors *vectors);
} MatrixOperations;

extern const MatrixOperations sds_cuda_matrix_float64, sds_cuda_matrix_float32; /* with CUDA only */

#ifdef __cplusplus
}
#endif
