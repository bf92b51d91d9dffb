/* Timing two tunings against each other on the user's matrices. */
#pragma once

#include "tune/workload.h"

typedef struct {
    bool won;     /* by more than the noise and the least gain */
    double ratio; /* the challenger's time over the holder's */
} Verdict;

/* Gives up, with no win, once the search should stop. */
Status compare_tunings(const Workload *workload, Contender *holder, Contender *challenger,
                       Verdict *verdict);
