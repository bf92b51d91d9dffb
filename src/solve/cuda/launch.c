#include "solve/cuda/launch.h"

#include "fused/cuda/launch.h"
#include "fused/cuda/trace.h"
#include "solve/cuda/plan.h"

typedef struct {
    Schedule schedule;
    Replay replay;
} State;

static SDSStatus open_state(const Pass *pass, Pool *host, Pool *pool, void *state)
{
    (void)host;
    ((State *)state)->schedule =
        sds_schedule_create(pass->on, pool, plan_copies(pass->columns) * pass->plan.counter_count);
    return pool->status;
}

static void close_state(void *state)
{
    sds_replay_free(&((State *)state)->replay);
}

/* A chain that ends at a root goes both ways on its forward ticket, and its last record is idle. So
 * a chain's first record is the forward sweep's, and its second the backward one's. */
static void file_record(Trace *trace, const Pass *pass, const TaskRecord *record)
{
    const Plan *plan = trace->plan;
    const int32_t ticket = (int32_t)record->ticket;
    const bool forward = ticket < plan->task_count;
    const int32_t index = forward ? ticket : 2 * plan->task_count - 1 - ticket;
    const Task *task = &plan->tasks[index];
    if (record->piece == WHOLE_TICKET) {
        if (task->front != NO_FRONT)
            trace->stamps[forward ? STAGE_FORWARD : STAGE_BACKWARD][slot_of_task(plan, index)] =
                stamp_of(record);
        return;
    }
    const int32_t chain =
        forward ? task->first_chain + record->piece : task->end_chain - 1 - record->piece;
    if (forward && !trace->stamps[STAGE_FORWARD][chain].ran)
        trace->stamps[STAGE_FORWARD][chain] = stamp_of(record);
    else if (forward || pass->tree->parent[last_front_of(plan, chain)] != NO_FRONT)
        trace->stamps[STAGE_BACKWARD][chain] = stamp_of(record);
}

static SDSStatus read_trace(const Pass *pass, Trace *trace)
{
    return sds_cuda_read_trace(pass, trace, file_record);
}

const PassMethods sds_cuda_sweeps = {.pass_bytes = sizeof(CudaSweeps),
                                     .state_bytes = sizeof(State),
                                     .set_rules = sds_cuda_set_sweep_rules,
                                     .complete = sds_cuda_complete_sweeps,
                                     .open = open_state,
                                     .close = close_state,
                                     .count = sds_cuda_count_sweeps,
                                     .begin_trace = sds_cuda_begin_trace,
                                     .read_trace = read_trace};

static SDSStatus launch_columns(const CudaSweeps *sweeps, SolveArguments *arguments)
{
    const Executor *on = sweeps->pass.on;
    const SolveJob *job = &arguments->job;
    const bool in_parts = goes_in_parts(arguments);
    const SweepShare share =
        sds_cuda_sweep_share(sweeps, job->members.count, in_parts || job->count > 1);
    const int32_t threads = sweeps->pass.rules.block_rows;
    arguments->workspace_size = share.values;
    if (!in_parts)
        return sds_cuda_solve_launch(on->value_type, share.blocks, threads, arguments);
    for (PartStep step = STEP_READ; step <= STEP_WRITE; step++) {
        arguments->step = step;
        SDS_TRY(sds_cuda_step_launch(on, arguments));
        if (step != STEP_WRITE &&
            takes_part(job, step == STEP_READ ? SDS_PHASE_FORWARD : SDS_PHASE_BACKWARD))
            SDS_TRY(sds_cuda_solve_launch(on->value_type, share.blocks, threads, arguments));
    }
    return SDS_OK;
}

static SDSStatus launch(const void *factor, const void *key, void *stream)
{
    const FusedFactor *fused = factor;
    const SolveJob *job = key;
    const Pass *pass = fused->work->passes[PASS_SWEEPS];
    const CudaSweeps *sweeps = (const CudaSweeps *)pass;
    const State *state = fused->work->states[PASS_SWEEPS];
    SolveArguments arguments = {.tables = sweeps->tables,
                                .schedule = state->schedule,
                                .n = pass->on->n,
                                .eliminated = fused->factor.eliminated,
                                .factor = fused->lower,
                                .factor_size = pass->factorization->factor_values,
                                .workspace = fused->work->scratch,
                                .stack_size = pass->plan.stack_size,
                                .arena_size = pass->plan.arena_size,
                                .counter_count = pass->plan.counter_count};
    SDS_TRY(sds_cuda_trace_call(trace_of_sweeps(fused->work), &arguments.schedule));
    for (int64_t first = 0; first < job->count; first += pass->columns) {
        arguments.job = some_columns(pass->on, job, first, pass->columns);
        arguments.job.stream = stream;
        SDS_TRY(launch_columns(sweeps, &arguments));
    }
    return SDS_OK;
}

SDSStatus sds_cuda_solve(const Factor *factor, const SolveJob *job)
{
    const FusedFactor *fused = (const FusedFactor *)factor;
    State *state = fused->work->states[PASS_SWEEPS];
    return enqueue_pass(fused, &state->replay, (ReplayCall){launch, fused, job, sizeof *job});
}
