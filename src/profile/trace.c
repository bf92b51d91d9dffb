#include "profile/trace.h"

int32_t sds_trace_slots(const Trace *trace, Stage stage)
{
    if (trace->of_solve == (stage == STAGE_FACTOR))
        return 0;
    if (stage == STAGE_READ_B || stage == STAGE_WRITE_X)
        return trace->permutation_rows > 0 ? blocks_of(trace->tree->n, trace->permutation_rows) : 0;
    return slot_of_task(trace->plan, trace->plan->task_count);
}

SDSStatus sds_trace_allocate(Trace *trace)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        trace->stamps[stage] = POOL_ZEROS(&trace->pool, Stamp, sds_trace_slots(trace, stage));
    return trace->pool.status;
}

void sds_trace_free(Trace *trace)
{
    sds_pool_free(&trace->replanned.pool);
    sds_pool_free(&trace->device);
    sds_pool_free(&trace->pool);
}
