/* The user's matrices, and tunings that are set up and checked on them. */
#pragma once

#include "timing/fixture.h"

typedef struct {
    TimingFixture fixture;
    bool has_answer;
    Answer answer; /* of the first contender, which later ones must match */
} Subject;

typedef struct {
    const Options *options;
    SharedInputs shared;
    Subject *subjects;
    int32_t count;
    int32_t *order; /* from --ordering, or NULL */
} Workload;

/* One tuning, analysed for every matrix. Starts zeroed. */
typedef struct {
    SDSTuning tuning;
    SDSSolver **solvers;
    int32_t failed; /* the first matrix, from 1, that it got wrong or was stopped on; 0 if none */
    int32_t samples;
    double fastest_ms, slowest_ms; /* of those, in all its comparisons */
} Contender;

/* Rounding alone moves an unrefined error by a digit or two, and the steps by a few. */
static inline bool is_as_good(const Answer *answer, const Answer *start, double acceptable)
{
    return is_right(answer, acceptable) && answer->inertia.positive == start->inertia.positive &&
           answer->inertia.negative == start->inertia.negative &&
           answer->unrefined_error <= fmax(acceptable, 100 * start->unrefined_error) &&
           answer->refinement_steps <= start->refinement_steps + start->refinement_steps / 2 + 2;
}

/* Call the closing function even if the opening one fails. */
Status open_workload(const Options *options, Workload *workload);
void close_workload(Workload *workload);

/* Analyses, factors and checks the answer. */
Status open_contender(const Workload *workload, const SDSTuning *tuning, Contender *contender);
void close_contender(const Workload *workload, Contender *contender);
