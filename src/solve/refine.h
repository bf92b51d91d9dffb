/* Iterative refinement of one right-hand side, on either back end. */
#pragma once

#include "solve/refinement.h"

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
