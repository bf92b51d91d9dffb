/* Places the updates so that memory is reused only along a dependency.
 *
 * An update is live from the start of its front to the end of its parent. So it may share memory
 * with any update two or more levels below it. Fronts at even and at odd depth therefore use
 * separate memory: the two ends of a stack, and the two halves of the arena. */
#include <assert.h>

#include "analysis/plan/planner.h"
#include "runtime/integers.h"

static int64_t update_size(const Planner *planner, int32_t front)
{
    const int32_t border = front_border(planner->tree, front);
    return border > 0 ? planner->rules->update_size(planner->rules, border) : 0;
}

/* Replays a chain. Each end is last in, first out, because the chain is in postorder.
 * `update` is left as the distance from its own end. */
static void stack_chain(const Planner *planner, const uint8_t *parity, int32_t chain)
{
    const FrontTree *tree = planner->tree;
    Plan *plan = planner->plan;
    int64_t height[2] = {0, 0};
    for (int32_t i = plan->chain_start[chain]; i + 1 < plan->chain_start[chain + 1]; i++) {
        const int32_t front = plan->chain_fronts[i];
        const int64_t size = update_size(planner, front), total = height[0] + height[1] + size;
        if (total <= planner->rules->stack_limit) {
            plan->fronts[front].on_stack = true;
            plan->fronts[front].update = height[parity[front]];
            height[parity[front]] += size;
            plan->stack_size = greater(plan->stack_size, total);
        }
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
            if (plan->fronts[tree->children[c]].on_stack)
                height[!parity[front]] -= update_size(planner, tree->children[c]);
    }
}

/* In one half of the arena, a subtree's region holds its children's regions next to each other,
 * and its root's update over them. Returns the half's end. */
static int64_t fill_arena_half(const Planner *planner, const uint8_t *parity, uint8_t which,
                               int64_t begin, int64_t *region)
{
    const FrontTree *tree = planner->tree;
    PlannedFront *fronts = planner->plan->fronts;
    for (int32_t front = 0; front < tree->count; front++) {
        int64_t size = 0;
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
            size += region[tree->children[c]];
        const bool here = parity[front] == which && !fronts[front].on_stack;
        region[front] = here ? greater(size, update_size(planner, front)) : size;
    }
    /* From the roots down, region[f] turns from f's size into the start of its next child. */
    int64_t end = begin;
    for (int32_t front = tree->count - 1; front >= 0; front--) {
        int64_t *next = tree->parent[front] == NO_FRONT ? &end : &region[tree->parent[front]];
        const int64_t start = *next;
        *next += region[front];
        region[front] = start;
        if (parity[front] == which && !fronts[front].on_stack)
            fronts[front].update = start;
    }
    return end;
}

SDSStatus sds_plan_updates(Planner *planner)
{
    const FrontTree *tree = planner->tree;
    Plan *plan = planner->plan;
    uint8_t *parity = POOL_ARRAY(&planner->scratch, uint8_t, tree->count);
    int64_t *region = POOL_ARRAY(&planner->scratch, int64_t, tree->count);
    SDS_TRY(planner->scratch.status);

    for (int32_t front = tree->count - 1; front >= 0; front--)
        parity[front] = tree->parent[front] != NO_FRONT && !parity[tree->parent[front]];
    for (int32_t chain = 0; chain < plan->chain_count; chain++)
        stack_chain(planner, parity, chain);
    for (int32_t front = 0; front < tree->count; front++) {
        PlannedFront *planned = &plan->fronts[front];
        if (planned->on_stack && parity[front])
            planned->update = plan->stack_size - planned->update - update_size(planner, front);
    }
    for (uint8_t which = 0; which < 2; which++)
        plan->arena_size = fill_arena_half(planner, parity, which, plan->arena_size, region);
    for (int32_t front = 0; front < tree->count; front++)
        assert(plan->fronts[front].update >= 0 &&
               plan->fronts[front].update + update_size(planner, front) <=
                   (plan->fronts[front].on_stack ? plan->stack_size : plan->arena_size));
    return SDS_OK;
}
