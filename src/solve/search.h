/* The refinement of one right-hand side: what follows each scan. Both back ends use these rules. */
#pragma once

#include "solve/noise.h"
#include "solve/scans.h"

/* Plain steps go on while each leaves at most this share of the error or the residual. */
#define PLAIN_RATE 0.1

/* If x grows by more than this factor, its residual must fall by the square root of the growth. */
#define FREE_GROWTH 16

/* In the weights, each scaled size gains this share of their root mean square. Without it the rows
 * that hold only noise would rule every norm. */
#define LEAST_WEIGHT 1e-9

/* A row with this error has hardly a right digit. */
#define GROSS_ERROR 1e-3

/* Any x of a singular matrix that is large enough has a small backward error. So the residual of a
 * borderline matrix must be under this share of b. */
#define BORDERLINE_SHARE 1e-2

/* Each round of a trial goes one row further along a chain of them. */
enum { ROUNDS = 4 };

/* Solving is for a few rows: this many, and one more for each so many of the matrix. */
enum { FEW_ROWS = 32 };

/* The error that counts as settled rises with each step, and is half its limit after this many.
 * Under a fixed level, each step's rounding would push some settled rows over it. */
enum { SETTLING_STEPS = 6 };

typedef struct {
    int64_t steps;    /* the most or, without a tolerance, the exact number */
    double tolerance; /* or 0 */

    /* Errors of a row. */
    double settled; /* the limit of those that ask for no correction */
    double good;    /* what a trial aims at */
    double large;   /* it may come from noise */
    double most;    /* of a trial that is kept; a larger one may have undone real progress */
    double passes;  /* in a checked solve, without more ado; otherwise 0 */
    double rounding;

    int32_t most_plain;  /* terms whose sum needs no compensation */
    bool has_krylov;     /* the host takes over when plain steps are slow */
    bool is_last_resort; /* so noise is worth a longer search */
} Goal;

/* Two norms that, unlike the backward error, do not change with the iterate. */
typedef struct {
    double x;
    double residual; /* in the weights of the first solve */
} Norms;

/* The least so far. */
typedef struct {
    double error, residual;
} Gains;

typedef enum { NO_TRIAL, CLEARING, SOLVING } Trial;

struct Search {
    Due due;
    Trial trial; /* the latest for this x */
    int32_t round;
    bool has_moved;  /* to this x from `previous` */
    bool is_weighed; /* so the norms are known */
    bool is_steered; /* by the host, so it stops after each step */
    bool has_passed; /* a checked solve, at its end */
    int64_t steps;
    double length; /* of the next step */

    double error, kept_error, trial_error; /* of x, `best` and the trial */
    Sums sums;                             /* of the last residual */
    Norms norms;                           /* of x */
    Norms earned; /* the length that x last grew to, and the least residual since */
    double least_residual;
    Gains before;           /* the last step */
    double residual_before; /* the same */
};

/* Vectors that the right-hand sides take turns with. */
typedef struct {
    void *row_size;
    void *previous;
    void *trial, *changed; /* before and after a round */
    void *trial_residual, *trial_size;
} SearchScratch;

struct SearchJob {
    MatrixView a;
    ScanScratch scratch;
    SearchScratch shared;
    Goal goal;
    int32_t n;
    const void *scale; /* NULL for the identity */

    Search *search;
    void *x;
    const void *b;
    int64_t x_step, b_step; /* as in a SolveJob */
    void *residual;         /* 0 in the rows that are settled */
    const void *direction;  /* of a step: the same vector after the sweeps, unless it is steered */
    void *best, *weights;   /* only with a tolerance */

    uint32_t *wanted, bit; /* which is set while sweeps are due */
    bool is_first;         /* of the call's right-hand sides, so it resets the next two */
    double *worst_error;
    FactorRecord *record; /* gets solve_check */
};

/* A row that is right asks for no correction. That might be too small to store, and yet it would
 * put new noise into rows of far smaller size. */
SDS_ANYWHERE double settled_error(const SearchJob *job, const Search *s)
{
    return job->goal.settled * (double)s->steps / (double)(s->steps + SETTLING_STEPS);
}

/* In the scaled units. */
SDS_ANYWHERE double least_size(const SearchJob *job, const Search *s)
{
    const double floor = LEAST_WEIGHT * sqrt(s->sums.of[SUM_SIZES] / job->n);
    return floor < INFINITY ? floor : 0;
}

SDS_ANYWHERE bool keeps_x(const SearchJob *job, const Search *s)
{
    return job->goal.tolerance > 0 && s->error < s->kept_error;
}

SDS_ANYWHERE NoiseJob noise_job(const SearchJob *job, const Search *s)
{
    const SearchScratch *own = &job->shared;
    const NoiseJob noise = {own->trial,
                            job->b,
                            own->trial_residual,
                            own->trial_size,
                            s->has_moved ? own->previous : NULL,
                            s->trial == CLEARING ? job->goal.most : job->goal.good};
    return noise;
}

SDS_ANYWHERE bool goes_on(const Goal *goal, const Search *s)
{
    return s->error > goal->tolerance && s->error < INFINITY && s->steps < goal->steps;
}

SDS_ANYWHERE Gains gains_of(const Search *s)
{
    const Gains gains = {fmin(s->error, s->kept_error), s->least_residual};
    return gains;
}

/* The error stays near 1 until the smallest rows are right, so the residual shows progress too.
 * One whose square has underflowed counts as falling. */
SDS_ANYWHERE bool has_gained(const Search *s, Gains before, double rate)
{
    return gains_of(s).error <= rate * before.error || s->least_residual <= rate * before.residual;
}

/* Of a checked solve. The residual is at most the error times the sizes. */
SDS_ANYWHERE bool passes(const Goal *goal, const Search *s, int64_t inertia_check)
{
    const double most_share = inertia_check == SDS_CONFIRMED ? 1 : BORDERLINE_SHARE;
    const double b = sqrt(s->sums.of[SUM_B]), sizes = sqrt(s->sums.of[SUM_SIZES]);
    return inertia_check != SDS_UNCHECKED && goal->passes > 0 && s->error <= goal->passes &&
           (b == 0 || (s->error + goal->rounding) * sizes < most_share * b);
}

/* Where A is singular and b is outside its range, x can run off along the null space: the rows'
 * sizes grow with it, and the backward error falls though the residual does not. Such an iterate
 * counts as worse than the best, but the search goes on. */
SDS_ANYWHERE void judge_growth(const Goal *goal, Search *s)
{
    Norms norms = {sqrt(s->sums.of[SUM_X]), sqrt(s->sums.of[SUM_WEIGHTED_RESIDUAL])};
    s->norms = norms;
    s->least_residual = fmin(s->least_residual, norms.residual);
    if (norms.x <= FREE_GROWTH * s->earned.x) {
        s->earned.residual = fmin(s->earned.residual, norms.residual);
        return;
    }
    /* Settled rows are zeros in the residual. */
    norms.residual += fmin(s->error, goal->tolerance) * sqrt(s->sums.of[SUM_WEIGHTED_SIZES]);
    if (norms.residual <= s->earned.residual * sqrt(s->earned.x / norms.x))
        s->earned = norms;
    else
        s->error = fmax(s->error, s->kept_error * (1 + DBL_EPSILON));
}

/* Once the error of x is final. */
SDS_ANYWHERE Due judge_iterate(const Goal *goal, Search *s)
{
    if (goal->tolerance == 0)
        return DUE_NOTHING;
    if (!s->is_weighed)
        return goes_on(goal, s) ? SCAN_WEIGH : DUE_NOTHING;
    judge_growth(goal, s);
    if (s->is_steered)
        return DUE_NOTHING;
    if (goes_on(goal, s) && (!goal->has_krylov || has_gained(s, s->before, PLAIN_RATE)))
        return DUE_SWEEPS;
    const bool is_a_start = goes_on(goal, s) && s->norms.residual < s->residual_before;
    return is_a_start || s->error <= s->kept_error ? DUE_NOTHING : SCAN_RESTORE;
}

/* Clearing suits whole regions that are zero, and solving a few rows with a tiny b. Both wait until
 * the residual is small as a whole. While there are better means, clearing also waits for the
 * stubborn rows. */
SDS_ANYWHERE Due choose_trial(const SearchJob *job, Search *s)
{
    const Goal *goal = &job->goal;
    const double *sum = s->sums.of, few = FEW_ROWS + (double)job->n / FEW_ROWS;
    const bool is_fixed = goal->tolerance == 0;
    const bool has_noise = s->error > (s->trial == NO_TRIAL ? goal->large : goal->good) &&
                           !(sqrt(sum[SUM_RESIDUAL]) > goal->most * sqrt(sum[SUM_SIZES]));
    const bool clears =
        has_noise && s->trial == NO_TRIAL &&
        (sum[SUM_STUBBORN] == 0 || is_fixed || s->is_steered || goal->is_last_resort);
    const bool solves = has_noise && s->trial != SOLVING &&
                        (sum[SUM_UNSETTLED] <= few || (is_fixed && s->error > GROSS_ERROR));
    if (!clears && !solves)
        return judge_iterate(goal, s);
    s->trial = clears ? CLEARING : SOLVING;
    s->round = 0;
    return SCAN_BEGIN_TRIAL;
}

SDS_ANYWHERE Due next_round(const Search *s)
{
    return s->trial == CLEARING ? SCAN_CLEAR : SCAN_SOLVE_ROWS;
}

/* A round of clearing can spoil rows whose noise was consistent, and the next clears those. An
 * accepted trial is measured afresh. */
SDS_ANYWHERE Due judge_trial(const SearchJob *job, Search *s, double error)
{
    const Goal *goal = &job->goal;
    const int32_t rounds = s->trial == SOLVING || goal->is_last_resort ? ROUNDS : 1;
    const bool is_out_of_reach =
        s->trial == SOLVING && s->round > 0 && error < GROSS_ERROR &&
        (error == s->trial_error || (error > s->trial_error / 2 && !goal->is_last_resort));
    s->trial_error = error;
    if (++s->round < rounds && error > goal->good && !is_out_of_reach)
        return next_round(s);
    return error < s->error && error <= goal->most ? SCAN_ACCEPT : choose_trial(job, s);
}

SDS_ANYWHERE Due due_after(const SearchJob *job, Search *s, const Sums *sums)
{
    switch (s->due) {
    case SCAN_RESIDUAL:
        s->sums = *sums;
        s->error = sums->largest;
        return job->goal.tolerance == 0 && s->steps < job->goal.steps ? DUE_SWEEPS
                                                                      : choose_trial(job, s);
    case SCAN_WEIGH:
        if (s->is_steered)
            return DUE_NOTHING;
        s->is_weighed = true;
        s->norms.x = sqrt(s->sums.of[SUM_X]);
        s->norms.residual = s->least_residual = sqrt(sums->of[SUM_WEIGHTED_RESIDUAL]);
        s->earned = s->norms;
        return DUE_SWEEPS;
    case SCAN_MOVE:
        s->before = gains_of(s);
        s->residual_before = s->norms.residual;
        s->kept_error = s->before.error;
        s->steps++;
        s->has_moved = true;
        s->trial = NO_TRIAL;
        return SCAN_RESIDUAL;
    case SCAN_RESTORE:
        s->error = s->kept_error;
        return DUE_NOTHING;
    case SCAN_BEGIN_TRIAL:
        return next_round(s);
    case SCAN_TRIAL_RESIDUAL:
        return judge_trial(job, s, sums->largest);
    case SCAN_ACCEPT:
        return SCAN_RESIDUAL;
    default:
        return SCAN_TRIAL_RESIDUAL;
    }
}

/* Tells the sweeps, and at the end the caller's kernels, how the search stands. */
SDS_ANYWHERE void publish_search(const SearchJob *job, Search *s)
{
    SDSOutcome *outcome = &job->record->outcome;
    *job->wanted = s->due == DUE_SWEEPS ? *job->wanted | job->bit : *job->wanted & ~job->bit;
    if (s->due != DUE_NOTHING)
        return;
    *job->worst_error = larger(*job->worst_error, s->error);
    s->has_passed = passes(&job->goal, s, outcome->inertia_check) && !job->record->solve_stalled;
    if (!s->has_passed)
        outcome->solve_check = SDS_UNCHECKED;
}

/* One thread calls this after each scan. */
SDS_ANYWHERE void advance_search(const SearchJob *job, Search *s, const Sums *sums)
{
    if (job->is_first && s->due == SCAN_RESIDUAL && s->steps == 0) {
        *job->worst_error = 0;
        job->record->outcome.solve_check = SDS_CONFIRMED;
    }
    s->due = due_after(job, s, sums);
    if (s->due <= DUE_SWEEPS)
        publish_search(job, s);
}
