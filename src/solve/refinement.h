/* What refinement, its measure and the test of the inertia work with. */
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
    bool is_last_resort; /* so noise is worth a longer search */
    int64_t taken;       /* steps so far */
} Refinement;
