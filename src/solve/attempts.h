/* The fused factor's attempts at a checked factorization. */
#pragma once

#include "solve/state.h"

/* As the sds_matrix_add_* calls. The checks also need scaling, and refinement to a tolerance. */
SDSStatus sds_attempts_add_arrays(SolveState *state);

typedef struct {
    bool sets_shift;       /* the caller does, so both attempts have that one */
    bool must_be_positive; /* so a failed pivot is final */
    bool remembers;        /* it starts with what has served the earlier matrices best */
    bool capturing;
    int64_t fixed_steps; /* as check_steps */
} CheckRequest;

/* After the attempts. */
static inline bool needs_pivoting(const SolveState *state, const CheckRequest *request)
{
    const SDSOutcome *outcome = &state->checks.outcome;
    return can_pivot(state) && outcome->inertia_check == SDS_UNCHECKED &&
           !(request->must_be_positive && outcome->info > 0);
}

void sds_attempts_forget(SolveState *state);

/* By the history. The next call below then only scales. */
bool sds_attempts_look_hopeless(const SolveState *state);

/* Scales, shifts and factors, up to twice, until the inertia passes its test. Unless the checks
 * have fixed steps, state->checks has the outcome. */
SDSStatus sds_attempt_fused(SolveState *state, const CheckRequest *request);

/* On a device, the first attempt alone, for a whole batch at once. `tests` is as in inertia.h. */
SDSStatus sds_attempt_together(SolveState *states, const CheckRequest *request, Members members,
                               Wear *tests);
