/* Iterative refinement of one right-hand side, on either back end. */
#pragma once

#include "factor/factor.h"

/* GCR starts again from the true residual after this many steps. */
enum { KRYLOV_STEPS = 5 };

/* Each trial's comes after the one that it must beat. */
typedef enum {
    ERROR_OF_X,
    ERROR_OF_CLEARED,
    ERROR_SO_FAR,
    ERROR_OF_SOLVED,
    ERROR_MEASURED,
    ERROR_SLOTS
} ErrorSlot;

/* Vectors of n values, in the back end's memory. */
typedef struct {
    void *b; /* a copy, for a solve in place */
    void *residual, *row_size;
    void *previous;            /* x before the last step */
    void *cleared, *solved[2]; /* trials of x without its noise */
    double *error;             /* one number: see sds_refine_fixed */
    double *errors;            /* one for each ErrorSlot */
    double *partials;

    /* Only for refinement to a tolerance. */
    void *best;
    void *weights;    /* the rows' sizes at the start of a cycle */
    void *first_size; /* the rows' sizes for the first solve */
    void *directions[KRYLOV_STEPS], *images[KRYLOV_STEPS];
} RefinementVectors;

typedef struct {
    const Executor *on;
    const Factor *factor;
    MatrixView a;
    const MatrixOperations *operations;
    const RefinementVectors *vectors;
    int64_t steps;
    double tolerance;
    int64_t taken; /* steps so far */
} Refinement;

typedef struct {
    double error;
    int64_t steps;
} Refined;

/* As the sds_matrix_add_* calls: the vectors for any refinement, and the rest. */
SDSStatus sds_refine_add_vectors(const Executor *on, Pool *pool, RefinementVectors *vectors);
SDSStatus sds_refine_add_krylov(const Executor *on, Pool *pool, RefinementVectors *vectors);

/* Solves, takes exactly `steps` plain steps, and raises *vectors->error to the backward error of
 * x. It never waits. x may be b. */
SDSStatus sds_refine_fixed(const Refinement *refinement, void *x, const void *b);

/* Solves, then refines until the backward error is within `tolerance`, the steps are used up or
 * they stop helping. x is the best iterate, and may be b. An iterate that has grown with no gain in
 * its residual is never the best. It leaves the rows' sizes for some iterate. */
SDSStatus sds_refine_to_tolerance(const Refinement *refinement, void *x, const void *b,
                                  Refined *result);
