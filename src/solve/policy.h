/* Checked factorizations and solves. The fused factor comes first, and the pivoted one takes over
 * when a check fails. Nothing is remembered from one matrix to the next. Every call waits. */
#pragma once

#include "solve/state.h"

/* As the sds_matrix_add_* calls. The policy also needs scaling, and refinement to a tolerance. */
SDSStatus sds_policy_add_arrays(SolveState *state);

/* Returns to the fused factor, unchecked. */
void sds_policy_reset(SolveState *state);

/* Factors the values that the matrix has loaded, and confirms the inertia or finds it borderline.
 * If the matrix `must_be_positive`, a failed pivot is final. */
SDSStatus sds_policy_factorize(SolveState *state, Perturbation settings, bool must_be_positive);

/* Pivots where a shift or growth may have spoiled the determinant. Read it from state->counted. */
SDSStatus sds_policy_stabilize(SolveState *state);

/* What a checked solve has found, over all its columns. */
typedef struct {
    Refined worst;
    double residual_share; /* the largest, of those columns that have no solution; else 0 */
    bool inertia_changed;
} Verdict;

/* For one column in the back end's memory. x may be b, and is NaN where there is no solution.
 * Leaves verdict->worst to the caller. */
SDSStatus sds_policy_solve(SolveState *state, void *x, const void *b, Accuracy accuracy,
                           Refined *refined, Verdict *verdict);

/* The largest backward error that passes. */
double sds_policy_tolerance(const SolveState *state, Accuracy accuracy);
