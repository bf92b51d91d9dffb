/* The factorization's kernel, as the rest of the library sees it. */
#pragma once

#include "factor/job.h"
#include "fused/cpu/schedule.h"
#include "runtime/cpu/variants.h"

/* The columns of a matrix product's result that are held in registers. They divide PANEL. */
#define STRIP_COLUMNS(vector_bytes) ((vector_bytes) == 64 ? 8 : 4)

enum { MOST_SMALL_ROWS = 256 }; /* of a front that the small kernel takes */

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
    void *stacks;        /* of the plan's size, for each worker */
    PivotTally *tallies; /* by worker */
    bool *replaced;      /* by pivot; written only under a pivot_epsilon */
} FactorArguments;

/* For a whole front. With one panel there is no product worth packing. */
static inline bool takes_small_kernel(const SDSTuning *tuning, int32_t pivots, int32_t rows)
{
    const int32_t most_rows = tuning->cpu_small_front_rows;
    return rows <= most_rows ||
           (pivots <= PANEL && rows <= lesser(4 * (int64_t)most_rows, MOST_SMALL_ROWS));
}
