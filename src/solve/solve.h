/* From the caller's vectors to an answer: staging, the factor, refinement and the verdict. */
#pragma once

#include "solve/state.h"

/* The pivoted factor will take its host memory from `host_space`. Close the state after a failure
 * too; it starts as zeros. */
SDSStatus sds_solve_open(SolveState *state, Matrix *matrix, const ScanOperations *scans,
                         Factor *fused, const FrontTree *tree, const Space *host_space);
void sds_solve_close(SolveState *state);

/* These two take vectors that have been checked. A solve that `waits` reports a stall. A solve is
 * checked if its factorization was. */
SDSStatus sds_solve_columns(SolveState *state, const SDSVectors *vectors, Accuracy accuracy,
                            bool waits, bool capturing);

/* x += alpha A b, with the values that the matrix has loaded. */
SDSStatus sds_multiply_columns(const SolveState *state, const SDSVectors *vectors, double alpha);
