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
    own->eliminated = eliminated_columns(pass->tree);
    own->factor_size = pass->factor_values;
    own->arena_size = pass->plan.arena_size;
    own->must_be_positive = pass->must_be_positive;
    own->replaced = POOL_ARRAY(pool, uint8_t, (int64_t)on->n * on->members);
    own->tally = sds_pool_zeros(pool, on->members, sizeof *own->tally, on->stream);
    own->schedule = sds_schedule_create(on, pool, pass->plan.counter_count);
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

static void read_column(const Pass *pass, const void *lower, int32_t front, int32_t column,
                        double *values)
{
    const int32_t rows = front_rows(pass->tree, front), first = column / PANEL * PANEL;
    const int64_t start = ((const CudaFactorization *)pass)->factor_start[front] +
                          panel_start(rows, column / PANEL) +
                          (int64_t)(column - first) * (rows - first);
    for (int32_t row = column + 1; row < rows; row++)
        values[row] = value_at(pass->on, lower, start + row - first);
}

const PassMethods sds_cuda_factorization = {.pass_bytes = sizeof(CudaFactorization),
                                            .state_bytes = sizeof(State),
                                            .set_rules = sds_cuda_set_factor_rules,
                                            .complete = sds_cuda_complete_factor_pass,
                                            .open = open_state,
                                            .close = close_state,
                                            .read_column = read_column,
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
    const int32_t blocks = blocks_for_each(
        arguments.job.members.count, ((const CudaFactorization *)pass)->resident, grid_of(pass));
    return sds_cuda_factor_launch(pass->on->value_type, blocks, &arguments);
}

SDSStatus sds_cuda_factorize(Factor *factor, const FactorJob *job)
{
    const FusedFactor *fused = (const FusedFactor *)factor;
    State *state = fused->work->states[PASS_FACTORIZATION];
    return enqueue_pass(fused, &state->replay, (ReplayCall){launch, fused, job, sizeof *job});
}

SDSStatus sds_cuda_schur(const Factor *factor, const SchurJob *job)
{
    const FusedFactor *fused = (const FusedFactor *)factor;
    const Pass *pass = fused->work->passes[PASS_FACTORIZATION];
    const CudaFactorization *own = (const CudaFactorization *)pass;
    const SchurArguments arguments = {
        .job = *job,
        .rows = pass->tree->schur_rows,
        .order = own->tables.order + factor->eliminated,
        .packed = column_of(pass->on, fused->lower, 1, own->factor_start[pass->tree->count - 1]),
        .factor_size = pass->factor_values,
        .sign = factor->sign,
        .record = factor->record};
    return sds_cuda_schur_launch(pass->on, &arguments);
}
