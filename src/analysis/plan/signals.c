/* Decides who signals whom. The kernels only read the result. */
#include "analysis/plan/planner.h"

/* The front that awaits a slot: the parent, if the slot holds a part of a child's update. */
static int32_t waiter_of(const Planner *planner, int32_t slot)
{
    const Plan *plan = planner->plan;
    const Task *task = slot < plan->chain_count ? NULL : &plan->tasks[slot - plan->chain_count];
    const int32_t front = task ? task->front : last_front_of(plan, slot);
    const int32_t parent = front == NO_FRONT ? NO_FRONT : planner->tree->parent[front];
    if (parent == NO_FRONT || is_top(planner, parent) != is_top(planner, front))
        return NO_FRONT;
    const int32_t first_on_border = front_pivots(planner->tree, front) / planner->rules->block_rows;
    return !task || (planner->rules->tiles ? task->column : task->row) >= first_on_border
               ? parent
               : NO_FRONT;
}

static void assign_counters(const Planner *planner)
{
    Plan *plan = planner->plan;
    for (int32_t front = 0; front < planner->tree->count; front++) {
        PlannedFront *planned = &plan->fronts[front];
        planned->arrivals = planned->expected > 0 ? plan->counter_count++ : NO_COUNTER;
        planned->progress = planned->chain == NO_CHAIN ? plan->counter_count : NO_COUNTER;
        if (planned->chain == NO_CHAIN)
            plan->counter_count +=
                blocks_of(front_rows(planner->tree, front), planner->rules->block_rows);
    }
}

/* Every other front comes after one that starts a chain or is split, and has no children. */
static void close_gates(const Planner *planner)
{
    const Plan *plan = planner->plan;
    for (int32_t front = 0; front < planner->tree->count; front++) {
        PlannedFront *planned = &plan->fronts[front];
        const int32_t gate = gate_of(planner, front), chain = planned->chain;
        if (gate == NO_FRONT || planned->arrivals != NO_COUNTER ||
            (chain != NO_CHAIN && plan->chain_fronts[plan->chain_start[chain]] != front))
            continue;
        planned->arrivals = plan->fronts[gate].arrivals;
        planned->expected = plan->fronts[gate].expected;
    }
}

SDSStatus sds_plan_signals(Planner *planner)
{
    Plan *plan = planner->plan;
    const int32_t slots = slot_of_task(plan, plan->task_count);
    plan->signals = POOL_ARRAY(&plan->pool, int32_t, slots);
    int32_t *waiters = POOL_ARRAY(&planner->scratch, int32_t, slots);
    SDS_TRY(plan->pool.status);
    SDS_TRY(planner->scratch.status);
    for (int32_t slot = 0; slot < slots; slot++) {
        waiters[slot] = waiter_of(planner, slot);
        if (waiters[slot] != NO_FRONT)
            plan->fronts[waiters[slot]].expected++;
    }
    assign_counters(planner);
    for (int32_t slot = 0; slot < slots; slot++)
        plan->signals[slot] =
            waiters[slot] == NO_FRONT ? NO_COUNTER : plan->fronts[waiters[slot]].arrivals;
    close_gates(planner);
    sds_pool_release(&planner->scratch, waiters);
    return SDS_OK;
}
