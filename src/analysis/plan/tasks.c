/* Puts the chains and the pieces of split fronts in ticket order.
 *
 * A job's urgency is the predicted time from its start to the end of the pass. It never rises
 * along a dependency, and ties go by front, column and row, so the order is topological. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/plan/planner.h"

/* A tile or block of a split front, or the chain that ends at `front`. */
typedef struct {
    double urgency;
    int32_t front, column, row;
} Job;

/* The chains that share the next ticket. They are those from first_chain on. */
typedef struct {
    int32_t first_chain;
    double cost;
    bool waits;
} Bundle;

static int compare_jobs(const void *left, const void *right)
{
    const Job *a = left, *b = right;
    if (a->urgency != b->urgency)
        return a->urgency > b->urgency ? -1 : 1;
    if (a->front != b->front)
        return a->front < b->front ? -1 : 1;
    return a->column != b->column ? a->column - b->column : a->row - b->row;
}

static int64_t count_jobs(const Planner *planner)
{
    int64_t count = 0;
    for (int32_t front = 0; front < planner->tree->count; front++) {
        if (planner->chain_end[front] != NO_FRONT) {
            count += planner->chain_end[front] == front;
            continue;
        }
        const int32_t rows = front_rows(planner->tree, front), edge = planner->rules->block_rows;
        count += planner->rules->tiles ? tiles_of(rows, edge) : blocks_of(rows, edge);
    }
    return count;
}

/* The front's cost is spread over its steps: one for each block of pivots, one for the border. */
static Job *list_pieces(const Planner *planner, int32_t front, double urgency, Job *job)
{
    const PlanRules *rules = planner->rules;
    const int32_t blocks = blocks_of(front_rows(planner->tree, front), rules->block_rows);
    const int32_t steps = blocks_of(front_pivots(planner->tree, front), rules->block_rows);
    const double step_cost = planner->cost[front] / (steps + 1);
    for (int32_t column = 0; column < (rules->tiles ? blocks : 1); column++)
        for (int32_t row = column; row < blocks; row++) {
            const int32_t index = rules->tiles ? column : row;
            const double step = index >= steps ? steps : index + (row > index ? 0.5 : 0);
            *job++ = (Job){urgency - step * step_cost, front, column, row};
        }
    return job;
}

/* A bundle lasts as long as its longest chain. A chain that waits for nothing can always start
 * sooner, so those of about the same urgency are put together in order of cost. */
static double chain_urgency(const Planner *planner, int32_t end, double urgency)
{
    const double step = planner->chain_budget;
    if (planner->waits[end] || planner->rules->bundle_workers == 1 ||
        !(step > 0 && step < INFINITY))
        return urgency;
    return ceil(urgency / step) * step + planner->cost[end] / 1024;
}

/* A gate's children are more urgent than all that waits at it. `gated` starts as zeros. */
static void list_jobs(const Planner *planner, double *urgency, double *gated, Job *job)
{
    const FrontTree *tree = planner->tree;
    for (int32_t front = tree->count - 1; front >= 0; front--) {
        const int32_t end = planner->chain_end[front], parent = tree->parent[front];
        if (end != NO_FRONT && end != front) {
            urgency[front] = urgency[end];
            continue;
        }
        urgency[front] = planner->cost[front];
        if (parent != NO_FRONT)
            urgency[front] +=
                planner->rules->sync_cost +
                (planner->gate ? fmax(urgency[parent], gated[parent]) : urgency[parent]);
        const Job *first = job;
        if (end == front)
            *job++ = (Job){chain_urgency(planner, front, urgency[front]), front, 0, 0};
        else
            job = list_pieces(planner, front, is_top(planner, front) ? -INFINITY : urgency[front],
                              job);
        const int32_t gate = gate_of(planner, front);
        if (gate != NO_FRONT)
            gated[gate] = fmax(gated[gate], first->urgency);
    }
}

static void close_bundle(Plan *plan, Bundle *bundle)
{
    if (plan->chain_count > bundle->first_chain)
        plan->tasks[plan->task_count++] = (Task){
            .front = NO_FRONT, .first_chain = bundle->first_chain, .end_chain = plan->chain_count};
    *bundle = (Bundle){.first_chain = plan->chain_count};
}

/* A bundle has a chain for each of its workers. Short chains that wait for nothing go on filling
 * it until it is worth its ticket. */
static void add_chain(const Planner *planner, Bundle *bundle, int32_t end)
{
    Plan *plan = planner->plan;
    const int32_t workers = planner->rules->bundle_workers;
    plan->fronts[end].chain = plan->chain_count++;
    bundle->cost += planner->cost[end];
    bundle->waits |= planner->waits[end];
    if (plan->chain_count - bundle->first_chain >= workers &&
        (bundle->waits || 2 * bundle->cost >= workers * planner->chain_budget))
        close_bundle(plan, bundle);
}

/* A bundle takes its ticket when it is full, or just before the first task that needs it.
 * last_chain[f] is the latest chain so far that ends at a child of f. */
static void issue_tickets(const Planner *planner, const Job *jobs, int64_t count,
                          int32_t *last_chain)
{
    Plan *plan = planner->plan;
    Bundle bundle = {0};
    int32_t top_tasks = 0;
    for (int32_t front = 0; front < planner->tree->count; front++)
        last_chain[front] = plan->fronts[front].chain = NO_CHAIN;
    for (const Job *job = jobs; job < jobs + count; job++) {
        if (planner->chain_end[job->front] == NO_FRONT) {
            const int32_t gate = gate_of(planner, job->front);
            if (last_chain[job->front] >= bundle.first_chain || is_top(planner, job->front) ||
                (gate != NO_FRONT && last_chain[gate] >= bundle.first_chain))
                close_bundle(plan, &bundle);
            top_tasks += is_top(planner, job->front);
            plan->tasks[plan->task_count++] =
                (Task){.front = job->front, .row = job->row, .column = job->column};
            continue;
        }
        if (planner->tree->parent[job->front] != NO_FRONT)
            last_chain[planner->tree->parent[job->front]] = plan->chain_count;
        add_chain(planner, &bundle, job->front);
    }
    close_bundle(plan, &bundle);
    plan->first_top_task = plan->task_count - top_tasks;
}

/* A counting sort of the whole fronts by chain, which keeps each chain in postorder. */
static SDSStatus list_chains(const Planner *planner)
{
    Plan *plan = planner->plan;
    const int32_t count = planner->tree->count;
    plan->chain_start = POOL_ZEROS(&plan->pool, int32_t, plan->chain_count + 1);
    plan->chain_fronts = POOL_ARRAY(&plan->pool, int32_t, count);
    SDS_TRY(plan->pool.status);
    for (int32_t front = 0; front < count; front++)
        if (planner->chain_end[front] != NO_FRONT) {
            plan->fronts[front].chain = plan->fronts[planner->chain_end[front]].chain;
            plan->chain_start[plan->fronts[front].chain]++;
        }
    for (int32_t chain = 1; chain <= plan->chain_count; chain++)
        plan->chain_start[chain] += plan->chain_start[chain - 1];
    for (int32_t front = count - 1; front >= 0; front--)
        if (plan->fronts[front].chain != NO_CHAIN)
            plan->chain_fronts[--plan->chain_start[plan->fronts[front].chain]] = front;
    return SDS_OK;
}

SDSStatus sds_plan_tasks(Planner *planner)
{
    /* Tickets are 32-bit, and a pass may draw several for each task. */
    const int64_t count = count_jobs(planner), most = INT32_MAX / 16;
    if (count > most)
        return sds_fail(SDS_ERROR_TOO_LARGE,
                        "the factor is too large: it needs %" PRId64 " tasks, and %" PRId64
                        " is the most",
                        count, most);
    Job *jobs = POOL_ARRAY(&planner->scratch, Job, count);
    double *urgency = POOL_ARRAY(&planner->scratch, double, planner->tree->count);
    double *gated = POOL_ZEROS(&planner->scratch, double, planner->gate ? planner->tree->count : 0);
    int32_t *last_chain = POOL_ARRAY(&planner->scratch, int32_t, planner->tree->count);
    SDS_TRY(planner->scratch.status);
    planner->plan->tasks = POOL_ARRAY(&planner->plan->pool, Task, count);
    SDS_TRY(planner->plan->pool.status);

    list_jobs(planner, urgency, gated, jobs);
    qsort(jobs, (size_t)count, sizeof *jobs, compare_jobs);
    issue_tickets(planner, jobs, count, last_chain);
    sds_pool_release(&planner->scratch, jobs);
    sds_pool_release(&planner->scratch, urgency);
    sds_pool_release(&planner->scratch, last_chain);
    return list_chains(planner);
}
