/* Checked factorizations and solves. The fused factor comes first, and the pivoted one takes over
 * when a check fails. Every call waits, unless the checks have fixed steps. */
#pragma once

#include "solve/attempts.h"

/* Returns to the fused factor, unchecked. */
void sds_policy_reset(SolveState *state);

/* Factors the values that the matrix has loaded, and confirms the inertia or finds it borderline.
 */
SDSStatus sds_policy_factorize(SolveState *state, const CheckRequest *request);

/* Pivots where a shift or growth may have spoiled the determinant. Read it from state->counted. */
SDSStatus sds_policy_stabilize(SolveState *state);
bool sds_policy_must_stabilize(const SolveState *state);

/* The failure of a call that has had to pivot, and has found this instead of what was reported. */
SDSStatus sds_policy_report_other_inertia(const SDSOutcome *outcome);

/* For results that cannot be refined. Pivots unless the factor in use is a stable one of A itself,
 * and sets state->exact. It does nothing after a failed factorization. */
SDSStatus sds_policy_make_exact(SolveState *state);

/* What a refined solve has found, over all its columns. */
typedef struct {
    double error;
    int64_t steps;
    bool is_amended;       /* by the host, so the back end's own verdict is stale */
    bool is_unconfirmed;   /* under fixed steps, a column has not passed */
    double residual_share; /* the largest, of those columns that have no solution; else 0 */
    bool inertia_changed;
} Verdict;

/* For a checked solve with the fused factor. */
Goal sds_policy_goal(const SolveState *state, const Refinement *refinement, Accuracy accuracy);

/* Solves for one column with the pivoted factor, which it makes if need be. x is not b, and is NaN
 * where there is no solution. *search gets the error and the steps. */
SDSStatus sds_policy_solve(SolveState *state, void *x, const void *b, Accuracy accuracy,
                           Search *search, Verdict *verdict);

/* The largest backward error that passes. */
double sds_policy_tolerance(const SolveState *state, Accuracy accuracy);
