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

/* As in Pattern. */
typedef struct {
    int32_t value_count;
    int64_t entry_count;
    const int64_t *start;
    const int32_t *column, *source;
} Rows;

typedef struct {
    int32_t count;
    const int32_t *start, *source;
} Duplicates;

/* A: the values, with delta_w and delta_c on the diagonal. */
typedef struct {
    Rows rows;
    const void *values; /* in the caller's layout, duplicates summed into the first */
    const int8_t *sign; /* NULL for all unknown */
    const Perturbation *shifts;
} MatrixView;

/* How each term a x of a product with A is formed. Exact ones are slower. */
typedef enum { ROUNDED_TERMS, EXACT_TERMS } Terms;

typedef struct {
    int32_t row, column;
} Position;

/* The results of equilibration, and its scratch. */
typedef struct {
    void *scale;         /* S: n powers of two */
    void *values;        /* those of S A S without the shifts, in the caller's layout */
    int16_t *powers[2];  /* log2(S) before and after a sweep */
    bool *settled;       /* the rows whose scale is final */
    int16_t *exponents;  /* CPU only: of each value */
    Position *positions; /* CPU only: of each value; (0, 0) for one that nothing reads */
    Schedule schedule;   /* CUDA only */
} Scaling;

/* Skips a job on a number that the host may not wait for. All zero skips nothing. */
typedef struct {
    const double *value;
    double most;
} Condition;

SDS_ANYWHERE bool skips(Condition condition)
{
    return condition.value && *condition.value <= condition.most;
}

typedef struct {
    const void *x, *b;
    void *residual;       /* out: b - A x. May be NULL, with `row_size`. */
    double settled_error; /* a row with no more error gets a residual of 0 */
    void *row_size;       /* out: what each residual is divided by in its error */
    double
        *error; /* raised to the backward error, which is infinite where a number is not finite */
    Condition condition; /* where it skips the job, *error becomes infinite */
} ResidualJob;

/* From x and its residual to a trial x, as noise.h describes. */
typedef struct {
    const void *x, *b, *residual, *row_size;
    const void *previous; /* x before the last step; NULL if there was none */
    double bound;         /* only rows with a larger error change their unknowns */
    void *trial;          /* starts as a copy of x */
    Condition condition;
} NoiseJob;

typedef enum { NO_ROWS, ZERO_DIAGONALS, SMALL_DIAGONALS } ShiftedRows;

/* Chooses the rows that get the static shift, and its sign in each. */
typedef struct {
    const void *scale; /* NULL for the identity */
    double bound;      /* on the magnitude of their scaled diagonal */
    int8_t *code;      /* out: as sign_code gives */
    double *found;     /* raised to the ShiftedRows of each row */
} ShiftJob;

typedef struct {
    /* Starts the threads for operations on up to `entries` values. NULL where none are used. */
    void (*prepare)(const Executor *on, int64_t entries);

    /* Adds each position's duplicates into its first value. */
    SDSStatus (*sum_duplicates)(const Executor *on, const Duplicates *duplicates, void *values);

    /* Allocates the back end's own fields of `scaling`; check the pool's status. */
    void (*reserve_scaling)(const Executor *on, const Rows *rows, Pool *pool, Scaling *scaling);
    SDSStatus (*equilibrate)(const Executor *on, const MatrixView *a, const Scaling *scaling);

    /* y += alpha A x */
    SDSStatus (*multiply)(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x, Terms terms);
    SDSStatus (*residual)(const Executor *on, const MatrixView *a, const ResidualJob *job);

    SDSStatus (*clear_noise)(const Executor *on, const MatrixView *a, const NoiseJob *job);
    SDSStatus (*solve_rows)(const Executor *on, const MatrixView *a, const NoiseJob *job);
    /* errors[0] is x's and errors[1] the trial's. x becomes the trial if that has the lesser error,
     * and one within `most`. Then *error is raised to x's. */
    SDSStatus (*keep_better)(const Executor *on, void *x, const void *trial, const double *errors,
                             double most, double *error);

    SDSStatus (*place_shifts)(const Executor *on, const MatrixView *a, const ShiftJob *job);
    /* v = S times a fixed random vector, and `units` = the diagonal of S's inverse. */
    SDSStatus (*randomize)(const Executor *on, const void *scale, void *v, void *units);

    /* The sum of (u / row_size) (v / row_size) over the rows that have a size, for the host.
     * With `row_size` NULL every size is 1. `partials` is scratch for PARTIAL_COUNT. */
    SDSStatus (*dot)(const Executor *on, const void *u, const void *v, const void *row_size,
                     double *partials, double *result);
    /* y += alpha x. With x NULL every entry of it is 1. */
    SDSStatus (*axpy)(const Executor *on, void *y, double alpha, const void *x);
} MatrixOperations;

extern const MatrixOperations sds_cpu_matrix_float64, sds_cpu_matrix_float32;
extern const MatrixOperations sds_cuda_matrix_float64, sds_cuda_matrix_float32; /* with CUDA only */

#ifdef __cplusplus
}
#endif
