#include "solve/attempts.h"

#include "solve/inertia.h"

/* A shift balances its own error against the growth that it allows. The root of the rounding unit
 * is the safer, but over whole runs of Ipopt 1e-10 needs a quarter fewer fallbacks. */
static const double double_shifts[ATTEMPT_COUNT] = {1e-10, 1e-8}, FLOAT_SHIFT = 3e-4;

/* An attempt costs the steps of its inertia's test, or FAILED. While it is not made, its cost falls
 * by one with each matrix, down to FAIR. So it gets another turn if the other is slow. */
enum { FAIR = 3, FAILED = 12 };

/* After this many matrices in a row have had to pivot, only one in so many gets the attempts. Not
 * on a device, where they cost little beside pivoting. */
enum { PATIENCE = 4 };

static const History fresh_history = {.cost = {FAIR, FAIR}};

SDSStatus sds_attempts_add_arrays(SolveState *state)
{
    const Executor *on = state->matrix->on;
    const Pool before = state->pool;
    state->checks.perturbation = POOL_ARRAY(&state->pool, Perturbation, 1);
    state->checks.diagonal_sign = POOL_ARRAY(&state->pool, int8_t, on->n);
    state->checks.code = POOL_ARRAY(&state->pool, int8_t, on->n);
    state->checks.history = fresh_history;
    state->checks.wear = POOL_ARRAY(&state->pool, Wear, 1);
    return sds_pool_settle(&state->pool, before, on->stream);
}

static double shift_of(const SolveState *state, Attempt attempt)
{
    return state->matrix->on->value_type == SDS_FLOAT32 ? FLOAT_SHIFT : double_shifts[attempt];
}

static SDSStatus try_fused(SolveState *state, const CheckRequest *request, FactorJob job,
                           Attempt attempt)
{
    Checks *checks = &state->checks;
    const Executor *on = state->matrix->on;
    const double small = shift_of(state, SHIFT_SMALL);
    const double bound = request->must_be_positive ? -1 : attempt == SHIFT_SMALL ? small : 0;
    Refinement refinement = refinement_for(state);
    refinement.a = view_of(state->matrix);
    refinement.never_waits = checks->fixed_steps > 0 && refinement.on->device;
    WearJob test = sds_inertia_job(&refinement, checks->wear);
    test.shifts = (ShiftJob){bound, small, checks->diagonal_sign, checks->code};
    test.shift = shift_of(state, attempt);
    if (checks->fixed_steps > 0)
        test.most_steps = checks->fixed_steps;
    job.perturbation = test.perturbation = checks->perturbation;
    job.sign = checks->code;

    SDS_TRY(sds_inertia_begin(&refinement, &test));
    SDS_TRY(lap(on, PART_CHECKS));
    SDS_TRY(state->fused->methods->factorize(state->fused, &job));
    SDS_TRY(lap(on, PART_KERNELS));
    if (state->fused->methods->pack)
        state->fused->methods->pack(state->fused);
    SDS_TRY(sds_inertia_finish(&refinement, &test, &checks->test));
    SDS_TRY(lap(on, PART_CHECKS));
    checks->outcome = checks->test.record.outcome;
    checks->history.cost[attempt] = checks->test.rate < INFINITY ? checks->test.steps : FAILED;
    if (checks->fixed_steps > 0 || checks->outcome.inertia_check != SDS_UNCHECKED)
        return SDS_OK;
    return sds_factor_outcome(state->fused, "the factorization", &checks->outcome);
}

/* After the first has failed, unless it would be the same. */
static bool is_worth_trying(const SolveState *state, const CheckRequest *request, Attempt other)
{
    const Wear *first = &state->checks.test;
    const bool differs =
        other == SHIFT_ZEROS ||
        (!request->sets_shift && shift_of(state, SHIFT_ZEROS) != shift_of(state, SHIFT_SMALL));
    return !request->must_be_positive && (first->has_small || (first->is_shifted && differs));
}

static SDSStatus try_both(SolveState *state, const CheckRequest *request, FactorJob job)
{
    History *history = &state->checks.history;
    int64_t *cost = history->cost;
    if (cost[SHIFT_SMALL] != cost[SHIFT_ZEROS])
        history->first = cost[SHIFT_SMALL] < cost[SHIFT_ZEROS] ? SHIFT_SMALL : SHIFT_ZEROS;
    const Attempt first = history->first;
    const Attempt other = first == SHIFT_SMALL ? SHIFT_ZEROS : SHIFT_SMALL;
    cost[other] = greater(cost[other] - 1, FAIR);
    SDS_TRY(try_fused(state, request, job, first));
    if (!can_pivot(state) || state->checks.outcome.inertia_check != SDS_UNCHECKED ||
        !is_worth_trying(state, request, other))
        return SDS_OK;
    return try_fused(state, request, job, other);
}

SDSStatus sds_attempt_fused(SolveState *state, const CheckRequest *request)
{
    Checks *checks = &state->checks;
    History *history = &checks->history;
    if (!request->remembers || request->fixed_steps > 0 || request->must_be_positive)
        *history = fresh_history;
    FactorJob job;
    SDS_TRY(sds_factor_prepare(state->fused, state->matrix, true, request->capturing, &job));
    if (state->matrix->on->device || history->failures < PATIENCE ||
        history->failures % PATIENCE == PATIENCE - 1) {
        SDS_TRY(try_both(state, request, job));
    } else { /* The pivoted factor needs only the caller's shifts from the record. */
        *state->fused->record = (FactorRecord){.applied = *state->matrix->shifts};
        checks->outcome = (SDSOutcome){0};
    }
    history->failures = checks->outcome.inertia_check == SDS_UNCHECKED ? history->failures + 1 : 0;
    return SDS_OK;
}
