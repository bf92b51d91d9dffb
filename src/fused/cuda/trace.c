#include "fused/cuda/trace.h"

#include "fused/cuda/plan.h"

/* A solve draws each task twice, and a chain at a root divides its first turn in two. */
SDSStatus sds_cuda_begin_trace(const Pass *pass, Trace *trace)
{
    const Plan *plan = trace->plan;
    const int64_t most = trace->of_solve ? 2L * plan->task_count + 3L * plan->chain_count
                                         : slot_of_task(plan, plan->task_count);
    ScheduleTrace *records = trace->records = POOL_ARRAY(&trace->pool, ScheduleTrace, 1);
    SDS_TRY(trace->pool.status);
    records->open = sds_pool_zeros(&trace->device, pass->workers + grid_of(pass),
                                   sizeof(TaskRecord), pass->on->stream);
    records->log = POOL_ARRAY(&trace->device, TaskRecord, most);
    records->length = sds_pool_zeros(&trace->device, 1, sizeof(uint32_t), pass->on->stream);
    return trace->device.status;
}

SDSStatus sds_cuda_trace_call(const Trace *trace, Schedule *schedule)
{
    if (!trace)
        return SDS_OK;
    schedule->trace = *(const ScheduleTrace *)trace->records;
    return trace->on->space->clear(schedule->trace.length, sizeof(uint32_t), trace->on->stream);
}

SDSStatus sds_cuda_read_trace(const Pass *pass, Trace *trace,
                              void (*file)(Trace *, const Pass *, const TaskRecord *))
{
    const Executor *on = pass->on;
    const ScheduleTrace *records = trace->records;
    uint32_t length = 0;
    SDS_TRY(on->space->download(&length, records->length, sizeof length, on->stream));
    TaskRecord *log = POOL_ARRAY(&trace->pool, TaskRecord, length);
    SDS_TRY(trace->pool.status);
    SDS_TRY(on->space->download(log, records->log, length * sizeof *log, on->stream));
    for (uint32_t i = 0; i < length; i++)
        file(trace, pass, &log[i]);
    return SDS_OK;
}
