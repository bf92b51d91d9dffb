#include "tune/comparison.h"

#include <math.h>

#include "tune/stop.h"

enum { FEWEST_ROUNDS = 3, MOST_ROUNDS = 16 };

/* A sample is the best call within this time, so that a small matrix is timed with warm caches. */
static const double sample_ms = 4;

/* The share by which a single round must miss the bar, beyond the noise, to end a comparison. */
static const double clear_miss = 0.2;

Status time_step(const TimingFixture *fixture, SDSSolver *solver, double *best_ms)
{
    const double end = now_ms() + sample_ms;
    *best_ms = INFINITY;
    do {
        double factor_ms = 0, solve_ms = 0;
        TRY(time_phase(fixture, solver, SDS_PHASE_REFACTORIZATION, &factor_ms));
        TRY(time_phase(fixture, solver, SDS_PHASE_SOLVE, &solve_ms));
        *best_ms = fmin(*best_ms, factor_ms + solve_ms);
    } while (now_ms() < end);
    return STATUS_OK;
}

static Status sample(const Workload *workload, Cost cost, Contender *contender, double *ms)
{
    double logarithms = 0;
    for (int32_t k = 0; k < workload->count; k++) {
        TRY(cost(&workload->subjects[k].fixture, contender->solvers[k], ms));
        logarithms += log(fmax(*ms, 1e-6));
    }
    *ms = exp(logarithms / workload->count);
    contender->samples++;
    contender->fastest_ms = fmin(contender->fastest_ms, *ms);
    contender->slowest_ms = fmax(contender->slowest_ms, *ms);
    return STATUS_OK;
}

/* Sorts the ratios so far, and tells whether they settle the comparison. A win needs three quarters
 * of all rounds below `bar`, or every round below it by a wide margin of their own spread. */
static bool is_settled(double *ratios, int32_t rounds, double bar, Verdict *verdict)
{
    verdict->ratio = median(ratios, rounds);
    const double least = ratios[0], most = ratios[rounds - 1];
    if (rounds == MOST_ROUNDS) {
        verdict->won = ratios[MOST_ROUNDS * 3 / 4 - 1] < bar;
        return true;
    }
    if (rounds < FEWEST_ROUNDS)
        return false;
    verdict->won = most * pow(most / least, 3) < bar;
    return verdict->won || least >= bar || (rounds >= 2 * FEWEST_ROUNDS && verdict->ratio >= bar);
}

/* A clear loss needs fewer rounds, once the holder's own samples have shown the noise. */
static bool is_hopeless(const Contender *holder, double least_ratio, int32_t rounds, double bar)
{
    const double noise = holder->slowest_ms / holder->fastest_ms;
    return holder->samples > FEWEST_ROUNDS &&
           least_ratio > bar * noise * (1 + clear_miss / (rounds * rounds));
}

Status compare_tunings(const Workload *workload, Cost cost, Contender *holder,
                       Contender *challenger, Verdict *verdict)
{
    Contender *const pair[2] = {holder, challenger};
    const double bar = 1 - workload->options->min_gain / 100.0;
    double ratios[MOST_ROUNDS];
    *verdict = (Verdict){.ratio = 1};
    for (int32_t round = 0; round < MOST_ROUNDS && !should_stop(); round++) {
        double ms[2] = {0, 0};
        const int first = round % 2;
        TRY(sample(workload, cost, pair[first], &ms[first]));
        TRY(sample(workload, cost, pair[1 - first], &ms[1 - first]));
        ratios[round] = ms[1] / ms[0];
        if (is_settled(ratios, round + 1, bar, verdict) ||
            is_hopeless(holder, ratios[0], round + 1, bar))
            break;
    }
    return STATUS_OK;
}
