#include "solve/measure.h"

#include <float.h>

/* Errors of a row. */
typedef struct {
    double settled; /* the most that asks for no correction */
    double good;    /* what a trial aims at, where there is no tolerance */
    double large;   /* it may come from noise */
    double most;    /* of a trial that is kept; a larger one may have undone real progress */
} Levels;

static const Levels double_levels = {1e-14, 1e-14, 1e-10, 1e-6};
static const Levels float_levels = {1e-6, 1e-6, 1e-4, 1e-3};

/* A row with this error has hardly a right digit. */
static const double GROSS_ERROR = 1e-3;

/* Each round of solving single rows goes one row further along a chain of them. */
enum { ROUNDS = 4 };

/* Solving is for a few rows: this many, and one more for each so many of the matrix. */
enum { FEW_ROWS = 32 };

/* The error that counts as settled rises with each step, and is half its limit after this many.
 * Under a fixed level, each step's rounding would push some settled rows over it. */
enum { SETTLING_STEPS = 6 };

/* Fixed steps on floats go on to what the residual's doubles can tell. */
static Levels levels_for(const Refinement *r)
{
    const Levels own = r->on->value_type == SDS_FLOAT32 ? float_levels : double_levels;
    const double risen = (double)r->taken / (double)(r->taken + SETTLING_STEPS);
    if (r->tolerance == 0)
        return (Levels){risen * double_levels.settled, own.good, own.large, own.most};
    return (Levels){risen * fmin(own.settled, r->tolerance), r->tolerance,
                    fmax(own.large, r->tolerance), r->tolerance};
}

/* A row that is right asks for no correction. That might be too small to store, and yet it would
 * put new noise into rows of far smaller size. */
static ResidualJob residual_job(const Refinement *r, const void *x, const void *b, ErrorSlot slot)
{
    const RefinementVectors *v = r->vectors;
    return (ResidualJob){.x = x,
                         .b = b,
                         .residual = v->residual,
                         .settled_error = levels_for(r).settled,
                         .row_size = v->row_size,
                         .error = &v->errors[slot]};
}

static SDSStatus run_residual(const Refinement *r, const ResidualJob *job)
{
    SDS_TRY(r->on->space->clear(job->error, sizeof *job->error, r->on->stream));
    return r->operations->residual(r->on, &r->a, job);
}

SDSStatus sds_find_residual(const Refinement *r, const void *x, const void *b)
{
    const ResidualJob job = residual_job(r, x, b, ERROR_OF_X);
    return run_residual(r, &job);
}

static bool can_wait(const Refinement *r)
{
    return r->tolerance > 0 || !r->on->device;
}

/* Infinite where the host may not wait for it. */
static SDSStatus peek(const Refinement *r, ErrorSlot slot, double *error)
{
    *error = INFINITY;
    if (!can_wait(r))
        return SDS_OK;
    return r->on->space->download(error, &r->vectors->errors[slot], sizeof *error, r->on->stream);
}

typedef struct {
    bool clearing, solving;
} Trials;

/* Clearing suits whole regions that are zero, once the residual is small as a whole. Solving suits
 * a few rows with a tiny b. Where the host cannot ask, it tries both. */
static SDSStatus choose_trials(const Refinement *r, Trials *trials)
{
    const RefinementVectors *v = r->vectors;
    const Levels levels = levels_for(r);
    double error = 0, residual = 0, size = 0, unsettled = 0;
    SDS_TRY(peek(r, ERROR_OF_X, &error));
    trials->clearing = trials->solving = error > levels.large;
    if (!trials->clearing || !can_wait(r))
        return SDS_OK;
    SDS_TRY(r->operations->dot(r->on, v->residual, v->residual, NULL, v->partials, &residual));
    SDS_TRY(r->operations->dot(r->on, v->row_size, v->row_size, NULL, v->partials, &size));
    trials->clearing = !(sqrt(residual) > levels.most * sqrt(size));
    if (!trials->clearing || (r->tolerance == 0 && error > GROSS_ERROR))
        return SDS_OK;
    SDS_TRY(
        r->operations->dot(r->on, v->residual, v->residual, v->residual, v->partials, &unsettled));
    trials->solving = unsettled <= FEW_ROWS + (double)r->on->n / FEW_ROWS;
    return SDS_OK;
}

typedef SDSStatus Change(const Executor *on, const MatrixView *a, const NoiseJob *job);

/* Makes a trial from the x whose residual is in the vectors, and runs the trial's residual. */
static SDSStatus try_change(const Refinement *r, Change *change, NoiseJob noise, ResidualJob job)
{
    const RefinementVectors *v = r->vectors;
    noise.residual = v->residual;
    noise.row_size = v->row_size;
    noise.previous = r->taken > 0 ? v->previous : NULL;
    noise.condition = job.condition = (Condition){&v->errors[ERROR_OF_X], levels_for(r).large};
    if (noise.trial != noise.x)
        SDS_TRY(r->on->space->copy(noise.trial, noise.x, vector_bytes(r->on), r->on->stream));
    SDS_TRY(change(r->on, &r->a, &noise));
    return run_residual(r, &job);
}

/* A round can spoil rows whose noise was consistent, and the next clears those. */
static SDSStatus clear_noise(const Refinement *r, const void *x, const void *b, double *left)
{
    const RefinementVectors *v = r->vectors;
    const Levels levels = levels_for(r);
    NoiseJob noise = {x, b, .bound = levels.most, .trial = v->cleared};
    ResidualJob job = residual_job(r, v->cleared, b, ERROR_OF_CLEARED);
    if (!r->is_last_resort)
        job.residual = job.row_size = NULL;
    *left = INFINITY;
    for (int32_t round = 0; round < (r->is_last_resort ? ROUNDS : 1) && *left > levels.good;
         round++) {
        SDS_TRY(try_change(r, r->operations->clear_noise, noise, job));
        SDS_TRY(peek(r, ERROR_OF_CLEARED, left));
        noise.x = v->cleared;
    }
    return r->is_last_resort && *left > levels.good ? sds_find_residual(r, x, b) : SDS_OK;
}

static SDSStatus remove_noise(const Refinement *r, void *x, const void *b, bool solves,
                              double *error)
{
    const RefinementVectors *v = r->vectors;
    const MatrixOperations *operations = r->operations;
    const Levels levels = levels_for(r);
    double left = 0;
    SDS_TRY(clear_noise(r, x, b, &left));
    if (left <= levels.good || !solves)
        return operations->keep_better(r->on, x, v->cleared, v->errors, levels.most, error);

    const void *solved = x;
    for (int32_t round = 0; round < ROUNDS && left > levels.good; round++) {
        void *next = v->solved[round % 2];
        const double before = left;
        SDS_TRY(try_change(r, operations->solve_rows,
                           (NoiseJob){solved, b, .bound = levels.good, .trial = next},
                           residual_job(r, next, b, ERROR_OF_SOLVED)));
        SDS_TRY(peek(r, ERROR_OF_SOLVED, &left));
        solved = next;
        if (round > 0 && left == before && left < GROSS_ERROR) /* The worst row is out of reach. */
            break;
    }
    double *so_far = &v->errors[ERROR_SO_FAR];
    SDS_TRY(r->on->space->clear(so_far, sizeof *so_far, r->on->stream));
    SDS_TRY(operations->keep_better(r->on, x, v->cleared, v->errors, levels.most, so_far));
    SDS_TRY(operations->keep_better(r->on, x, solved, so_far, levels.most, error));
    return r->tolerance > 0 && left > r->tolerance ? sds_find_residual(r, x, b) : SDS_OK;
}

SDSStatus sds_measure(const Refinement *r, void *x, const void *b, double *error)
{
    const RefinementVectors *v = r->vectors;
    Trials trials;
    SDS_TRY(sds_find_residual(r, x, b));
    SDS_TRY(choose_trials(r, &trials));
    return trials.clearing ? remove_noise(r, x, b, trials.solving, error)
                           : r->operations->keep_better(r->on, x, x, v->errors, -1, error);
}
