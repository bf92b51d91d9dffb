#include "solve/cpu/launch.h"

#include "solve/cpu/kernel.h"
#include "solve/cpu/packed.h"

CPU_VARIANTS(CpuKernel, single, sds_cpu_solve_kernel_1);
CPU_VARIANTS(CpuKernel, short_rows, sds_cpu_solve_kernel_4);
CPU_VARIANTS(CpuKernel, long_rows, sds_cpu_solve_kernel_8);
CPU_VARIANTS(const PackedKernels, packed_kernels, sds_cpu_packed);

typedef struct {
    CpuSchedule schedule;
    SolveArguments arguments; /* the arrays that are this pass's alone */
} State;

/* The most rows that a task has in hand. */
static int64_t largest_block(const Pass *pass)
{
    int64_t rows = pass->rules.block_rows;
    for (int32_t front = 0; front < pass->tree->count; front++)
        if (pass->plan.fronts[front].chain != NO_CHAIN)
            rows = greater(rows, front_rows(pass->tree, front));
    return room_to_clear(rows);
}

static SDSStatus open_state(const Pass *pass, Pool *host, Pool *pool, void *memory)
{
    (void)host;
    State *state = memory;
    SolveArguments *own = &state->arguments;
    const int64_t columns = row_values_for(pass->columns);
    const size_t bytes = real_bytes(pass->on->value_type);
    own->cpu = (const CpuPass *)pass;
    own->block_rows = largest_block(pass);
    own->blocks = sds_pool_array(pool, own->block_rows * columns * pass->workers, bytes);
    return sds_cpu_schedule_open(&state->schedule, pass, pool);
}

const PassMethods sds_cpu_sweeps = {.pass_bytes = sizeof(CpuPass),
                                    .state_bytes = sizeof(State),
                                    .set_rules = sds_cpu_set_sweep_rules,
                                    .complete = sds_cpu_complete_sweeps,
                                    .open = open_state,
                                    .count = sds_cpu_count_sweeps};

void sds_cpu_pack(Factor *factor)
{
    FusedFactor *fused = (FusedFactor *)factor;
    fused->is_packed = fused->packed && factor->record->outcome.info == 0;
    if (fused->is_packed)
        VARIANT_FOR(packed_kernels, factor->on)->pack(fused);
}

static CpuKernel *kernel_for(const Executor *on, int64_t columns)
{
    const int32_t values = row_values_for(columns);
    return VARIANT_FOR(values == LONG_ROW    ? long_rows
                       : values == SHORT_ROW ? short_rows
                                             : single,
                       on);
}

static void run_stage(const FusedFactor *fused, const SolveArguments *arguments, Stage stage)
{
    State *state = fused->work->states[PASS_SWEEPS];
    const SolveJob *job = &arguments->job;
    if ((stage == STAGE_WRITE_X || can_solve(job)) &&
        !sds_cpu_run(&state->schedule, stage, trace_of_sweeps(fused->work),
                     kernel_for(fused->factor.on, job->count), arguments))
        job->record->solve_stalled = 1;
}

/* A row's spare values repeat its last column. */
static void run_step(const FusedFactor *fused, const SolveArguments *arguments, PartStep step)
{
    const SolveJob *job = &arguments->job;
    const int32_t values = row_values_for(job->count);
    for (int32_t c = 0; c < (step == STEP_READ ? values : job->count); c++)
        sds_step_on_host(&fused->factor, job, step, lesser(c, job->count - 1),
                         column_of(fused->factor.on, arguments->unknowns, 1, c), values);
}

static void solve_in_parts(const FusedFactor *fused, const SolveArguments *arguments)
{
    run_step(fused, arguments, STEP_READ);
    if (takes_part(&arguments->job, SDS_PHASE_FORWARD))
        run_stage(fused, arguments, STAGE_FORWARD);
    run_step(fused, arguments, STEP_WEIGH);
    if (takes_part(&arguments->job, SDS_PHASE_BACKWARD))
        run_stage(fused, arguments, STAGE_BACKWARD);
    run_step(fused, arguments, STEP_WRITE);
}

/* Between the unknowns and x. A row's spare values repeat its last column. */
static void pass_schur_rows(const Factor *factor, const SolveArguments *arguments, bool to_x)
{
    const Executor *on = factor->on;
    const SolveJob *job = &arguments->job;
    const int32_t values = row_values_for(job->count);
    for (int64_t k = factor->eliminated; k < on->n; k++)
        for (int32_t c = 0; c < (to_x ? job->count : values); c++) {
            const int64_t row = factor->order[k], in_x = lesser(c, job->count - 1) * job->ldx + row;
            const double scale = job->scale ? value_at(on, job->scale, row) : 1;
            if (to_x)
                set_value(on, job->x, in_x,
                          value_at(on, arguments->unknowns, k * values + c) / scale);
            else
                set_value(on, arguments->unknowns, k * values + c,
                          value_at(on, job->x, in_x) / scale);
        }
}

/* The stages of a whole solve, with the unknowns left in the workspace between the halves. */
static void solve_half(const FusedFactor *fused, const SolveArguments *arguments)
{
    if (takes_part(&arguments->job, SDS_PHASE_FORWARD)) {
        run_stage(fused, arguments, STAGE_READ_B);
        run_stage(fused, arguments, STAGE_FORWARD);
        pass_schur_rows(&fused->factor, arguments, true);
    } else {
        pass_schur_rows(&fused->factor, arguments, false);
        run_stage(fused, arguments, STAGE_BACKWARD);
        run_stage(fused, arguments, STAGE_WRITE_X);
    }
}

static void solve_member(const FusedFactor *fused, const SolveJob *job)
{
    const State *state = fused->work->states[PASS_SWEEPS];
    const Executor *on = fused->factor.on;
    const bool is_whole = job->parts == 0 && fused->factor.eliminated == on->n;
    if (is_whole && fused->is_packed) {
        VARIANT_FOR(packed_kernels, on)->solve(fused, job);
        return;
    }
    SolveArguments arguments = state->arguments;
    const int32_t columns = arguments.cpu->pass.columns;
    arguments.factor = fused->lower;
    const bool is_half = (job->parts & IN_HALVES) && job->count <= columns;
    arguments.pivots = is_whole || is_half ? job->pivots : NULL;
    const SweepPlaces places = sds_cpu_sweep_places(&arguments.cpu->pass);
    arguments.unknowns = fused->work->scratch;
    arguments.arena = column_of(fused->factor.on, arguments.unknowns, places.arena, 1);
    arguments.stacks = column_of(fused->factor.on, arguments.unknowns, places.stacks, 1);
    for (int64_t first = 0; first < job->count; first += columns) {
        arguments.job = some_columns(on, job, first, columns);
        for (Stage stage = STAGE_READ_B; is_whole && stage <= STAGE_WRITE_X; stage++)
            run_stage(fused, &arguments, stage);
        if (!is_whole)
            (is_half ? solve_half : solve_in_parts)(fused, &arguments);
    }
}

SDSStatus sds_cpu_solve(const Factor *factor, const SolveJob *job)
{
    for (int64_t member = 0; member < job->members.count; member++) {
        const SolveJob own = solve_of_member(factor->on, job, member);
        if (is_selected(job->members, member))
            solve_member((const FusedFactor *)factor + member, &own);
    }
    return SDS_OK;
}
