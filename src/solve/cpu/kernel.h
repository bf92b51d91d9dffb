/* The solve's kernel, as the rest of the library sees it. */
#pragma once

#include "factor/parts.h"
#include "fused/cpu/kernel.h"

typedef struct {
    SolveJob job; /* of at most the pass's `columns` */
    const CpuPass *cpu;
    void *factor;
    const void *pivots; /* NULL to leave D out */
    void *unknowns;     /* n rows, in elimination order */
    void *arena;        /* as many rows as the plan has values */
    void *stacks;       /* the same, for each worker */
    void *blocks;       /* for each worker, the rows that it has in hand */
    int64_t block_rows; /* in each of those */
} SolveArguments;

/* The right-hand sides of a run lie side by side, in rows of one of three lengths. */
enum { SHORT_ROW = 4, LONG_ROW = 8 };

static inline int32_t row_values_for(int64_t columns)
{
    return columns > SHORT_ROW ? LONG_ROW : columns > 1 ? SHORT_ROW : 1;
}

/* The workspace's shared array has the unknowns, then the arena, then the stacks. In values: */
typedef struct {
    int64_t arena, stacks, end;
} SweepPlaces;

/* plan.c */
SweepPlaces sds_cpu_sweep_places(const Pass *pass);
SDSStatus sds_cpu_set_sweep_rules(Pass *pass);
SDSStatus sds_cpu_complete_sweeps(Pass *pass);

/* lanes.c */
void sds_cpu_count_sweeps(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
