/* Whether a front is whole never depends on the number of threads, and nothing else in a plan
 * touches the arithmetic. */
#include "fused/cpu/plan.h"

#include <math.h>

#include "analysis/cost.h"

/* Nanoseconds, fitted to one Zen 4 core with the AVX-512 kernels. */
static const double SYNCHRONIZATION = 300;
static const double FRONT = 60, PIVOT = 10, FLOP = 0.025, ENTRY = 0.5;

double sds_cpu_factor_work(int32_t pivots, int32_t rows)
{
    return FRONT + PIVOT * pivots + FLOP * front_flops(pivots, rows - pivots) +
           ENTRY * (double)front_entries(rows, 0);
}

static bool is_whole(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    (void)pivots;
    const Pass *pass = rules->context;
    return rows <= pass->on->tuning->whole_front_rows;
}

/* Each column of tiles puts about two tiles' worth of products on the critical path. */
static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    (void)children;
    const double work = sds_cpu_factor_work(pivots, rows), edge = rules->block_rows;
    if (is_whole(rules, pivots, rows))
        return work;
    return fmin(work, 4 * FLOP * edge * edge * pivots + 2 * ENTRY * edge * edge);
}

static int64_t update_size(const PlanRules *rules, int32_t border)
{
    const Pass *pass = rules->context;
    return update_capacity(border, pass->lanes) * pass->lanes;
}

/* Each worker should have at least half of cpu_parallel_min_us to do. */
int32_t sds_cpu_workers_for(const Executor *on, double work)
{
    const double share = 500.0 * on->tuning->cpu_parallel_min_us;
    const int32_t most = sds_team_size(on->team);
    return work >= most * share ? most : (int32_t)fmax(1, work / share);
}

void sds_cpu_choose_kernels(Pass *pass)
{
    static const char *const instruction_sets[] = {"portable", "avx2", "avx512"};
    pass->kernels = instruction_sets[pass->on->tuning->cpu_isa];
    pass->lanes = lanes_of(pass->on);
}

/* The planner's own sum would count only the critical path of a split front. */
void sds_cpu_complete_rules(Pass *pass, double (*work_of)(int32_t pivots, int32_t rows))
{
    const SDSTuning *tuning = pass->on->tuning;
    sds_cpu_choose_kernels(pass);
    double work = 0;
    for (int32_t front = 0; front < pass->tree->count; front++)
        work += work_of(front_pivots(pass->tree, front), front_rows(pass->tree, front));
    pass->rules.workers = pass->workers = sds_cpu_workers_for(pass->on, work);
    pass->rules.bundle_workers = 1;
    pass->rules.sync_cost = SYNCHRONIZATION;
    pass->rules.slight_cost = 16 * SYNCHRONIZATION;
    pass->rules.chains_take_batches = true;
    pass->rules.path_budget = tuning->path_budget;
    pass->rules.stack_limit = tuning->cpu_stack;
    pass->rules.context = pass;
    pass->rules.work = work;
}

/* How many values the arena's start may share with the end of L. A split last front writes its
 * panels only after its children have finished, and by then all updates below them are dead. */
static int64_t arena_overlap(const Pass *pass, const Tables *tables)
{
    const FrontTree *tree = pass->tree;
    const Plan *plan = &pass->plan;
    const int32_t root = tree->count - 1;
    if (root < 0 || plan->fronts[root].chain != NO_CHAIN)
        return 0;
    const int64_t panels = tables->factor_size - tables->fronts[root].factor;
    int64_t overlap = lesser(panels * pass->lanes, plan->arena_size);
    bool below_root = true;
    for (int32_t front = root - 1; front >= 0; front--) {
        if (tree->parent[front] == NO_FRONT)
            below_root = false;
        else if (!plan->fronts[front].on_stack && (!below_root || tree->parent[front] == root))
            overlap = lesser(overlap, plan->fronts[front].update);
    }
    return overlap;
}

SDSStatus sds_cpu_set_factor_rules(Pass *pass)
{
    pass->rules = (PlanRules){.tiles = true,
                              .has_gates = true,
                              .block_rows = pass->on->tuning->cpu_tile,
                              .parallelism = pass->on->tuning->subtree_parallelism,
                              .is_whole = is_whole,
                              .cost = front_cost,
                              .update_size = update_size};
    sds_cpu_complete_rules(pass, sds_cpu_factor_work);
    /* The more workers, the more time is lost when subtrees take turns. */
    pass->rules.ample_arena = pass->tree->lu_nnz * (2 + pass->workers) / 2;
    return SDS_OK;
}

SDSStatus sds_cpu_tabulate(Jobs *jobs, Job job)
{
    CpuPass *cpu = job.context;
    Pass *pass = &cpu->pass;
    return sds_cpu_tables(jobs, pass->tree, pass->lanes, pass->on->tuning, &pass->host,
                          &cpu->tables);
}

/* No more than have room for their stacks in the size of L. Large stacks beside a small L come from
 * dense rows, whose batches leave little to do in parallel. */
static int32_t workers_with_stacks(const Pass *pass)
{
    if (pass->on->tuning->cpu_parallel_min_us == 0 || pass->plan.stack_size == 0)
        return pass->workers;
    return (int32_t)lesser(pass->workers, greater(1, pass->tree->lu_nnz / pass->plan.stack_size));
}

SDSStatus sds_cpu_complete_factor_pass(Pass *pass)
{
    CpuPass *cpu = (CpuPass *)pass;
    const Tables *tables = &cpu->tables;
    const int64_t small_front =
        assembled_origin(slivers_in(tables->small_rows, pass->lanes), pass->lanes) * pass->lanes;
    pass->workers = workers_with_stacks(pass);
    cpu->worker_values = pass->plan.stack_size + room_to_clear(small_front);
    pass->scratch_values = cpu->worker_values * pass->workers;
    pass->factor_values = tables->factor_size * pass->lanes;
    if (pass->on->members > 1)
        pass->scratch_values += pass->plan.arena_size;
    else
        pass->factor_values += pass->plan.arena_size - arena_overlap(pass, tables);
    return SDS_OK;
}
