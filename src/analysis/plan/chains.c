/* Groups whole fronts into chains. */
#include <math.h>

#include "analysis/plan/planner.h"

static bool is_whole(const Planner *planner, int32_t front)
{
    return planner->chain_end[front] != NO_FRONT;
}

/* Each whole front starts as a chain of its own. */
static void price_fronts(Planner *planner)
{
    const FrontTree *tree = planner->tree;
    const PlanRules *rules = planner->rules;
    double whole_work = 0;
    for (int32_t front = 0; front < tree->count; front++) {
        const int32_t pivots = front_pivots(tree, front), rows = front_rows(tree, front);
        const int32_t children = tree->child_start[front + 1] - tree->child_start[front];
        const bool split = is_top(planner, front) || !rules->is_whole(rules, pivots, rows);
        planner->chain_end[front] = split ? NO_FRONT : front;
        planner->cost[front] = rules->cost(rules, pivots, rows, children);
        planner->plan->work += planner->cost[front];
        if (is_whole(planner, front))
            whole_work += planner->cost[front];
    }
    planner->chain_budget =
        rules->workers > 1 ? whole_work / rules->workers / rules->parallelism : INFINITY;
}

/* Whether the front's whole subtree can be one chain that never waits. */
static bool subtree_fits(const Planner *planner, int32_t front)
{
    const FrontTree *tree = planner->tree;
    double cost = planner->cost[front];
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        if (!is_whole(planner, child) || planner->waits[child])
            return false;
        cost += planner->cost[child];
    }
    return cost <= planner->chain_budget;
}

/* The child whose chain should go on with this front, so that the critical path has no wait
 * here; NO_FRONT if none should. */
static int32_t child_to_continue(const Planner *planner, const double *finish, int32_t front)
{
    const FrontTree *tree = planner->tree;
    const int32_t first = tree->child_start[front], end = tree->child_start[front + 1];
    int32_t latest = NO_FRONT;
    for (int32_t c = first; c < end; c++)
        if (latest == NO_FRONT || finish[tree->children[c]] > finish[latest])
            latest = tree->children[c];
    if (latest == NO_FRONT || !is_whole(planner, latest))
        return NO_FRONT;
    const double longest = planner->rules->path_budget * planner->rules->sync_cost;
    return end - first == 1 || planner->cost[latest] <= longest ? latest : NO_FRONT;
}

/* Decides which children's chains the front takes over; for now their chain_end is the front.
 * Returns the time at which it would finish, given workers enough. */
static double join_children(Planner *planner, const double *finish, int32_t front)
{
    const FrontTree *tree = planner->tree;
    const bool whole = is_whole(planner, front), takes_all = whole && subtree_fits(planner, front);
    const int32_t continued = whole ? child_to_continue(planner, finish, front) : NO_FRONT;
    const double own_cost = planner->cost[front];
    double chain_ready = 0, others_ready = 0;
    planner->waits[front] = false;
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        if (takes_all || child == continued) {
            planner->chain_end[child] = front;
            planner->cost[front] += planner->cost[child];
            planner->waits[front] |= planner->waits[child];
            chain_ready += finish[child];
        } else {
            planner->waits[front] = true;
            others_ready = fmax(others_ready, finish[child] + planner->rules->sync_cost);
        }
    }
    return fmax(chain_ready, others_ready) + own_cost;
}

SDSStatus sds_plan_chains(Planner *planner)
{
    const int32_t count = planner->tree->count;
    planner->chain_end = POOL_ARRAY(&planner->scratch, int32_t, count);
    planner->cost = POOL_ARRAY(&planner->scratch, double, count);
    planner->waits = POOL_ARRAY(&planner->scratch, bool, count);
    double *finish = POOL_ARRAY(&planner->scratch, double, count);
    SDS_TRY(planner->scratch.status);

    price_fronts(planner);
    for (int32_t front = 0; front < count; front++) {
        finish[front] = join_children(planner, finish, front);
        planner->plan->span = fmax(planner->plan->span, finish[front]);
    }
    for (int32_t front = count - 1; front >= 0; front--)
        if (is_whole(planner, front))
            planner->chain_end[front] = planner->chain_end[planner->chain_end[front]];
    sds_pool_release(&planner->scratch, finish);
    return SDS_OK;
}
