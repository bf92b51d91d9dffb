#include "solve/policy.h"

#include "factor/diagonal.h"
#include "solve/inertia.h"

typedef struct {
    /* Backward errors, where the caller sets no `ir_tol`. */
    double aim, without_pivoting, passes;
    /* Any x of a singular matrix that is large enough has a small backward error. So where the
     * inertia's test has failed, the residual must be under this share of b. */
    double singular_share;
    /* An indefinite factor with no shift stands in for a strictly pivoted one if the test has found
     * its solves to be this accurate, and no scaled pivot is over EXACT_GROWTH. */
    double exact;
} Limits;

static const Limits double_limits = {1e-14, 5e-14, 1e-10, 1e-6, 1e-12};
static const Limits float_limits = {2e-7, 1e-6, 1e-4, 1e-2, 1e-5};

/* Of refinement, where the caller sets no `ir_n_steps`. The pivoted factor has no successor. */
enum { FUSED_STEPS = 30, PIVOTED_STEPS = 100 };

/* The most of the tolerance that the rounding of an uncompensated residual may take. */
static const double PLAIN_SHARE = 0.2;

/* No multiplier of the pivoted factor is over the inverse of its threshold. Results that cannot be
 * refined need a strict one: an entry of the inverse suffers from the square of any growth. */
static const double USUAL_THRESHOLD = 0.01, STRICT_THRESHOLD = 0.1, EXACT_GROWTH = 32;

static const Limits *limits_of(const SolveState *state)
{
    return state->matrix->on->value_type == SDS_FLOAT32 ? &float_limits : &double_limits;
}

void sds_policy_reset(SolveState *state)
{
    state->counted = state->factor = state->fused;
    state->exact = NULL;
    state->checks.is_on = false;
    sds_pivoted_clear(&state->pivoted);
}

static SDSStatus test_pivoted(SolveState *state, double *rate)
{
    const Refinement refinement = refinement_for(state);
    const WearJob job =
        sds_inertia_job(&refinement, state->arrays.wear, state->matrix->scaling.is_schur_row);
    Wear test = {0};
    SDS_TRY(sds_inertia_begin(&refinement, &job));
    SDS_TRY(sds_inertia_finish(&refinement, &job, &test));
    *rate = test.rate;
    return test.rate < INFINITY ? SDS_OK : sds_factor_outcome(state->fused, &(SDSOutcome){0});
}

/* A relaxed threshold may itself be what fails the test, so it does not have the last word. */
static SDSStatus factor_with_pivoting(SolveState *state, bool is_strict, SDSOutcome *outcome,
                                      double *rate)
{
    PivotedFactor *pivoted = &state->pivoted;
    *outcome = (SDSOutcome){.zero = state->fused->eliminated};
    SDS_TRY(sds_pivoted_load(pivoted, state->fused, is_strict, &outcome->info));
    if (outcome->info != 0)
        return SDS_OK;
    for (bool may_relax = !is_strict;; may_relax = false) {
        SDS_TRY(sds_pivoted_factorize(pivoted, is_strict ? STRICT_THRESHOLD : USUAL_THRESHOLD,
                                      may_relax));
        if (pivoted->ldl.bad_column == 0)
            SDS_TRY(test_pivoted(state, rate));
        if (*rate < INFINITY || !pivoted->ldl.relaxed)
            break;
    }
    outcome->info = pivoted->ldl.bad_column;
    return outcome->info != 0 ? SDS_OK : sds_pivoted_conclude(pivoted, *rate == INFINITY, outcome);
}

/* After a failure the fused factor is in use again. An inertia that it has confirmed stands if
 * the pivoted factor fails the test, but the matrix is then within rounding of singular. */
static SDSStatus pivot(SolveState *state, bool is_strict)
{
    const Executor *on = state->matrix->on;
    Checks *checks = &state->checks;
    SDSOutcome outcome;
    double rate = INFINITY;
    state->factor = &state->pivoted.factor;
    checks->is_strict = is_strict;
    const SDSStatus status = factor_with_pivoting(state, is_strict, &outcome, &rate);
    if (status != SDS_OK || outcome.info != 0) {
        state->factor = state->fused;
        sds_pivoted_clear(&state->pivoted);
    }
    if (status != SDS_OK)
        return sds_fail(status, "the matrix needs pivoting, and %s", sds_error_message());
    if (checks->outcome.inertia_check == SDS_CONFIRMED && rate == INFINITY && outcome.info == 0) {
        checks->outcome.inertia_check = SDS_BORDERLINE;
        checks->most_share = BORDERLINE_SHARE;
    } else {
        outcome.inertia_check = rate < INFINITY     ? check_at_rate(rate, is_definite(outcome))
                                : outcome.info == 0 ? SDS_BORDERLINE
                                                    : SDS_UNCHECKED;
        checks->most_share = rate == INFINITY ? limits_of(state)->singular_share
                             : outcome.inertia_check == SDS_BORDERLINE ? BORDERLINE_SHARE
                                                                       : 1;
        checks->outcome = outcome;
        state->counted = state->factor;
    }
    return on->space->upload(&state->fused->record->outcome, &checks->outcome,
                             offsetof(SDSOutcome, solve_check), on->stream);
}

static SDSStatus factor_by_either(SolveState *state, const CheckRequest *request)
{
    Checks *checks = &state->checks;
    SDS_TRY(sds_attempt_fused(state, request));
    const int64_t streak = checks->history.streak;
    checks->history.streak = 0;
    if (!needs_pivoting(state, request) || state->leaves_pivoting)
        return SDS_OK;
    SDS_TRY(pivot(state, checks->history.needs_exact || state->pivoted.tree->schur_rows > 0));
    if (checks->outcome.inertia_check == SDS_CONFIRMED)
        checks->history.streak = streak + 1;
    return lap(state->matrix->on, PART_PIVOTING);
}

/* A matrix that has gone straight to pivoting is not refused, or found borderline, for that. */
SDSStatus sds_policy_factorize(SolveState *state, const CheckRequest *request)
{
    state->checks.is_on = true;
    state->checks.fixed_steps = request->fixed_steps;
    if (!request->remembers || request->fixed_steps > 0 || request->must_be_positive)
        sds_attempts_forget(state);
    if (sds_attempts_look_hopeless(state)) {
        if (factor_by_either(state, request) == SDS_OK && state->checks.history.streak > 0)
            return SDS_OK;
        state->checks.history.streak = 0;
        state->counted = state->factor = state->fused;
        sds_pivoted_clear(&state->pivoted);
    }
    return factor_by_either(state, request);
}

/* After the factorization, a product may have loaded other values. */
static SDSStatus pivot_later(SolveState *state, bool is_strict)
{
    if (!state->matrix->is_loaded)
        SDS_TRY(sds_matrix_load(state->matrix, 1, false));
    sds_matrix_fill_slices(state->matrix);
    return pivot(state, is_strict);
}

/* Dropped pivots leave a row with the rounding of all those that it depends on. Any more error than
 * that, beside a large x, may be a contradiction. */
double sds_policy_tolerance(const SolveState *state, Accuracy accuracy)
{
    const Limits *limits = limits_of(state);
    const double singular = limits->without_pivoting * sqrt(state->matrix->on->n);
    return accuracy.ir_tol > 0
               ? accuracy.ir_tol
               : fmin(limits->passes,
                      can_pivot(state) && state->checks.outcome.zero > 0 ? singular : 1);
}

Goal sds_policy_goal(const SolveState *state, const Refinement *refinement, Accuracy accuracy)
{
    const Limits *limits = limits_of(state);
    const int64_t fixed_steps = state->checks.fixed_steps;
    const int64_t steps = fixed_steps > 0           ? fixed_steps
                          : accuracy.ir_n_steps > 0 ? accuracy.ir_n_steps
                          : has_pivoted(state)      ? PIVOTED_STEPS
                                                    : FUSED_STEPS;
    Goal goal = sds_refine_goal(
        refinement, (Accuracy){steps, accuracy.ir_tol > 0 ? accuracy.ir_tol : limits->aim});
    goal.has_krylov = fixed_steps == 0;
    goal.most_plain = (int32_t)fmin(PLAIN_SHARE * goal.tolerance / (DBL_EPSILON / 2), INT32_MAX);
    goal.passes = accuracy.ir_tol > 0 || fixed_steps > 0 ? sds_policy_tolerance(state, accuracy)
                                                         : limits->without_pivoting;
    return goal;
}

/* Without its null pivots the factor is all that the matrix allows. GCR could then only inflate x,
 * until a contradiction passes for rounding. */
static SDSStatus refine(const SolveState *state, void *x, const void *b, Accuracy accuracy,
                        Search *refined)
{
    const Refinement refinement = refinement_for(state);
    Goal goal = sds_policy_goal(state, &refinement, accuracy);
    ColumnSet set = {{.x = x, .b = b, .count = 1, .ldx = refinement.on->n, .ldb = refinement.on->n},
                     .searches = refined};
    SDS_TRY(sds_refine_plainly(&refinement, &goal, &set));
    if (state->pivoted.null_count > 0 && !state->pivoted.keeps_null)
        goal.steps = refined->steps;
    return sds_refine_further(&refinement, &goal, &set, 0);
}

/* *share is that of the residual in b, or 0 where it is small enough. For a borderline matrix it
 * must be so in the scalings of both factors, since one may let some equations dwarf the others. */
static SDSStatus try_pivoted(SolveState *state, void *x, const void *b, Accuracy accuracy,
                             Search *refined, double *share)
{
    const Checks *checks = &state->checks;
    SDS_TRY(refine(state, x, b, accuracy, refined));
    *share = 0;
    if (refined->has_passed && checks->outcome.inertia_check == SDS_CONFIRMED)
        return SDS_OK;
    const bool is_borderline = checks->outcome.inertia_check == SDS_BORDERLINE;
    double shares[2];
    SDS_TRY(sds_pivoted_residual_shares(&state->pivoted, x, b,
                                        is_borderline ? state->fused->scale : NULL, shares));
    *share = shares[0] >= checks->most_share ? shares[0]
             : shares[1] >= BORDERLINE_SHARE ? shares[1]
                                             : 0;
    return SDS_OK;
}

/* Null pivots are dropped at first, which solves a consistent system with a moderate x. But if the
 * matrix is only nearly singular, b can need them. */
static SDSStatus solve_pivoted(SolveState *state, void *x, const void *b, Accuracy accuracy,
                               Search *refined, Verdict *verdict)
{
    const double tolerance = sds_policy_tolerance(state, accuracy);
    double share = 0;
    state->pivoted.keeps_null = false;
    SDS_TRY(try_pivoted(state, x, b, accuracy, refined, &share));
    if ((share == 0 && refined->error <= tolerance) || refined->error == INFINITY)
        return SDS_OK;
    if (state->pivoted.null_count > 0) {
        Search other;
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

SDSStatus sds_policy_report_other_inertia(const SDSOutcome *outcome)
{
    return sds_fail(SDS_ERROR_INACCURATE, "pivoting found %s; read it again",
                    outcome->info != 0 ? "NaN or infinity, so info has changed"
                                       : "another inertia");
}

bool sds_policy_must_stabilize(const SolveState *state)
{
    return can_pivot(state) && state->checks.outcome.inertia_check != SDS_UNCHECKED &&
           !has_pivoted(state) && !has_no_growth(&state->checks.test);
}

SDSStatus sds_policy_stabilize(SolveState *state)
{
    const SDSOutcome reported = state->checks.outcome;
    if (!sds_policy_must_stabilize(state))
        return SDS_OK;
    SDS_TRY(pivot_later(state, state->checks.history.needs_exact));
    if (!same_inertia(reported, state->checks.outcome))
        return sds_policy_report_other_inertia(&state->checks.outcome);
    return SDS_OK;
}

static SDSStatus judge_exactness(const SolveState *state, bool *is_exact)
{
    const Wear *test = &state->checks.test;
    if (has_pivoted(state) || test->rate == INFINITY || !is_unperturbed(&test->record)) {
        *is_exact = has_pivoted(state) && state->checks.is_strict;
        return SDS_OK;
    }
    double growth = has_no_growth(test) ? 0 : INFINITY;
    if (growth > 0 &&
        test->first_length <= limits_of(state)->exact * sqrt(state->fused->eliminated))
        SDS_TRY(sds_diagonal_read(state->fused, &test->record.outcome, DIAGONAL_GROWTH, &growth));
    *is_exact = growth <= EXACT_GROWTH;
    return SDS_OK;
}

/* A factor that was pivoted less strictly goes, and its verdict with it, but only after success. */
static SDSStatus pivot_strictly(SolveState *state)
{
    if (!has_pivoted(state))
        return pivot_later(state, true);
    SolveState earlier = *state;
    PivotedFactor *pivoted = &state->pivoted;
    pivoted->matrix_pool = pivoted->ldl_pool = (Pool){.space = pivoted->host_space};
    state->counted = state->factor = state->fused;
    state->checks.outcome.inertia_check = SDS_UNCHECKED;
    state->checks.test.rate = INFINITY;
    const SDSStatus status = pivot_later(state, true);
    sds_pivoted_clear(status == SDS_OK ? &earlier.pivoted : pivoted);
    if (status != SDS_OK) {
        *state = earlier;
        SDS_TRY(sds_pivoted_send_scale(pivoted));
    }
    return status;
}

SDSStatus sds_policy_make_exact(SolveState *state)
{
    const SDSOutcome reported = state->checks.outcome;
    bool is_exact = false;
    if (state->exact || reported.info != 0)
        return SDS_OK;
    SDS_TRY(judge_exactness(state, &is_exact));
    if (!is_exact)
        SDS_TRY(pivot_strictly(state));
    state->exact = state->factor;
    state->checks.history.needs_exact = true;
    if (!same_inertia(reported, state->checks.outcome) && reported.inertia_check == SDS_CONFIRMED)
        return sds_policy_report_other_inertia(&state->checks.outcome);
    return SDS_OK;
}

/* The error stays infinite if pivoting finds that the values have turned to NaN. */
SDSStatus sds_policy_solve(SolveState *state, void *x, const void *b, Accuracy accuracy,
                           Search *search, Verdict *verdict)
{
    const SDSOutcome reported = state->checks.outcome;
    if (!has_pivoted(state) && reported.info == 0) {
        SDS_TRY(pivot_later(state, state->checks.history.needs_exact));
        verdict->inertia_changed |= !same_inertia(reported, state->checks.outcome);
    }
    *search = (Search){.error = INFINITY};
    if (has_pivoted(state))
        SDS_TRY(solve_pivoted(state, x, b, accuracy, search, verdict));
    return lap(state->matrix->on, PART_PIVOTING);
}
