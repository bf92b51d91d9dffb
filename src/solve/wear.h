/* The test of whether a factor's inertia is the matrix's. Both back ends use these rules.
 *
 * The pivots give the inertia of M = L D L', which differs from A by a shift and by rounding. An
 * accurate solution does not show that the two agree.
 *
 * They agree if no matrix between M and A is singular: if T = inv(M) A has no real eigenvalue
 * t <= 0. The step v -= T v multiplies v's part along such an eigenvector by 1 - t, which is at
 * least 1. So if steps wear a random v down to nearly nothing, there is no such part. That holds in
 * any norm, so a poor scaling cannot confirm a wrong inertia. A Krylov method would not do: it fits
 * its steps to the solves' own rounding, and so passes a singular A.
 *
 * v's entries are of size 1 in the scaled units, and so is its part in any one direction. */
#pragma once

#include "solve/scans.h"

/* About the chance that a wrong inertia is confirmed. */
#define RISK 1e-6

/* Each step after the first must leave at most this share of v. A slower factor would also be slow
 * to refine with. */
#define WEAR_RATE 0.25

/* A definite factor has no growth, so the rate is about the rounding unit times the condition
 * number. Over this rate, a few hundred roundings could make the matrix singular. */
#define BORDERLINE_RATE 2e-3

/* Beside a shift, a pivot can cancel to zero. It is then replaced by this share of the shift. */
#define LEAST_PIVOT 1e-3

struct Wear {
    Due due;
    bool is_shifted, has_small; /* in some row, as ShiftedRow has it */
    int64_t steps;
    double length;       /* of v; infinite before the first step */
    double first_length; /* after that step: about the error of a solve, where each unknown is 1 */
    double rate; /* the largest share of v that a step left; infinite if the test has failed */
    FactorRecord record; /* the fused factor's at the end, so that one download has all */
};

struct WearJob {
    MatrixView a;
    ScanScratch scratch;
    Wear *wear;
    uint32_t *wanted; /* whether sweeps are due */
    void *v, *image;
    const void *scale;
    const bool *is_schur_row; /* NULL for none. There v is zero, and nothing is shifted. */
    FactorRecord *record;     /* gets the verdict on the fused factor */
    int64_t most_steps;
    double longest; /* a v that grows past this has lost its random part to rounding */

    /* The rest is for the fused factor, which is made between the first scans and the first sweeps.
     * Otherwise it is all zero. */
    ShiftJob shifts; /* with the bounds that hold unless the caller sets a static_shift */
    double shift;    /* the same */
    Perturbation *perturbation; /* out: for the factorization */
};

/* The caller's settings are read only here, since they can change between the replays of a graph.
 */
SDS_ANYWHERE ShiftJob shift_job(const WearJob *job)
{
    const double given = job->a.shifts->static_shift;
    ShiftJob shifts = job->shifts;
    shifts.small = given > 0 ? given : shifts.small;
    shifts.bound = shifts.bound > 0 ? shifts.small : shifts.bound;
    return shifts;
}

SDS_ANYWHERE bool is_tested(const WearJob *job, int64_t row)
{
    return !job->is_schur_row || !job->is_schur_row[row];
}

SDS_ANYWHERE Perturbation perturbation_for(const WearJob *job, bool is_shifted)
{
    Perturbation p = *job->a.shifts;
    p.static_shift = !is_shifted ? 0 : p.static_shift > 0 ? p.static_shift : job->shift;
    p.pivot_epsilon = p.pivot_epsilon > 0 ? p.pivot_epsilon : LEAST_PIVOT * p.static_shift;
    return p;
}

SDS_ANYWHERE bool is_definite(SDSOutcome outcome)
{
    return outcome.positive == 0 || outcome.negative == 0;
}

/* Such a factor is as good as a pivoted one. */
SDS_ANYWHERE bool has_no_growth(const Wear *wear)
{
    const SDSOutcome outcome = wear->record.outcome;
    return !wear->is_shifted && outcome.npivots == 0 && is_definite(outcome);
}

SDS_ANYWHERE bool places_shifts(const WearJob *job, const Wear *wear)
{
    return job->perturbation && wear->steps == 0;
}

/* If A is singular, inv(M) turns the rounding of A v's terms into a random multiple of v's null
 * part. The first step only draws that part anew, but each later one would be a new chance to
 * cancel it. */
SDS_ANYWHERE Terms terms_for(const Wear *wear)
{
    return wear->steps == 0 ? ROUNDED_TERMS : EXACT_TERMS;
}

/* For a test that has passed. */
SDS_ANYWHERE SDSCheck check_at_rate(double rate, bool is_stable)
{
    return is_stable && rate > BORDERLINE_RATE ? SDS_BORDERLINE : SDS_CONFIRMED;
}

SDS_ANYWHERE Due judge_wear(const WearJob *job, Wear *wear, double length)
{
    const bool is_worn = length < fmin(WEAR_RATE * wear->length, job->longest);
    const bool has_time = ++wear->steps < job->most_steps || length <= RISK;
    wear->rate = is_worn && has_time ? fmax(wear->rate, length / wear->length) : INFINITY;
    wear->length = length;
    if (wear->steps == 1)
        wear->first_length = length;
    if (wear->rate < INFINITY && length > RISK)
        return SCAN_MULTIPLY;
    if (job->perturbation) {
        wear->record = *job->record;
        if (wear->rate < INFINITY)
            wear->record.outcome.inertia_check = check_at_rate(wear->rate, has_no_growth(wear));
        job->record->outcome.inertia_check = wear->record.outcome.inertia_check;
    }
    return DUE_NOTHING;
}

/* One thread calls this after each scan. */
SDS_ANYWHERE void advance_wear(const WearJob *job, Wear *wear, const Sums *sums)
{
    if (wear->due == SCAN_DRAW && job->perturbation) {
        wear->is_shifted = sums->of[SUM_SHIFTED] > 0;
        wear->has_small = sums->of[SUM_SMALL] > 0;
        *job->perturbation = perturbation_for(job, wear->is_shifted);
    }
    wear->due = wear->due == SCAN_DRAW       ? SCAN_MULTIPLY
                : wear->due == SCAN_MULTIPLY ? DUE_SWEEPS
                                             : judge_wear(job, wear, sqrt(sums->of[SUM_X]));
    *job->wanted = wear->due == DUE_SWEEPS;
}
