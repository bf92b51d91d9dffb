/* What lies between the caller's vectors and the factors. A batch has one for each member, and the
 * first owns the arrays that they share. */
#pragma once

#include "pivoting/factor.h"
#include "solve/refine.h"

/* The fused factor's shifts, from the least. Small diagonal entries may be what makes the matrix
 * regular, so two go to the zeros alone. But they may also make the pivots grow, so the last goes
 * to them too. */
typedef enum { SHIFT_FAINTLY, SHIFT_ZEROS, SHIFT_SMALL, ATTEMPT_COUNT } Attempt;

/* All that earlier matrices leave; attempts.c has the rules. */
typedef struct {
    Attempt last; /* that passed for the last matrix; SHIFT_ZEROS if none did */
    int64_t cost[ATTEMPT_COUNT];
    int64_t streak;   /* the latest matrices in a row whose inertia only pivoting has confirmed */
    bool needs_exact; /* one of them did, so any pivoting is strict from the start */
} History;

/* Scratch, in the back end's memory. */
typedef struct {
    Perturbation *perturbation;
    int8_t *diagonal_sign, *code; /* as in a ShiftJob */
    Wear *wear;
} CheckArrays;

/* What a checked factorization did. */
typedef struct {
    bool is_on;          /* for the last factorization */
    int64_t fixed_steps; /* its check_steps. If that is not 0, the host knows no more. */
    History history;
    SDSOutcome outcome;
    Wear test;         /* of the fused factor */
    bool is_strict;    /* the pivoting, if there was any */
    double most_share; /* of b, that a residual of the pivoted factor must be under */
} Checks;

typedef struct {
    Matrix *matrix;
    const ScanOperations *scans;
    Factor *factor;        /* in use: one of the two below */
    const Factor *counted; /* the one whose pivots give the inertia */
    const Factor *exact;   /* the one that has been found to be of A itself, or NULL */
    Factor *fused;
    PivotedFactor pivoted;
    bool leaves_pivoting; /* to its user, who sees that a check has not passed */

    Pool pool;
    void *staged; /* columns of each member, if the matrix is staged */
    RefinementVectors vectors;
    CheckArrays arrays;
    Checks checks;
    bool refined; /* the last solve was, so `vectors` has a backward error */
    int64_t steps_taken;
} SolveState;

static inline bool refines(Accuracy accuracy)
{
    return accuracy.ir_n_steps > 0 || accuracy.ir_tol > 0;
}

static inline bool is_checked(const SolveState *state)
{
    return state->checks.is_on;
}

/* Whether the checks wait, so that the host knows their outcome and can pivot. */
static inline bool can_pivot(const SolveState *state)
{
    return state->checks.is_on && state->checks.fixed_steps == 0;
}

static inline bool has_pivoted(const SolveState *state)
{
    return state->factor == &state->pivoted.factor;
}

/* With the factor in use. */
static inline Refinement refinement_for(const SolveState *state)
{
    return (Refinement){.on = state->matrix->on,
                        .factor = state->factor,
                        .a = view_as_factored(state->fused, state->matrix),
                        .operations = state->matrix->operations,
                        .scans = state->scans,
                        .vectors = &state->vectors,
                        .is_pivoted = has_pivoted(state)};
}

/* With the fused factors of several members, from this one on. */
static inline Refinement fused_refinement(const SolveState *state, Members members)
{
    Refinement refinement = refinement_for(state);
    refinement.factor = state->fused;
    refinement.a.members = members;
    refinement.is_pivoted = false;
    return refinement;
}
