/* The solve kernel, as host code sees it. */
#pragma once

#include "factor/parts.h"
#include "runtime/cuda/schedule_state.h"
#include "runtime/device.h"
#include "solve/cuda/tables.h"

typedef struct {
    SolveJob job; /* of at most SOLVE_CHUNK right-hand sides */
    SolveTables tables;
    Schedule schedule;
    int32_t n, eliminated;
    const void *factor;
    int64_t factor_size, workspace_size; /* of each member, in values */

    /* Rows of one value, or of TASK_COLUMNS if there are several right-hand sides. First, for each
     * copy of the plan, the n unknowns and the arena; then a stack for each warp of the launch. */
    void *workspace;
    int64_t stack_size, arena_size;
    int32_t counter_count; /* of one copy */
    PartStep step;         /* for the parts: the step to take, or the one that precedes the sweep */
} SolveArguments;

/* The parts of a solve have kernels of their own, for rows of TASK_COLUMNS. */
SDS_ANYWHERE bool goes_in_parts(const SolveArguments *arguments)
{
    return arguments->job.parts != 0 || arguments->eliminated < arguments->n;
}

SDS_ANYWHERE int32_t plan_copies(int64_t count)
{
    return (int32_t)((count + TASK_COLUMNS - 1) / TASK_COLUMNS);
}

#ifdef __cplusplus
extern "C" {
#endif

SDSStatus sds_cuda_solve_occupancy(SDSType type, int64_t count, int32_t members, int32_t threads,
                                   int32_t *blocks_per_multiprocessor);

SDSStatus sds_cuda_solve_launch(SDSType type, int32_t blocks, int32_t threads,
                                const SolveArguments *arguments);

SDSStatus sds_cuda_step_launch(const Executor *on, const SolveArguments *arguments);

#ifdef __cplusplus
}
#endif
