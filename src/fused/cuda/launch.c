#include "fused/cuda/launch.h"

#include "fused/cuda/lanes.h"
#include "fused/cuda/plan.h"
#include "fused/cuda/trace.h"
#include "fused/cuda/wide/wide.h"

typedef struct {
    FactorArguments arguments; /* but for the job, the factor and the arena */
    WideFronts wide;
    Replay replay;
} State;

static SDSStatus open_state(const Pass *pass, Pool *host, Pool *pool, void *memory)
{
    State *state = memory;
    const Executor *on = pass->on;
    FactorArguments *own = &state->arguments;
    own->tables = ((const CudaFactorization *)pass)->tables;
    own->n = on->n;
    own->must_be_positive = pass->must_be_positive;
    own->replaced = POOL_ARRAY(pool, uint8_t, on->n);
    own->tally = sds_pool_zeros(pool, 1, sizeof *own->tally, on->stream);
    own->schedule = sds_schedule_create(pool, pass->plan.counter_count, on->tuning, on->stream);
    SDS_TRY(pool->status);
    return sds_wide_open(&state->wide, pass, host, pool);
}

static void close_state(void *memory)
{
    State *state = memory;
    sds_replay_free(&state->replay);
    sds_dense_close(state->wide.libraries);
}

static void file_record(Trace *trace, const Pass *pass, const TaskRecord *record)
{
    const int32_t index = (int32_t)record->ticket;
    const Task *task = &trace->plan->tasks[index];
    if (record->piece >= 0)
        trace->stamps[STAGE_FACTOR][task->first_chain + record->piece] = stamp_of(record);
    else if (task->front != NO_FRONT)
        trace->stamps[STAGE_FACTOR][slot_of_task(trace->plan, index)] = stamp_of(record);
    if (record->piece == LIBRARY_FRONT)
        trace->in_library = pass->rules.is_top;
}

static SDSStatus read_trace(const Pass *pass, Trace *trace)
{
    return sds_cuda_read_trace(pass, trace, file_record);
}

const PassMethods sds_cuda_factorization = {.pass_bytes = sizeof(CudaFactorization),
                                            .state_bytes = sizeof(State),
                                            .plan = sds_cuda_plan_factorization,
                                            .open = open_state,
                                            .close = close_state,
                                            .count = sds_cuda_count_factorization,
                                            .begin_trace = sds_cuda_begin_trace,
                                            .read_trace = read_trace};

static SDSStatus launch(const void *factor, const void *job, void *stream)
{
    const FusedFactor *fused = factor;
    const Pass *pass = fused->work->passes[PASS_FACTORIZATION];
    const State *state = fused->work->states[PASS_FACTORIZATION];
    FactorArguments arguments = state->arguments;
    arguments.job = *(const FactorJob *)job;
    arguments.job.stream = stream;
    arguments.factor = fused->lower;
    arguments.arena = fused->work->scratch;
    SDS_TRY(sds_cuda_trace_call(fused->work->trace, &arguments.schedule));
    if (state->wide.libraries)
        SDS_TRY(sds_wide_factorize(&state->wide, grid_of(pass), &arguments));
    return sds_cuda_factor_launch(pass->on->value_type, grid_of(pass), &arguments);
}

SDSStatus sds_cuda_factorize(Factor *factor, const FactorJob *job)
{
    const FusedFactor *fused = (const FusedFactor *)factor;
    State *state = fused->work->states[PASS_FACTORIZATION];
    return enqueue_pass(fused, &state->replay, (ReplayCall){launch, fused, job, sizeof *job});
}
