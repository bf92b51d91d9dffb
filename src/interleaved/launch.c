#include "interleaved/launch.h"

#include "interleaved/kernel.h"
#include "runtime/cpu/counter.h"
#include "runtime/cpu/variants.h"

CPU_VARIANTS(GroupKernel, factorizations, sds_interleaved_factorization);
CPU_VARIANTS(GroupKernel, sweeps, sds_interleaved_sweeps);

/* A group takes about as long as this many matrices would, one at a time. */
enum { GROUP_COST = 3 };

bool sds_interleaving_pays(const Executor *on, const FrontTree *tree)
{
    bool pays = on->members > 1 && 2 * on->members >= lanes_of(on) &&
                tree->lu_nnz <= on->tuning->cpu_batch_entries;
    for (int32_t front = 0; pays && front < tree->count; front++)
        pays = front_rows(tree, front) <= on->tuning->cpu_batch_front_rows;
    return pays;
}

static bool is_whole(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    (void)rules, (void)pivots, (void)rows;
    return true;
}

static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    (void)rules, (void)children;
    return sds_cpu_factor_work(pivots, rows);
}

static int64_t update_size(const PlanRules *rules, int32_t border)
{
    return triangle_size(border) * ((const Pass *)rules->context)->lanes;
}

/* The plan is for one worker, and only places the updates. */
static SDSStatus set_rules(Pass *pass)
{
    sds_cpu_choose_kernels(pass);
    pass->rules = (PlanRules){.block_rows = pass->on->tuning->cpu_tile,
                              .workers = 1,
                              .bundle_workers = 1,
                              .stack_limit = INT64_MAX,
                              .context = pass,
                              .is_whole = is_whole,
                              .cost = front_cost,
                              .update_size = update_size};
    return SDS_OK;
}

/* A worker's scratch has the values and D or else the unknowns; then its stack, its arena and room
 * for a front's pivot columns. */
static SDSStatus complete(Pass *pass)
{
    CpuPass *cpu = (CpuPass *)pass;
    const Executor *on = pass->on;
    const FrontTree *tree = pass->tree;
    int32_t *place = ((InterleavedPass *)pass)->entry_place =
        POOL_ARRAY(&pass->host, int32_t, tree->entry_start[tree->n]);
    SDS_TRY(pass->host.status);
    int64_t largest = 0;
    for (Front *front = cpu->tables.fronts; front < cpu->tables.fronts + tree->count; front++) {
        for (int32_t k = 0, e = front->first_entry; k < front->pivots; k++)
            for (; e < tree->entry_start[front->first_pivot + k + 1]; e++)
                place[e] = (int32_t)interleaved_row(front->pivots, tree->entry_row[e]) + k;
        front->factor = pass->factor_values;
        pass->factor_values += interleaved_row(front->pivots, front->rows);
        largest = greater(largest, pass->factor_values - front->factor);
    }
    cpu->tables.factor_size = pass->factor_values;
    pass->interleaved = pass->lanes;
    const int32_t groups = blocks_of(on->members, pass->lanes);
    pass->workers =
        (int32_t)lesser(groups, sds_cpu_workers_for(on, GROUP_COST * pass->plan.work * groups));
    cpu->worker_values = ((int64_t)pass->pattern->value_count + tree->n + largest) * pass->lanes +
                         pass->plan.stack_size + pass->plan.arena_size;
    pass->scratch_values = cpu->worker_values * pass->workers;
    return SDS_OK;
}

static SDSStatus start_threads(const Pass *pass, Pool *host, Pool *pool, void *state)
{
    (void)host, (void)pool, (void)state;
    sds_team_start(pass->on->team, pass->workers);
    return SDS_OK;
}

const PassMethods sds_interleaved_pass = {.pass_bytes = sizeof(InterleavedPass),
                                          .state_bytes = 1,
                                          .set_rules = set_rules,
                                          .complete = complete,
                                          .tabulate = sds_cpu_tabulate,
                                          .open = start_threads,
                                          .read_column = sds_cpu_read_column};

typedef struct {
    const FusedFactor *first;
    Members members;
    GroupKernel *kernel;
    const void *job;
    Counter tickets;
} Run;

enum { NO_MEMBER = -1 };

static void take_groups(void *context, int32_t worker)
{
    Run *run = context;
    const Workspace *work = run->first->work;
    const Pass *pass = work->passes[PASS_FACTORIZATION];
    const int32_t lanes = pass->lanes, skipped = run->first->member % lanes;
    Group group = {.cpu = (const CpuPass *)pass};
    group.scratch = column_of(pass->on, work->scratch, group.cpu->worker_values, worker);
    for (int64_t first = 0;
         (first = (int64_t)draw_ticket(&run->tickets) * lanes - skipped) < run->members.count;) {
        int64_t busy = NO_MEMBER;
        for (int32_t lane = 0; lane < lanes; lane++) {
            const int64_t member = first + lane;
            const bool takes_part =
                member >= 0 && member < run->members.count && is_selected(run->members, member);
            group.factors[lane] = takes_part ? run->first + member : NULL;
            group.members[lane] = takes_part ? member : NO_MEMBER;
            busy = greater(busy, group.members[lane]);
        }
        for (int32_t lane = 0; lane < lanes; lane++)
            if (group.members[lane] == NO_MEMBER)
                group.members[lane] = busy;
        group.lower = run->first[first].lower;
        if (busy != NO_MEMBER)
            run->kernel(&group, run->job);
    }
}

static SDSStatus run_groups(const Factor *factor, Members members, GroupKernel *kernel,
                            const void *job)
{
    Run run = {(const FusedFactor *)factor, members, kernel, .job = job};
    const int32_t workers = run.first->work->passes[PASS_FACTORIZATION]->workers;
    sds_team_run(factor->on->team, (int32_t)lesser(workers, members.count), take_groups, &run);
    return SDS_OK;
}

SDSStatus sds_interleaved_factorize(Factor *factor, const FactorJob *job)
{
    return run_groups(factor, job->members, VARIANT_FOR(factorizations, factor->on), job);
}

SDSStatus sds_interleaved_solve(const Factor *factor, const SolveJob *job)
{
    return run_groups(factor, job->members, VARIANT_FOR(sweeps, factor->on), job);
}
