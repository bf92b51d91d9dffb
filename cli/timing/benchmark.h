/* One matrix read, analysed, timed and checked: all of sds bench, and the start of sds profile. */
#pragma once

#include "timing/fixture.h"

typedef struct {
    SharedInputs shared;
    TimingFixture fixture;
    SDSSolver *solver;
    double *factor_ms, *solve_ms; /* of the warm-up, then of each repeat */
    Report report;
} Benchmark;

/* Fills in the report, and leaves the solver with the factor of A's own values. A failed pivot or
 * a poor answer is no error here. Call close_benchmark even if this fails. */
Status run_benchmark(const Options *options, Benchmark *bench);
void close_benchmark(Benchmark *bench);

/* STATUS_NUMERICAL, with its cause, unless the answer was good. */
Status judge_benchmark(const Benchmark *bench);
