/* A system set up for timing: its values and vectors in the back end's memory and precision. */
#pragma once

#include "system/session.h"
#include "timing/stage.h"

typedef struct {
    const Options *options;
    const Stage *stage;
    System system;
    void *values, *b, *x; /* on the stage */
    SDSVectors vectors;   /* b and x, as the library takes them */
    double *wide;         /* host scratch space for any array */
    float *narrow;        /* the same, for single precision */
} TimingFixture;

/* Takes a zeroed fixture whose system has been loaded, and gives that --nrhs columns. Call
 * close_fixture even if either fails. */
Status open_fixture(const Options *options, TimingFixture *fixture);
void close_fixture(TimingFixture *fixture);

/* A solver on the fixture's values, not yet analysed. It refines only if it is checked. */
Status create_fixture_solver(TimingFixture *fixture, Report *report, SDSSolver **solver);

/* Variant 0 is A and b. Another is S A S and S b for a diagonal S of powers of two: other values
 * with exactly the same inertia and rounding. */
Status stage_values(TimingFixture *fixture, int32_t variant);

/* A factorization, or a solve of all right-hand sides. */
Status time_phase(const TimingFixture *fixture, SDSSolver *solver, SDSPhase phase, double *ms);

/* After a timed solve of variant 0: its error and, unless it was checked, that of the first
 * right-hand side refined. */
Status check_answer(const TimingFixture *fixture, SDSSolver *solver, Answer *answer);

/* What a solver must get right before its time counts. */
static inline bool is_right(const Answer *answer, double acceptable)
{
    return answer->info == 0 && isfinite(answer->unrefined_error) &&
           is_accurate(answer, acceptable);
}

/* Says why an answer is not right, and returns STATUS_NUMERICAL. */
Status explain_answer(const TimingFixture *fixture, const Answer *answer);

/* Sorts the samples. */
double median(double *samples, int32_t count);
