/* From the caller's vectors to an answer: staging, the factor, refinement and the verdict. This
 * layer has both the matrix and the factor, so a policy that refactorizes belongs here too. */
#pragma once

#include "solve/refine.h"

typedef struct {
    Matrix *matrix;
    Factor *factor;
    Pool pool;
    void *staged; /* columns, if the matrix is staged */
    RefinementVectors vectors;
    bool refined; /* the last solve was, so `vectors` has a backward error */
    int64_t steps_taken;
} SolveState;

typedef struct {
    int64_t ir_n_steps;
    double ir_tol;
} Accuracy;

static inline bool refines(Accuracy accuracy)
{
    return accuracy.ir_n_steps > 0 || accuracy.ir_tol > 0;
}

/* Free the state through its pool. */
SDSStatus sds_solve_open(SolveState *state, Matrix *matrix, Factor *factor);

/* These two take vectors that have been checked. A solve that `waits` reports a stall. */
SDSStatus sds_solve_columns(SolveState *state, const SDSVectors *vectors, Accuracy accuracy,
                            bool waits, bool capturing);

/* x += alpha A b, with the values that the matrix has loaded. */
SDSStatus sds_multiply_columns(const SolveState *state, const SDSVectors *vectors, double alpha);
