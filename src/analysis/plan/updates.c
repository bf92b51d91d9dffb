/* Places the updates so that memory is reused only along a dependency.
 *
 * An update is live from the start of its front to the end of its parent. So it may share memory
 * with any update two or more levels below it. Fronts at even and at odd depth therefore use
 * separate memory: the two ends of a stack, and the two halves of the arena. */
#include <assert.h>

#include "analysis/plan/planner.h"
#include "runtime/integers.h"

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

/* One half of the arena. A subtree's region holds its children's regions next to each other, and
 * its root's update over them. A lane's holds its hosts' updates, which are over each other, and
 * then two regions that its batches take in turn. */
typedef struct {
    const Planner *planner;
    const uint8_t *parity;
    uint8_t which;
    int64_t *region; /* a size; in a lane, that of the batch. Then the start of the next child's. */
} Half;

static bool holds_update(const Half *half, int32_t front)
{
    return half->parity[front] == half->which && !half->planner->plan->fronts[front].on_stack;
}

static int64_t room_for_update(const Half *half, int32_t front)
{
    return holds_update(half, front) ? update_size(half->planner, front) : 0;
}

typedef struct {
    int64_t hosts, batches[2];
} LaneSizes;

static LaneSizes measure_lane(const Half *half, int32_t last)
{
    LaneSizes sizes = {0};
    for (int32_t host = last, turn = 0; host != NO_FRONT; turn = !turn) {
        sizes.hosts = greater(sizes.hosts, room_for_update(half, host));
        sizes.batches[turn] = greater(sizes.batches[turn], half->region[host]);
        host = half->planner->earlier_host[host];
    }
    return sizes;
}

/* A lane counts at its last host. */
static int64_t size_of_subtree(const Half *half, int32_t front)
{
    if (half->planner->role[front] != LAST_HOST)
        return half->planner->role[front] == NO_HOST ? half->region[front] : 0;
    const LaneSizes lane = measure_lane(half, front);
    return lane.hosts + lane.batches[0] + lane.batches[1];
}

static void place_subtree(const Half *half, int32_t front, int64_t start)
{
    const bool is_lane = half->planner->role[front] == LAST_HOST;
    const LaneSizes lane = is_lane ? measure_lane(half, front) : (LaneSizes){0};
    for (int32_t turn = 0; front != NO_FRONT; turn = !turn) {
        if (holds_update(half, front))
            half->planner->plan->fronts[front].update = start;
        half->region[front] = start + lane.hosts + (turn ? lane.batches[0] : 0);
        front = is_lane ? half->planner->earlier_host[front] : NO_FRONT;
    }
}

/* Returns the half's end. */
static int64_t fill_arena_half(const Half *half, int64_t begin)
{
    const Planner *planner = half->planner;
    const FrontTree *tree = planner->tree;
    for (int32_t front = 0; front < tree->count; front++) {
        int64_t size = 0;
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
            size += size_of_subtree(half, tree->children[c]);
        half->region[front] =
            planner->role[front] == NO_HOST ? greater(size, room_for_update(half, front)) : size;
    }
    int64_t end = begin;
    for (int32_t front = tree->count - 1; front >= 0; front--) {
        const int32_t parent = tree->parent[front];
        if (planner->role[front] == EARLIER_HOST)
            continue;
        int64_t *next = parent == NO_FRONT ? &end : &half->region[parent];
        const int64_t start = *next;
        *next += size_of_subtree(half, front);
        place_subtree(half, front, start);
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
        plan->arena_size =
            fill_arena_half(&(Half){planner, parity, which, region}, plan->arena_size);
    for (int32_t front = 0; front < tree->count; front++)
        assert(plan->fronts[front].update >= 0 &&
               plan->fronts[front].update + update_size(planner, front) <=
                   (plan->fronts[front].on_stack ? plan->stack_size : plan->arena_size));
    return SDS_OK;
}
