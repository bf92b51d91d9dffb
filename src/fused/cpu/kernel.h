/* The factorization's kernel, as the rest of the library sees it. */
#pragma once

#include "factor/job.h"
#include "fused/cpu/schedule.h"
#include "runtime/cpu/variants.h"

/* The columns of a matrix product's result that are held in registers. They divide PANEL. */
#define STRIP_COLUMNS(vector_bytes) ((vector_bytes) == 64 ? 8 : 4)

/* One worker's account of the pivots that it made. */
typedef struct {
    alignas(64) int64_t negative;
    int64_t replaced;
    int64_t first_failed; /* n if none has */
} PivotTally;

typedef struct {
    const FactorJob *job;
    const CpuPass *cpu;
    void *factor, *arena;
    void *scratch;       /* for each worker, a stack of the plan's size and then a small front */
    PivotTally *tallies; /* by worker */
    bool *replaced;      /* by pivot; written only under a pivot_epsilon */
} FactorArguments;
