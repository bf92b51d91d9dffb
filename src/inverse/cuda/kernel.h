/* The inversion's kernels, as host code sees them. Z has the layout of L. */
#pragma once

#include "factor/job.h"
#include "fused/cuda/tables.h"
#include "runtime/cuda/schedule_state.h"

enum { INVERSE_THREADS = 4 * WARP };

typedef TABLE_ROW
{
    int64_t factor, border; /* its offsets in L, and in the list of border rows */
    int32_t first_pivot, pivots, rows;
}
InverseFront;

/* PANEL rows of a front. Any of the counters may be NO_COUNTER. */
typedef struct {
    int32_t front, block;
    int32_t parent;   /* awaited first */
    int32_t progress; /* of the front's first block */
    int32_t finished; /* raised last */
} InverseStep;

/* In the order of elimination, below the diagonal. A negative row is outside the pattern. */
typedef struct {
    int32_t row, column;
} InverseEntry;

typedef struct {
    int32_t task_count, n, value_count;
    const int32_t *task_start; /* in the steps; task_count + 1 */
    const InverseStep *steps;
    const InverseFront *fronts;
    const int32_t *front_of;     /* each column */
    const InverseEntry *entries; /* of each of the caller's values */
    const int32_t *border, *order;
} InverseTables;

typedef struct {
    InverseJob job;
    InverseTables tables;
    Schedule schedule;
    const void *factor, *scale;
    void *inverse;
    int64_t factor_size;
    FactorRecord *record;
} InverseArguments;

#ifdef __cplusplus
extern "C" {
#endif

SDSStatus sds_cuda_inverse_occupancy(SDSType type, int32_t *blocks_per_multiprocessor);

/* One launch finds Z, and a second picks the caller's entries. */
SDSStatus sds_cuda_inverse_launch(const Executor *on, int32_t blocks,
                                  const InverseArguments *arguments);

#ifdef __cplusplus
}
#endif
