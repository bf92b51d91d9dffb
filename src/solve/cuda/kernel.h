/* The solve kernel, as host code sees it. */
#pragma once

#include "factor/job.h"
#include "runtime/cuda/schedule_state.h"
#include "runtime/device.h"
#include "solve/cuda/tables.h"

typedef struct {
    SolveJob job; /* of at most SOLVE_CHUNK right-hand sides */
    SolveTables tables;
    Schedule schedule;
    int32_t n;
    const void *factor;

    /* Rows of one value, or of TASK_COLUMNS if there are several right-hand sides. First, for each
     * copy of the plan, the n unknowns and the arena; then a stack for each warp of the launch. */
    void *workspace;
    int64_t stack_size, arena_size;
    int32_t counter_count; /* of one copy */
} SolveArguments;

SDS_ANYWHERE int32_t plan_copies(int64_t count)
{
    return (int32_t)((count + TASK_COLUMNS - 1) / TASK_COLUMNS);
}

#ifdef __cplusplus
extern "C" {
#endif

SDSStatus sds_cuda_solve_occupancy(SDSType type, int64_t count, int32_t threads,
                                   int32_t *blocks_per_multiprocessor);

SDSStatus sds_cuda_solve_launch(SDSType type, int32_t blocks, int32_t threads,
                                const SolveArguments *arguments);

#ifdef __cplusplus
}
#endif
