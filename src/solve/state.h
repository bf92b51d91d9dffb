/* What lies between the caller's vectors and the factors. */
#pragma once

#include "pivoting/factor.h"
#include "solve/refine.h"

typedef enum {
    INERTIA_UNCHECKED,
    INERTIA_CONFIRMED, /* it is A's */
    INERTIA_BORDERLINE /* it is that of a matrix within rounding of A, which is singular or nearly
                        */
} InertiaTrust;

/* What a checked factorization did, and its arrays in the back end's memory. */
typedef struct {
    bool is_on;     /* for the last factorization */
    bool is_stable; /* the fused factor is definite and unperturbed, so it is as good as a pivoted
                       one */
    double most_share; /* of b, that a residual must be under */
    InertiaTrust trust;
    SDSOutcome outcome;

    Perturbation *perturbation;
    int8_t *code; /* as in a ShiftJob */
    void *units;  /* the diagonal of the inverse of the factor's scaling */
} Checks;

typedef struct {
    Matrix *matrix;
    Factor *factor;        /* in use: one of the two below */
    const Factor *counted; /* the one whose pivots give the inertia */
    Factor *fused;
    PivotedFactor pivoted;

    Pool pool;
    void *staged; /* columns, if the matrix is staged */
    RefinementVectors vectors;
    Checks checks;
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

static inline bool is_checked(const SolveState *state)
{
    return state->checks.is_on;
}

static inline bool has_pivoted(const SolveState *state)
{
    return state->factor == &state->pivoted.factor;
}

/* With the factor in use. */
static inline Refinement refinement_for(const SolveState *state, Accuracy accuracy)
{
    return (Refinement){.on = state->matrix->on,
                        .factor = state->factor,
                        .a = view_as_factored(state->fused, state->matrix),
                        .operations = state->matrix->operations,
                        .vectors = &state->vectors,
                        .steps = accuracy.ir_n_steps,
                        .tolerance = accuracy.ir_tol,
                        .is_last_resort = has_pivoted(state)};
}
