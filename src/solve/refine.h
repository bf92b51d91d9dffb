/* Iterative refinement, on either back end. */
#pragma once

#include "solve/refinement.h"

typedef struct {
    int64_t ir_n_steps;
    double ir_tol;
} Accuracy;

/* As the sds_matrix_add_* calls: the vectors for any refinement, and the rest. */
SDSStatus sds_refine_add_vectors(const Executor *on, const ScanOperations *scans, Pool *pool,
                                 RefinementVectors *vectors);
SDSStatus sds_refine_add_krylov(const Executor *on, Pool *pool, RefinementVectors *vectors);

Goal sds_refine_goal(const Refinement *refinement, Accuracy accuracy);

/* Up to REFINED_COLUMNS right-hand sides of each member, in the back end's memory. */
typedef struct {
    SolveJob v;    /* only its columns count; x is not b */
    bool is_first; /* of the call */
    int64_t expected_steps;
    Search *searches; /* out, unless the refinement never waits: REFINED_COLUMNS for each member */
} ColumnSet;

/* Solves, and takes plain steps until the goal is reached or they are slow. */
SDSStatus sds_refine_plainly(const Refinement *refinement, const Goal *goal, ColumnSet *set);

/* Takes one column on from there, until the steps are used up or they stop helping. x is then the
 * best iterate. One that has grown with no gain in its residual is never the best. Waits. */
SDSStatus sds_refine_further(const Refinement *refinement, const Goal *goal, ColumnSet *set,
                             int32_t column);
