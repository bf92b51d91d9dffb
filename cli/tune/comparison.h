/* Timing two tunings against each other on the user's matrices. */
#pragma once

#include "tune/workload.h"

/* One sample of what a solver's tuning costs on one matrix. */
typedef Status (*Cost)(const TimingFixture *fixture, SDSSolver *solver, double *ms);

/* The real cost: a refactorization and a solve. */
Status time_step(const TimingFixture *fixture, SDSSolver *solver, double *best_ms);

typedef struct {
    bool won;     /* by more than the noise and the least gain */
    double ratio; /* the challenger's time over the holder's */
} Verdict;

/* Gives up, with no win, once the search should stop. */
Status compare_tunings(const Workload *workload, Cost cost, Contender *holder,
                       Contender *challenger, Verdict *verdict);
