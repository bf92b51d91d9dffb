#include "solve/attempts.h"

#include "solve/inertia.h"

/* A shift balances its own error against the growth that it allows. The root of the rounding unit
 * is the safer, but over whole runs of Ipopt 1e-10 needs a quarter fewer fallbacks. */
static const double double_shifts[ATTEMPT_COUNT] = {1e-13, 1e-10, 1e-8}, FLOAT_SHIFT = 3e-4;

/* A test that fails with a shorter v has met too large a shift, and not growth. */
static const double GROWN_LENGTH = 4;

/* An attempt costs the steps of its inertia's test, or FAILED. While it is not made, its cost falls
 * by one with each matrix, down to FAIR. So it gets another turn if the one in use is slow. */
enum { FAIR = 3, FAILED = 12 };

/* After this many matrices in a row have had to pivot, only one in so many gets the attempts. Not
 * on a device, where they cost little beside pivoting, nor in a profile. */
enum { PATIENCE = 4 };

void sds_attempts_forget(SolveState *state)
{
    state->checks.history = (History){SHIFT_ZEROS, .cost = {FAIR, FAIR, FAIR}};
}

SDSStatus sds_attempts_add_arrays(SolveState *state)
{
    const Executor *on = state->matrix->on;
    const Pool before = state->pool;
    const int64_t copies = scratch_copies(on);
    CheckArrays arrays = {0};
    arrays.perturbation = POOL_ARRAY(&state->pool, Perturbation, copies);
    arrays.diagonal_sign = POOL_ARRAY(&state->pool, int8_t, on->n * copies);
    arrays.code = POOL_ARRAY(&state->pool, int8_t, on->n * copies);
    arrays.wear = sds_pool_zeros(&state->pool, copies, sizeof(Wear), on->stream);
    SDS_TRY(sds_pool_settle(&state->pool, before, on->stream));
    state->arrays = arrays;
    return SDS_OK;
}

static double shift_of(const SolveState *state, Attempt attempt)
{
    return state->matrix->on->value_type == SDS_FLOAT32 ? FLOAT_SHIFT : double_shifts[attempt];
}

/* For the job's members, each of which has one of the `tests`. */
static SDSStatus factor_and_test(SolveState *state, const CheckRequest *request, FactorJob job,
                                 Attempt attempt, Wear *tests)
{
    const CheckArrays *arrays = &state->arrays;
    const Executor *on = state->matrix->on;
    const double small = shift_of(state, SHIFT_SMALL);
    const double bound = request->must_be_positive ? -1 : attempt == SHIFT_SMALL ? small : 0;
    Refinement refinement = fused_refinement(state, job.members);
    refinement.a = view_of(state->matrix);
    refinement.a.members = job.members;
    refinement.never_waits = request->fixed_steps > 0 && refinement.on->device;
    WearJob test = sds_inertia_job(&refinement, arrays->wear, state->matrix->scaling.is_schur_row);
    test.shifts = (ShiftJob){bound, small, arrays->diagonal_sign, arrays->code};
    test.shift = shift_of(state, attempt);
    if (request->fixed_steps > 0)
        test.most_steps = request->fixed_steps;
    job.perturbation = test.perturbation = arrays->perturbation;
    job.sign = arrays->code;
    job.sign_step = on->n;

    SDS_TRY(sds_inertia_begin(&refinement, &test));
    SDS_TRY(lap(on, PART_CHECKS));
    SDS_TRY(state->fused->methods->factorize(state->fused, &job));
    SDS_TRY(lap(on, PART_KERNELS));
    if (state->fused->methods->pack)
        state->fused->methods->pack(state->fused);
    SDS_TRY(sds_inertia_finish(&refinement, &test, tests));
    return lap(on, PART_CHECKS);
}

static SDSStatus try_fused(SolveState *state, const CheckRequest *request, FactorJob job,
                           Attempt attempt)
{
    Checks *checks = &state->checks;
    SDS_TRY(factor_and_test(state, request, job, attempt, &checks->test));
    checks->outcome = checks->test.record.outcome;
    checks->history.cost[attempt] = checks->test.rate < INFINITY ? checks->test.steps : FAILED;
    if (checks->fixed_steps > 0 || checks->outcome.inertia_check != SDS_UNCHECKED)
        return SDS_OK;
    return sds_factor_outcome(state->fused, &checks->outcome);
}

SDSStatus sds_attempt_together(SolveState *states, const CheckRequest *request, Members members,
                               Wear *tests)
{
    FactorJob job;
    SDS_TRY(
        sds_factor_prepare(states->fused, states->matrix, members, true, request->capturing, &job));
    SDS_TRY(factor_and_test(states, request, job, SHIFT_ZEROS, tests));
    for (int64_t member = 0; member < members.count; member++)
        if (is_selected(members, member)) {
            states[member].checks.test = tests[member];
            states[member].checks.outcome = tests[member].record.outcome;
        }
    return SDS_OK;
}

static Attempt choose_first(History *history)
{
    Attempt first = history->last;
    for (Attempt other = SHIFT_ZEROS; other < ATTEMPT_COUNT; other++)
        if (history->cost[other] < history->cost[first] && history->cost[first] < FAILED)
            first = other;
    for (Attempt any = 0; any < ATTEMPT_COUNT; any++)
        history->cost[any] = greater(history->cost[any] - 1, FAIR);
    return first;
}

/* After `first` has failed. Returns that one again if no other would help. */
static Attempt choose_second(const SolveState *state, const CheckRequest *request, Attempt first)
{
    const Wear *test = &state->checks.test;
    const bool has_grown = !(test->length < GROWN_LENGTH);
    const bool sizes_differ =
        !request->sets_shift && shift_of(state, SHIFT_ZEROS) != shift_of(state, SHIFT_SMALL);
    if (request->must_be_positive || !(test->is_shifted || test->has_small))
        return first;
    if (first != SHIFT_ZEROS)
        return first == SHIFT_SMALL || has_grown ? SHIFT_ZEROS : first;
    if (test->is_shifted && sizes_differ)
        return has_grown ? SHIFT_SMALL : SHIFT_FAINTLY;
    return test->has_small ? SHIFT_SMALL : first;
}

static SDSStatus try_twice(SolveState *state, const CheckRequest *request, FactorJob job)
{
    Checks *checks = &state->checks;
    const Attempt first = choose_first(&checks->history);
    SDS_TRY(try_fused(state, request, job, first));
    const bool has_failed = can_pivot(state) && checks->outcome.inertia_check == SDS_UNCHECKED;
    const Attempt last = has_failed ? choose_second(state, request, first) : first;
    if (last != first)
        SDS_TRY(try_fused(state, request, job, last));
    checks->history.last = checks->outcome.inertia_check != SDS_UNCHECKED ? last : SHIFT_ZEROS;
    return SDS_OK;
}

bool sds_attempts_look_hopeless(const SolveState *state)
{
    const Executor *on = state->matrix->on;
    const int64_t streak = state->checks.history.streak;
    return !on->device && !on->stopwatch && streak >= PATIENCE && streak % PATIENCE != PATIENCE - 1;
}

SDSStatus sds_attempt_fused(SolveState *state, const CheckRequest *request)
{
    FactorJob job;
    SDS_TRY(sds_factor_prepare(state->fused, state->matrix, one_member(), true, request->capturing,
                               &job));
    if (!sds_attempts_look_hopeless(state))
        return try_twice(state, request, job);
    /* The pivoted factor needs only the caller's shifts from the record. */
    *state->fused->record = (FactorRecord){.applied = *state->matrix->shifts};
    state->checks.outcome = (SDSOutcome){0};
    return SDS_OK;
}
