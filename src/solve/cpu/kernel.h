/* The solve's kernel, as the rest of the library sees it. */
#pragma once

#include "fused/cpu/kernel.h"

enum { LEAST_BLOCK_ROWS = 32 }; /* that a worker has room for */

typedef struct {
    SolveJob job; /* of at most the pass's `columns` */
    const CpuPass *cpu;
    void *factor;
    void *unknowns;       /* n for each right-hand side, in elimination order */
    void *arena;          /* of the plan's size, for each right-hand side */
    void *stacks;         /* the same, for each worker */
    void *blocks;         /* for each worker, the rows that it has in hand */
    int64_t block_values; /* in each of those */
} SolveArguments;

/* Otherwise only the last stage runs, and it writes NaN. */
static inline bool can_solve(const SolveJob *job)
{
    return job->record->outcome.info == 0 && !job->record->solve_stalled;
}

/* plan.c */
SDSStatus sds_cpu_plan_sweeps(Pass *pass);

/* lanes.c */
void sds_cpu_count_sweeps(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
