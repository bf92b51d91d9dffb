#include <assert.h>
#include <string.h>

#include "analysis/plan/planner.h"

#ifndef NDEBUG
static void check_slot(const Plan *plan, const int32_t *fronts, int32_t count, int32_t slot,
                       int32_t *counters)
{
    for (int32_t i = 0; i < count; i++) {
        const PlannedFront *planned = &plan->fronts[fronts[i]];
        assert(planned->arrivals == NO_COUNTER || counters[planned->arrivals] == planned->expected);
    }
    if (plan->signals[slot] != NO_COUNTER)
        counters[plan->signals[slot]]++;
}

/* One worker that takes the tasks in order never has to wait, so no number of them deadlocks. */
static SDSStatus check_order(Planner *planner)
{
    const Plan *plan = planner->plan;
    int32_t *counters = POOL_ZEROS(&planner->scratch, int32_t, plan->counter_count);
    for (int32_t t = 0; counters && t < plan->task_count; t++) {
        const Task *task = &plan->tasks[t];
        if (task->front != NO_FRONT)
            check_slot(plan, &task->front, 1, slot_of_task(plan, t), counters);
        for (int32_t c = task->first_chain; task->front == NO_FRONT && c < task->end_chain; c++)
            check_slot(plan, plan->chain_fronts + plan->chain_start[c],
                       plan->chain_start[c + 1] - plan->chain_start[c], c, counters);
    }
    return planner->scratch.status;
}
#endif

static SDSStatus run_planner(Planner *planner)
{
    Plan *plan = planner->plan;
    plan->fronts = POOL_ZEROS(&plan->pool, PlannedFront, planner->tree->count);
    SDS_TRY(plan->pool.status);
    SDS_TRY(sds_plan_chains(planner));
    SDS_TRY(sds_plan_tasks(planner));
    SDS_TRY(sds_plan_signals(planner));
#ifndef NDEBUG
    SDS_TRY(check_order(planner));
#endif
    return sds_plan_updates(planner);
}

static SDSStatus build(const FrontTree *tree, const PlanRules *rules, bool is_frugal, Plan *plan)
{
    *plan = (Plan){0};
    Planner planner = {.tree = tree, .rules = rules, .plan = plan, .is_frugal = is_frugal};
    const SDSStatus status = run_planner(&planner);
    sds_pool_free(&planner.scratch);
    if (status != SDS_OK) {
        sds_pool_free(&plan->pool);
        *plan = (Plan){0};
    }
    return status;
}

SDSStatus sds_plan_build(const FrontTree *tree, const PlanRules *rules, Plan *plan)
{
    SDS_TRY(build(tree, rules, false, plan));
    if (rules->ample_arena == 0 || plan->arena_size <= rules->ample_arena ||
        !memchr(tree->is_host, true, tree->count))
        return SDS_OK;
    Plan frugal;
    const SDSStatus status = build(tree, rules, true, &frugal);
    const bool keeps_first = status == SDS_OK && 4 * frugal.arena_size > 3 * plan->arena_size;
    sds_pool_free(keeps_first ? &frugal.pool : &plan->pool);
    if (!keeps_first)
        *plan = frugal;
    return status;
}
