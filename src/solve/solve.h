/* From the caller's vectors to an answer: staging, the factor, refinement and the verdict. */
#pragma once

#include "solve/policy.h"

/* The pivoted factor will take its host memory from `host_space`. It allocates nothing. */
void sds_solve_open(SolveState *state, Matrix *matrix, const ScanOperations *scans, Factor *fused,
                    const FrontTree *tree, const Space *host_space);
void sds_solve_close(SolveState *state);

/* One member's part in one call of the solve. It is checked if its factorization was. One that
 * `waits` reports a stall. */
typedef struct {
    SolveState *state;
    Accuracy accuracy;
    bool waits, capturing;
    bool has_begun;
    Verdict verdict;
} Call;

static inline bool measures(const Call *call)
{
    return is_checked(call->state) || refines(call->accuracy);
}

static inline SDSStatus refuse_changed_inertia(void)
{
    return sds_fail(SDS_ERROR_INACCURATE, "x is accurate, but it needed pivoting, which found "
                                          "another inertia; read the inertia again");
}

static inline SDSStatus refuse_backward_error(void)
{
    return sds_fail(SDS_ERROR_STATE, "there is no backward_error: only a checked solve, or one "
                                     "with ir_n_steps or ir_tol set, measures it");
}

/* These two take vectors that have been checked. */
SDSStatus sds_solve_columns(Call *call, const SDSVectors *vectors);

/* x += alpha A b, with the values that the matrix has loaded. `wanted` is as in Members, and only
 * for a device. */
SDSStatus sds_multiply_columns(const SolveState *state, const SDSVectors *vectors, double alpha,
                               const uint32_t *wanted);

/* The steps of a solve that measures, for a batch whose members take the first together. */

Goal sds_call_goal(const Call *call, const Refinement *refinement);

/* At most REFINED_COLUMNS, in the back end's memory. x is not b. */
SDSStatus sds_call_refine(Call *call, const SolveJob *columns);

/* Judges what the call has found, unless `status` tells of a failure already. */
SDSStatus sds_call_end(const Call *call, SDSStatus status);
