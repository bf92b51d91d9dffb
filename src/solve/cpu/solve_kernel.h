/* One worker's part in one stage of the solve. The file that includes this defines ROW_VALUES. */
#pragma once

#include "solve/cpu/fronts.h"
#include "solve/cpu/permutations.h"

static Sweeper start_sweeper(const SolveArguments *arguments, Worker *worker)
{
    const Pass *pass = &arguments->cpu->pass;
    const int64_t share = (int64_t)worker->number * row_values_for(pass->columns);
    return (Sweeper){
        .cpu = arguments->cpu,
        .fronts = arguments->cpu->tables.fronts,
        .factor = arguments->factor,
        .pivots = arguments->pivots,
        .unknowns = arguments->unknowns,
        .block = (Vector *)((real *)arguments->blocks + share * arguments->block_rows),
        .updates = {pass->plan.fronts,
                    {arguments->arena, (real *)arguments->stacks + share * pass->plan.stack_size}},
        .lookahead = pass->on->tuning->cpu_prefetch_bytes,
        .worker = worker,
    };
}

INLINE void forward_chain(const Sweeper *self, int32_t chain)
{
    const Plan *plan = &self->cpu->pass.plan;
    const int32_t *fronts = plan->chain_fronts, end = plan->chain_start[chain + 1];
    for (int32_t i = plan->chain_start[chain]; i < end; i++) {
        await_children(self->worker, &plan->fronts[fronts[i]]);
        forward_front(self, fronts[i]);
    }
}

INLINE void forward_task(const Sweeper *self, const Task *task)
{
    await_children(self->worker, &self->cpu->pass.plan.fronts[task->front]);
    forward_block(self, task->front, task->row);
}

INLINE void backward_chain(const Sweeper *self, int32_t chain)
{
    const Plan *plan = &self->cpu->pass.plan;
    const int32_t *fronts = plan->chain_fronts, first = plan->chain_start[chain];
    await_parent(self->worker, last_front_of(plan, chain));
    for (int32_t i = plan->chain_start[chain + 1] - 1; i >= first; i--) {
        backward_front(self, fronts[i]);
        signal_children(self->worker, fronts[i]);
    }
}

INLINE void backward_task(const Sweeper *self, const Task *task)
{
    if (task->row * self->cpu->pass.rules.block_rows >=
        front_pivots(self->cpu->pass.tree, task->front))
        return;
    await_parent(self->worker, task->front);
    if (!is_schur_front(self->cpu->pass.tree, task->front))
        backward_block(self, task->front, task->row);
    if (task->row == 0)
        signal_children(self->worker, task->front);
}

INLINE void sweep(const SolveArguments *arguments, Worker *worker)
{
    const Sweeper self = start_sweeper(arguments, worker);
    const Plan *plan = &self.cpu->pass.plan;
    const bool forward = worker->stage == STAGE_FORWARD;
    for (int32_t slot = 0; (slot = sds_cpu_next_slot(worker)) != NO_SLOT;) {
        if (slot < plan->chain_count && forward)
            forward_chain(&self, slot);
        else if (slot < plan->chain_count)
            backward_chain(&self, slot);
        else if (forward)
            forward_task(&self, &plan->tasks[slot - plan->chain_count]);
        else
            backward_task(&self, &plan->tasks[slot - plan->chain_count]);
    }
}

void IN_VARIANT(EXPAND_AND_JOIN(sds_cpu_solve_kernel, ROW_VALUES))(const void *arguments,
                                                                   Worker *worker)
{
    if (worker->stage == STAGE_FORWARD || worker->stage == STAGE_BACKWARD)
        sweep(arguments, worker);
    else
        permute(arguments, worker);
}
