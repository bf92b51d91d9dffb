#include "solve/policy.h"

#include <float.h>

#include "solve/inertia.h"

typedef struct {
    double rounding;
    double shift; /* near its root, which balances the error against the growth */
    /* Backward errors, where the caller sets no `ir_tol`. */
    double aim, without_pivoting, passes;
    /* Any x of a singular matrix that is large enough has a small backward error. So where the
     * inertia's test has failed, the residual must be under this share of b. */
    double singular_share;
} Limits;

static const Limits double_limits = {DBL_EPSILON, 1e-8, 1e-14, 5e-14, 1e-10, 1e-6};
static const Limits float_limits = {FLT_EPSILON, 3e-4, 2e-7, 1e-6, 1e-4, 1e-2};

/* That share for any borderline matrix. It must hold in the scalings of both factors, since one of
 * them may let some equations dwarf the others. */
static const double BORDERLINE_SHARE = 1e-2;

/* Of refinement, where the caller sets no `ir_n_steps`. The pivoted factor has no successor. */
enum { FUSED_STEPS = 30, PIVOTED_STEPS = 100 };

/* No multiplier of the pivoted factor is over the inverse of this. */
static const double PIVOT_THRESHOLD = 0.01;

/* A definite factor has no growth, so refinement's rate is about the rounding unit times the
 * condition number. Over this rate, a few hundred roundings could make the matrix singular. */
static const double BORDERLINE_RATE = 2e-3;

static const Limits *limits_of(const SolveState *state)
{
    return state->matrix->on->value_type == SDS_FLOAT32 ? &float_limits : &double_limits;
}

SDSStatus sds_policy_add_arrays(SolveState *state)
{
    const Executor *on = state->matrix->on;
    const Pool before = state->pool;
    state->checks.perturbation = POOL_ARRAY(&state->pool, Perturbation, 1);
    state->checks.code = POOL_ARRAY(&state->pool, int8_t, on->n);
    state->checks.units = new_vector(on, &state->pool);
    return sds_pool_settle(&state->pool, before, on->stream);
}

void sds_policy_reset(SolveState *state)
{
    state->counted = state->factor = state->fused;
    state->checks.is_on = false;
    state->checks.trust = INERTIA_UNCHECKED;
    sds_pivoted_clear(&state->pivoted);
}

static SDSStatus test_inertia(SolveState *state, double *rate)
{
    const Refinement refinement = refinement_for(state, (Accuracy){0});
    return sds_test_inertia(&refinement, state->checks.units, rate);
}

static bool is_definite(SDSOutcome outcome)
{
    return outcome.positive == 0 || outcome.negative == 0;
}

/* `rate` is the test's. A failed test leaves the inertia borderline only after pivoting. */
static void judge_inertia(SolveState *state, double rate, bool has_no_growth)
{
    Checks *checks = &state->checks;
    const bool is_slow = has_no_growth && rate > BORDERLINE_RATE;
    checks->trust = rate < INFINITY      ? (is_slow ? INERTIA_BORDERLINE : INERTIA_CONFIRMED)
                    : has_pivoted(state) ? INERTIA_BORDERLINE
                                         : INERTIA_UNCHECKED;
    checks->most_share = rate == INFINITY ? limits_of(state)->singular_share
                         : is_slow        ? BORDERLINE_SHARE
                                          : 1;
}

/* A relaxed threshold may itself be what fails the test, so it does not have the last word. */
static SDSStatus factor_with_pivoting(SolveState *state, SDSOutcome *outcome, double *rate)
{
    PivotedFactor *pivoted = &state->pivoted;
    *outcome = (SDSOutcome){.zero = state->matrix->on->n};
    SDS_TRY(sds_pivoted_load(pivoted, state->fused, state->matrix, &outcome->info));
    if (outcome->info != 0)
        return SDS_OK;
    for (bool may_relax = true;; may_relax = false) {
        SDS_TRY(sds_pivoted_factorize(pivoted, PIVOT_THRESHOLD, may_relax));
        if (pivoted->ldl.bad_column == 0)
            SDS_TRY(test_inertia(state, rate));
        if (*rate < INFINITY || !pivoted->ldl.relaxed)
            break;
    }
    outcome->info = pivoted->ldl.bad_column;
    return outcome->info != 0 ? SDS_OK : sds_pivoted_conclude(pivoted, *rate == INFINITY, outcome);
}

/* After a failure the fused factor is in use again. An inertia that it has confirmed stands if
 * the pivoted factor fails the test, but the matrix is then within rounding of singular. */
static SDSStatus pivot(SolveState *state)
{
    const Executor *on = state->matrix->on;
    Checks *checks = &state->checks;
    SDSOutcome outcome;
    double rate = INFINITY;
    state->factor = &state->pivoted.factor;
    const SDSStatus status = factor_with_pivoting(state, &outcome, &rate);
    if (status != SDS_OK || outcome.info != 0) {
        state->factor = state->fused;
        sds_pivoted_clear(&state->pivoted);
    }
    if (status != SDS_OK)
        return sds_fail(status, "the matrix needs pivoting, and %s", sds_error_message());
    if (checks->trust == INERTIA_CONFIRMED && rate == INFINITY && outcome.info == 0) {
        checks->trust = INERTIA_BORDERLINE;
        checks->most_share = BORDERLINE_SHARE;
        return SDS_OK;
    }
    state->counted = state->factor;
    checks->outcome = outcome;
    judge_inertia(state, rate, is_definite(outcome));
    return on->space->upload(&state->fused->record->outcome, &outcome, sizeof outcome, on->stream);
}

/* Chooses the rows for the shift: those whose scaled diagonal is at most `bound`. */
static SDSStatus place_shifts(SolveState *state, double bound, ShiftedRows *rows)
{
    const Matrix *matrix = state->matrix;
    const Executor *on = matrix->on;
    const MatrixView a = view_of(matrix);
    const ShiftJob job = {state->fused->scale, bound, state->checks.code, state->vectors.errors};
    double found = 0;
    SDS_TRY(on->space->clear(job.found, sizeof found, on->stream));
    SDS_TRY(matrix->operations->place_shifts(on, &a, &job));
    SDS_TRY(on->space->download(&found, job.found, sizeof found, on->stream));
    *rows = (ShiftedRows)found;
    return SDS_OK;
}

static SDSStatus try_fused(SolveState *state, FactorJob job, Perturbation settings,
                           ShiftedRows rows)
{
    const Executor *on = state->matrix->on;
    Checks *checks = &state->checks;
    double rate = INFINITY;
    if (rows == NO_ROWS)
        settings.static_shift = 0;
    SDS_TRY(on->space->upload(checks->perturbation, &settings, sizeof settings, on->stream));
    job.perturbation = checks->perturbation;
    job.sign = checks->code;
    SDS_TRY(state->fused->methods->factorize(state->fused, &job));
    SDS_TRY(sds_factor_outcome(state->fused, "the factorization", &checks->outcome));
    checks->is_stable =
        rows == NO_ROWS && checks->outcome.npivots == 0 && is_definite(checks->outcome);
    if (checks->outcome.info == 0)
        SDS_TRY(test_inertia(state, &rate));
    judge_inertia(state, rate, checks->is_stable);
    return SDS_OK;
}

/* The shift goes first to the zeros of the diagonal alone, since small entries may be what makes
 * the matrix regular. But they may also make the pivots grow, so then it goes to them too. */
SDSStatus sds_policy_factorize(SolveState *state, Perturbation settings, bool must_be_positive)
{
    Checks *checks = &state->checks;
    FactorJob job;
    ShiftedRows rows = NO_ROWS;
    checks->is_on = true;
    if (settings.static_shift == 0)
        settings.static_shift = limits_of(state)->shift;
    SDS_TRY(sds_factor_prepare(state->fused, state->matrix, true, false, &job));
    SDS_TRY(place_shifts(state, must_be_positive ? -1 : 0, &rows));
    SDS_TRY(try_fused(state, job, settings, rows));
    if (checks->trust != INERTIA_UNCHECKED || (must_be_positive && checks->outcome.info != 0))
        return SDS_OK;
    SDS_TRY(place_shifts(state, settings.static_shift, &rows));
    if (rows == SMALL_DIAGONALS && !must_be_positive)
        SDS_TRY(try_fused(state, job, settings, rows));
    return checks->trust != INERTIA_UNCHECKED ? SDS_OK : pivot(state);
}

/* Dropped pivots leave a row with the rounding of all those that it depends on. Any more error than
 * that, beside a large x, may be a contradiction. */
double sds_policy_tolerance(const SolveState *state, Accuracy accuracy)
{
    const Limits *limits = limits_of(state);
    const double singular = limits->without_pivoting * sqrt(state->matrix->on->n);
    return accuracy.ir_tol > 0
               ? accuracy.ir_tol
               : fmin(limits->passes, state->checks.outcome.zero > 0 ? singular : 1);
}

static SDSStatus refine(const SolveState *state, void *x, const void *b, Accuracy accuracy,
                        Refined *refined)
{
    const int64_t steps = has_pivoted(state) ? PIVOTED_STEPS : FUSED_STEPS;
    const Refinement refinement = refinement_for(
        state, (Accuracy){accuracy.ir_n_steps > 0 ? accuracy.ir_n_steps : steps,
                          accuracy.ir_tol > 0 ? accuracy.ir_tol : limits_of(state)->aim});
    return sds_refine_to_tolerance(&refinement, x, b, refined);
}

/* The residual is at most the error times the rows' sizes. */
static SDSStatus solve_fused(const SolveState *state, void *x, const void *b, Accuracy accuracy,
                             Refined *refined, bool *passed)
{
    const Matrix *matrix = state->matrix;
    const RefinementVectors *v = &state->vectors;
    const Limits *limits = limits_of(state);
    double sizes = 0, square = 0;
    SDS_TRY(refine(state, x, b, accuracy, refined));
    SDS_TRY(matrix->operations->dot(matrix->on, v->row_size, v->row_size, state->checks.units,
                                    v->partials, &sizes));
    SDS_TRY(matrix->operations->dot(matrix->on, b, b, state->checks.units, v->partials, &square));
    *passed =
        refined->error <= (accuracy.ir_tol > 0 ? accuracy.ir_tol : limits->without_pivoting) &&
        (square == 0 || (refined->error + limits->rounding) * sqrt(sizes) <
                            state->checks.most_share * sqrt(square));
    return SDS_OK;
}

/* *share is that of the residual in b, or 0 where it is small enough. */
static SDSStatus try_pivoted(SolveState *state, void *x, const void *b, Accuracy accuracy,
                             Refined *refined, double *share)
{
    const Checks *checks = &state->checks;
    const PivotedFactor *pivoted = &state->pivoted;
    double other = 0;
    SDS_TRY(refine(state, x, b, accuracy, refined));
    SDS_TRY(sds_pivoted_residual_share(pivoted, x, b, pivoted->factor.scale, share));
    if (checks->trust == INERTIA_BORDERLINE)
        SDS_TRY(sds_pivoted_residual_share(pivoted, x, b, state->fused->scale, &other));
    *share = *share >= checks->most_share ? *share : other >= BORDERLINE_SHARE ? other : 0;
    return SDS_OK;
}

/* Null pivots are dropped at first, which solves a consistent system with a moderate x. But if the
 * matrix is only nearly singular, b can need them. */
static SDSStatus solve_pivoted(SolveState *state, void *x, const void *b, Accuracy accuracy,
                               Refined *refined, Verdict *verdict)
{
    const double tolerance = sds_policy_tolerance(state, accuracy);
    double share = 0;
    state->pivoted.keeps_null = false;
    SDS_TRY(try_pivoted(state, x, b, accuracy, refined, &share));
    if ((share == 0 && refined->error <= tolerance) || refined->error == INFINITY)
        return SDS_OK;
    if (state->pivoted.null_count > 0) {
        Refined other;
        double other_share = 0;
        state->pivoted.keeps_null = true;
        SDS_TRY(try_pivoted(state, x, b, accuracy, &other, &other_share));
        if (other_share == 0 && other.error < (share == 0 ? refined->error : INFINITY)) {
            *refined = other;
            return SDS_OK;
        }
        state->pivoted.keeps_null = false;
        if (share == 0)
            return refine(state, x, b, accuracy, refined);
    }
    verdict->residual_share = fmax(verdict->residual_share, share);
    return share == 0 ? SDS_OK : sds_pivoted_fill(&state->pivoted, x, NAN);
}

static bool same_inertia(SDSOutcome a, SDSOutcome b)
{
    return a.positive == b.positive && a.negative == b.negative;
}

SDSStatus sds_policy_stabilize(SolveState *state)
{
    const SDSOutcome reported = state->checks.outcome;
    if (state->checks.trust == INERTIA_UNCHECKED || has_pivoted(state) || state->checks.is_stable)
        return SDS_OK;
    SDS_TRY(pivot(state));
    if (!same_inertia(reported, state->checks.outcome))
        return sds_fail(SDS_ERROR_INACCURATE, "pivoting found another inertia; read it again");
    return SDS_OK;
}

/* x is not b. The error stays infinite if pivoting finds that the values have turned to NaN. */
static SDSStatus solve_by_either(SolveState *state, void *x, const void *b, Accuracy accuracy,
                                 Refined *refined, Verdict *verdict)
{
    const SDSOutcome reported = state->checks.outcome;
    if (!has_pivoted(state) && reported.info == 0) {
        bool passed = false;
        SDS_TRY(solve_fused(state, x, b, accuracy, refined, &passed));
        if (passed)
            return SDS_OK;
        SDS_TRY(pivot(state));
        verdict->inertia_changed |= !same_inertia(reported, state->checks.outcome);
    }
    *refined = (Refined){.error = INFINITY};
    return has_pivoted(state) ? solve_pivoted(state, x, b, accuracy, refined, verdict) : SDS_OK;
}

SDSStatus sds_policy_solve(SolveState *state, void *x, const void *b, Accuracy accuracy,
                           Refined *refined, Verdict *verdict)
{
    const Executor *on = state->matrix->on;
    void *kept = state->vectors.b;
    SDS_TRY(on->space->copy(kept, b, vector_bytes(on), on->stream));
    const SDSStatus status = solve_by_either(state, x, kept, accuracy, refined, verdict);
    if (status != SDS_OK) /* A solve in place must not lose b. */
        SDS_TRY(on->space->copy(x, kept, vector_bytes(on), on->stream));
    return status;
}
