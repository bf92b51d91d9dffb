/* One worker's part in one stage of the solve. */
#include <math.h>

#include "solve/cpu/fronts.h"
#include "tuning/tuning.h"

/* One worker in one sweep. */
typedef struct {
    const Pass *pass;
    Worker *worker;
    int32_t count;
    Sweeper of_rhs[MOST_SOLVE_COLUMNS];
} Sweepers;

static real *unknowns_of(const SolveArguments *arguments, int64_t rhs)
{
    return (real *)arguments->unknowns + rhs * arguments->cpu->pass.tree->n;
}

static void start_sweepers(const SolveArguments *arguments, Worker *worker, Sweepers *self)
{
    const Pass *pass = self->pass = &arguments->cpu->pass;
    const SDSTuning *tuning = pass->on->tuning;
    self->worker = worker;
    self->count = (int32_t)arguments->job.count;
    for (int64_t rhs = 0; rhs < self->count; rhs++) {
        const int64_t stack = (int64_t)worker->number * pass->columns + rhs;
        self->of_rhs[rhs] = (Sweeper){
            .cpu = arguments->cpu,
            .factor = arguments->factor,
            .pivots = arguments->job.pivots,
            .unknowns = unknowns_of(arguments, rhs),
            .block =
                (Vector *)((real *)arguments->blocks + worker->number * arguments->block_values),
            .updates = {pass->plan.fronts,
                        {(real *)arguments->arena + rhs * pass->plan.arena_size,
                         (real *)arguments->stacks + stack * pass->plan.stack_size}},
            .lookahead = tuning->cpu_prefetch_bytes,
            .worker = worker,
        };
    }
}

static void forward_chain(const Sweepers *self, int32_t chain)
{
    const Plan *plan = &self->pass->plan;
    const int32_t *fronts = plan->chain_fronts, end = plan->chain_start[chain + 1];
    for (int32_t i = plan->chain_start[chain]; i < end; i++) {
        await_children(self->worker, &plan->fronts[fronts[i]]);
        for (int32_t rhs = 0; rhs < self->count; rhs++)
            forward_front(&self->of_rhs[rhs], fronts[i]);
    }
}

static void forward_task(const Sweepers *self, const Task *task)
{
    await_children(self->worker, &self->pass->plan.fronts[task->front]);
    for (int32_t rhs = 0; rhs < self->count; rhs++)
        forward_block(&self->of_rhs[rhs], task->front, task->row, rhs);
}

/* Going backward, a front's `arrivals` tells its children in other tasks that it is solved. */
static void signal_children(const Sweepers *self, int32_t front)
{
    if (self->pass->plan.fronts[front].arrivals != NO_COUNTER)
        signal_counter(self->worker, self->pass->plan.fronts[front].arrivals);
}

static void await_parent(const Sweepers *self, int32_t front)
{
    const int32_t parent = self->pass->tree->parent[front];
    if (parent != NO_FRONT)
        await_counter(self->worker, self->pass->plan.fronts[parent].arrivals, 1);
}

static void backward_chain(const Sweepers *self, int32_t chain)
{
    const Plan *plan = &self->pass->plan;
    const int32_t *fronts = plan->chain_fronts, first = plan->chain_start[chain];
    await_parent(self, last_front_of(plan, chain));
    for (int32_t i = plan->chain_start[chain + 1] - 1; i >= first; i--) {
        for (int32_t rhs = 0; rhs < self->count; rhs++)
            backward_front(&self->of_rhs[rhs], fronts[i]);
        signal_children(self, fronts[i]);
    }
}

static void backward_task(const Sweepers *self, const Task *task)
{
    if (task->row * self->pass->rules.block_rows >= front_pivots(self->pass->tree, task->front))
        return;
    await_parent(self, task->front);
    for (int32_t rhs = 0; rhs < self->count; rhs++)
        backward_block(&self->of_rhs[rhs], task->front, task->row, rhs);
    if (task->row == 0)
        signal_children(self, task->front);
}

static void sweep(const SolveArguments *arguments, Worker *worker)
{
    Sweepers self;
    start_sweepers(arguments, worker, &self);
    const Plan *plan = &self.pass->plan;
    const bool forward = worker->stage == STAGE_FORWARD;
    for (int32_t slot = 0; (slot = sds_cpu_next_slot(worker)) != NO_SLOT;) {
        if (slot < plan->chain_count)
            (forward ? forward_chain : backward_chain)(&self, slot);
        else
            (forward ? forward_task : backward_task)(&self, &plan->tasks[slot - plan->chain_count]);
    }
}

/* A test of `scale` inside the permutations' loops would add 3% to a solve with small fronts. */
static void read_rows(const SolveArguments *arguments, int64_t rhs, Range rows)
{
    const int32_t *order = arguments->cpu->pass.tree->order;
    const real *scale = arguments->job.scale;
    const real *b = (const real *)arguments->job.b + rhs * arguments->job.ldb;
    real *unknowns = unknowns_of(arguments, rhs);
    if (scale)
        for (int64_t k = rows.begin; k < rows.end; k++)
            unknowns[k] = GATHERED(b[order[k]] * scale[order[k]]);
    else
        for (int64_t k = rows.begin; k < rows.end; k++)
            unknowns[k] = GATHERED(b[order[k]]);
}

static void write_rows(const SolveArguments *arguments, int64_t rhs, Range rows)
{
    const int32_t *position = arguments->cpu->tables.position;
    const real *scale = arguments->job.scale, *unknowns = unknowns_of(arguments, rhs);
    real *x = (real *)arguments->job.x + rhs * arguments->job.ldx;
    if (!can_solve(&arguments->job))
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] = NAN;
    else if (scale)
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] = GATHERED(unknowns[position[i]] * scale[i]);
    else
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] = GATHERED(unknowns[position[i]]);
}

static void permute(const SolveArguments *arguments, Worker *worker)
{
    const int64_t n = arguments->cpu->pass.tree->n, step = arguments->cpu->pass.permutation_rows;
    for (int32_t slot = 0; (slot = sds_cpu_next_slot(worker)) != NO_SLOT;)
        for (int64_t rhs = 0; rhs < arguments->job.count; rhs++)
            (worker->stage == STAGE_READ_B ? read_rows : write_rows)(
                arguments, rhs, (Range){slot * step, lesser((slot + 1) * step, n)});
}

void IN_VARIANT(sds_cpu_solve_kernel)(const void *arguments, Worker *worker)
{
    if (worker->stage == STAGE_FORWARD || worker->stage == STAGE_BACKWARD)
        sweep(arguments, worker);
    else
        permute(arguments, worker);
}
