/* Groups whole fronts into chains. */
#include <math.h>
#include <string.h>

#include "analysis/cost.h"
#include "analysis/plan/planner.h"

/* Unlike fmax, it needs no call. */
static double later(double one, double other)
{
    return one > other ? one : other;
}

static bool is_whole(const Planner *planner, int32_t front)
{
    return planner->chain_end[front] != NO_FRONT;
}

/* Each whole front starts as a chain of its own. */
static void price_fronts(Planner *planner)
{
    const FrontTree *tree = planner->tree;
    const PlanRules *rules = planner->rules;
    double work = 0, whole_work = 0;
    for (int32_t front = 0; front < tree->count; front++) {
        const int32_t pivots = front_pivots(tree, front), rows = front_rows(tree, front);
        const int32_t children = tree->child_start[front + 1] - tree->child_start[front];
        const bool split = is_top(planner, front) || is_schur_front(tree, front) ||
                           !rules->is_whole(rules, pivots, rows);
        planner->chain_end[front] = split ? NO_FRONT : front;
        planner->cost[front] = rules->cost(rules, pivots, rows, children);
        work += planner->cost[front];
        if (is_whole(planner, front))
            whole_work += planner->cost[front];
    }
    planner->plan->work = rules->work > 0 ? rules->work : work;
    planner->chain_budget =
        rules->workers > 1 ? whole_work / rules->workers / rules->parallelism : INFINITY;
}

static bool never_waits(const Planner *planner, int32_t front)
{
    return is_whole(planner, front) && !planner->waits[front];
}

/* Whether the front's whole subtree can be one chain that never waits. */
static bool subtree_fits(const Planner *planner, int32_t front)
{
    const FrontTree *tree = planner->tree;
    double cost = planner->cost[front];
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        if (!never_waits(planner, child))
            return false;
        cost += planner->cost[child];
    }
    return cost <= planner->chain_budget;
}

/* Whether all children but the latest are too small to be worth another worker's synchronization.
 */
static bool others_are_slight(const Planner *planner, int32_t front, int32_t latest)
{
    const FrontTree *tree = planner->tree;
    double cost = 0;
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        if (child != latest)
            cost += never_waits(planner, child) ? planner->cost[child] : INFINITY;
    }
    return cost <= planner->rules->slight_cost;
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
    return others_are_slight(planner, front, latest) || planner->cost[latest] <= longest ? latest
                                                                                         : NO_FRONT;
}

/* Whether a host's batch can be one chain with it, which then waits only for earlier hosts. */
static bool batch_fits(const Planner *planner, int32_t front)
{
    const FrontTree *tree = planner->tree;
    bool fits = tree->is_host[front] && planner->rules->chains_take_batches;
    for (int32_t c = tree->child_start[front]; fits && c < tree->child_start[front + 1]; c++)
        fits = tree->is_host[tree->children[c]] || never_waits(planner, tree->children[c]);
    return fits;
}

/* Which children's chains a front takes over. */
typedef struct {
    bool all, batch;
    int32_t continued;
} Takeover;

/* `excess` has what each earlier subtree takes of the arena at most, less half its entries in L. */
static bool needs_lane(const Planner *planner, const double *excess, int32_t front)
{
    const FrontTree *tree = planner->tree;
    if (!(tree->is_host[front] || planner->is_frugal) || is_top(planner, front))
        return false;
    double sum = 0;
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
        sum += excess[tree->children[c]] + (double)update_size(planner, tree->children[c]);
    return sum > 0;
}

static int32_t find_earlier_host(const Planner *planner, int32_t front)
{
    const FrontTree *tree = planner->tree;
    if (tree->child_start[front] == tree->child_start[front + 1])
        return NO_FRONT;
    const int32_t first = tree->children[tree->child_start[front]];
    return planner->role[first] != NO_HOST ? first : planner->earlier_host[first];
}

/* `excess` is NULL without gates. A lane's host takes no chain, so that none leaves a batch. Its
 * parent may be a gate, and must then count all of its children. So that takes no chain either,
 * unless it ends the lane by taking its own batch: such batches all run side by side. */
static Takeover choose_children(Planner *planner, const double *finish, const double *excess,
                                int32_t front)
{
    const int32_t earlier = find_earlier_host(planner, front);
    const bool whole = is_whole(planner, front);
    const bool is_above_host = earlier != NO_FRONT && planner->tree->parent[earlier] == front;
    Takeover takes = {whole && subtree_fits(planner, front),
                      whole && !(is_above_host && planner->is_frugal) && batch_fits(planner, front),
                      NO_FRONT};
    planner->role[front] = NO_HOST;
    planner->earlier_host[front] = is_above_host && takes.batch ? NO_FRONT : earlier;
    if (takes.all || takes.batch)
        return takes;
    if (excess && needs_lane(planner, excess, front)) {
        planner->role[front] = LAST_HOST;
        if (earlier != NO_FRONT)
            planner->role[earlier] = EARLIER_HOST;
    } else if (whole && !is_above_host) {
        takes.continued = child_to_continue(planner, finish, front);
    }
    takes.all = takes.continued != NO_FRONT && others_are_slight(planner, front, takes.continued);
    return takes;
}

/* For now, the chain_end of the children that it takes is the front. Returns the time at which it
 * would finish, given workers enough. */
static double join_children(Planner *planner, const double *finish, double *excess, int32_t front)
{
    const FrontTree *tree = planner->tree;
    const Takeover takes = choose_children(planner, finish, excess, front);
    const double own_cost = planner->cost[front];
    double chain_ready = 0, others_ready = 0;
    planner->waits[front] = false;
    if (excess)
        excess[front] =
            -0.5 * (double)front_entries(front_pivots(tree, front), front_border(tree, front));
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        const bool taken =
            takes.all || child == takes.continued || (takes.batch && !tree->is_host[child]);
        if (taken) {
            planner->chain_end[child] = front;
            planner->cost[front] += planner->cost[child];
            planner->waits[front] |= planner->waits[child];
            chain_ready += finish[child];
        } else {
            planner->waits[front] = true;
            others_ready = later(others_ready, finish[child] + planner->rules->sync_cost);
        }
        if (excess)
            excess[front] += excess[child] + (taken ? 0 : (double)update_size(planner, child));
    }
    return later(chain_ready, others_ready) + own_cost;
}

/* The first two batches of a lane have their regions to themselves. A later one's is free once the
 * host before the last has arrived at its parent. A leaf that passes the nearest gate is past all
 * others, since the leaves that opened it were. */
static int32_t gate_below(const Planner *planner, int32_t front)
{
    if (front == NO_FRONT)
        return NO_FRONT;
    const int32_t last = planner->role[front] == NO_HOST ? NO_FRONT : planner->earlier_host[front];
    if (last == NO_FRONT || planner->earlier_host[last] == NO_FRONT)
        return planner->gate[front];
    return planner->tree->parent[planner->earlier_host[last]];
}

/* The hosts of a lane all have the gate of the last. */
static void set_gate(const Planner *planner, int32_t front)
{
    if (planner->role[front] != EARLIER_HOST)
        planner->gate[front] = gate_below(planner, planner->tree->parent[front]);
    if (planner->role[front] != NO_HOST && planner->earlier_host[front] != NO_FRONT)
        planner->gate[planner->earlier_host[front]] = planner->gate[front];
}

SDSStatus sds_plan_chains(Planner *planner)
{
    const int32_t count = planner->tree->count;
    planner->chain_end = POOL_ARRAY(&planner->scratch, int32_t, count);
    planner->cost = POOL_ARRAY(&planner->scratch, double, count);
    planner->waits = POOL_ARRAY(&planner->scratch, bool, count);
    planner->role = POOL_ARRAY(&planner->scratch, uint8_t, count);
    planner->earlier_host = POOL_ARRAY(&planner->scratch, int32_t, count);
    double *finish = POOL_ARRAY(&planner->scratch, double, count), *excess = NULL;
    if (planner->rules->has_gates && memchr(planner->tree->is_host, true, count)) {
        planner->gate = POOL_ARRAY(&planner->scratch, int32_t, count);
        excess = POOL_ARRAY(&planner->scratch, double, count);
    }
    SDS_TRY(planner->scratch.status);

    price_fronts(planner);
    for (int32_t front = 0; front < count; front++) {
        finish[front] = join_children(planner, finish, excess, front);
        planner->plan->span = later(planner->plan->span, finish[front]);
    }
    for (int32_t front = count - 1; front >= 0; front--) {
        if (is_whole(planner, front))
            planner->chain_end[front] = planner->chain_end[planner->chain_end[front]];
        if (planner->gate)
            set_gate(planner, front);
    }
    sds_pool_release(&planner->scratch, excess);
    sds_pool_release(&planner->scratch, finish);
    return SDS_OK;
}
