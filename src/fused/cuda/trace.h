/* The host's side of a traced launch, for both passes. */
#pragma once

#include "fused/pass.h"
#include "runtime/cuda/schedule_state.h"

/* As in PassMethods. */
SDSStatus sds_cuda_begin_trace(const Pass *pass, Trace *trace);

/* Makes the launches that follow with this schedule the call that is traced, unless `trace` is
 * NULL. */
SDSStatus sds_cuda_trace_call(const Trace *trace, Schedule *schedule);

/* Gives each of that call's records to `file`, which finds its stamp. */
SDSStatus sds_cuda_read_trace(const Pass *pass, Trace *trace,
                              void (*file)(Trace *, const Pass *, const TaskRecord *));

static inline Stamp stamp_of(const TaskRecord *record)
{
    return (Stamp){.start = (int64_t)record->start,
                   .end = (int64_t)record->end,
                   .resumed = (int64_t)record->resumed,
                   .waiting = (int64_t)record->waiting,
                   .worker = record->warp,
                   .ran = true};
}
