#include "analysis/arrays.h"
#include "fused/cuda/plan.h"
#include "inverse/cuda/kernel.h"
#include "inverse/inverse.h"

typedef struct {
    Pass pass;
    InverseTables tables;
    int32_t resident; /* blocks */
} CudaInversion;

static bool is_whole(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    (void)pivots;
    return rows <= rules->block_rows;
}

/* A step takes a few trips to memory for each block of columns. */
static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    (void)children;
    return 3000.0 * blocks_of(rows, rules->block_rows) * (1 + blocks_of(pivots, rules->block_rows));
}

static InverseStep describe_step(const Pass *pass, int32_t front, int32_t block)
{
    const PlannedFront *planned = pass->plan.fronts, *own = &planned[front];
    const int32_t parent = pass->tree->parent[front];
    const bool waits =
        parent != NO_FRONT && (own->chain == NO_CHAIN || own->chain != planned[parent].chain);
    return (InverseStep){front, block, waits ? planned[parent].arrivals : NO_COUNTER, own->progress,
                         block == 0 ? own->arrivals : NO_COUNTER};
}

/* Lists the plan in reverse, and returns the number of steps. */
static int32_t list_steps(const Pass *pass, int32_t *task_start, InverseStep *steps)
{
    const Plan *plan = &pass->plan;
    int32_t count = 0;
    for (const Task *task = plan->tasks + plan->task_count; task-- > plan->tasks;) {
        *task_start++ = count;
        if (task->front != NO_FRONT)
            steps[count++] = describe_step(pass, task->front, task->row);
        else
            for (int32_t i = plan->chain_start[task->end_chain];
                 i-- > plan->chain_start[task->first_chain];)
                steps[count++] = describe_step(pass, plan->chain_fronts[i], 0);
    }
    return *task_start = count;
}

static void list_entries(const Pass *pass, InverseEntry *entries)
{
    const FrontTree *tree = pass->tree;
    const int32_t *source = pass->pattern->source_of_value;
    for (int32_t front = 0; front < tree->count; front++)
        for (int32_t k = tree->first_pivot[front]; k < tree->first_pivot[front + 1]; k++)
            for (int32_t e = tree->entry_start[k]; e < tree->entry_start[k + 1]; e++)
                entries[tree->entry_source[e]] =
                    (InverseEntry){row_at(tree, front, tree->entry_row[e]), k};
    for (int32_t k = 0; source && k < pass->pattern->value_count; k++)
        entries[k] = source[k] == NO_SOURCE ? (InverseEntry){.row = -1} : entries[source[k]];
}

static SDSStatus upload_tables(CudaInversion *self, Pool *scratch)
{
    Pass *pass = &self->pass;
    const FrontTree *tree = pass->tree;
    const CudaFactorization *factorization = (const CudaFactorization *)pass->factorization;
    const int32_t task_count = pass->plan.task_count, value_count = pass->pattern->value_count;
    int32_t *task_start = POOL_ARRAY(scratch, int32_t, task_count + 1);
    InverseStep *steps = POOL_ARRAY(scratch, InverseStep, (int64_t)task_count + tree->count);
    InverseFront *fronts = POOL_ZEROS(scratch, InverseFront, tree->count);
    int32_t *front_of = POOL_ARRAY(scratch, int32_t, tree->n);
    InverseEntry *entries = POOL_ARRAY(scratch, InverseEntry, value_count);
    SDS_TRY(scratch->status);
    const int32_t step_count = list_steps(pass, task_start, steps);
    list_entries(pass, entries);
    for (int32_t f = 0; f < tree->count; f++) {
        fronts[f] =
            (InverseFront){factorization->factor_start[f], tree->border_start[f],
                           tree->first_pivot[f], front_pivots(tree, f), front_rows(tree, f)};
        fill_indices(front_of + tree->first_pivot[f], front_pivots(tree, f), f);
    }
    const TableInputs inputs = table_inputs(pass, factorization->factor_start, scratch);
    self->tables =
        (InverseTables){.task_count = task_count,
                        .n = tree->n,
                        .value_count = value_count,
                        .task_start = UPLOAD(&inputs, task_start, task_count + 1),
                        .steps = UPLOAD(&inputs, steps, step_count),
                        .fronts = UPLOAD(&inputs, fronts, tree->count),
                        .front_of = UPLOAD(&inputs, front_of, tree->n),
                        .entries = UPLOAD(&inputs, entries, value_count),
                        .border = UPLOAD(&inputs, tree->border, tree->border_start[tree->count]),
                        .order = factorization->tables.order};
    return pass->tables.status;
}

static SDSStatus set_rules(Pass *pass)
{
    CudaInversion *self = (CudaInversion *)pass;
    int32_t occupancy = 0;
    SDS_TRY(sds_cuda_inverse_occupancy(pass->on->value_type, &occupancy));
    self->resident = resident_grid(pass->on, occupancy);
    pass->rules = (PlanRules){.block_rows = PANEL,
                              .parallelism = pass->on->tuning->subtree_parallelism,
                              .is_whole = is_whole,
                              .cost = front_cost,
                              .update_size = no_update};
    sds_cuda_complete_rules(pass, self->resident, WARP); /* A whole block is one worker. */
    return SDS_OK;
}

static SDSStatus complete(Pass *pass)
{
    Pool scratch = {0};
    const SDSStatus status = upload_tables((CudaInversion *)pass, &scratch);
    sds_pool_free(&scratch);
    return status;
}

static SDSStatus open_state(const Pass *pass, Pool *host, Pool *pool, void *state)
{
    (void)host;
    const int64_t size = pass->factorization->factor_values;
    *(InverseArguments *)state = (InverseArguments){
        .tables = ((const CudaInversion *)pass)->tables,
        .schedule = sds_schedule_create(pass->on, pool, pass->plan.counter_count),
        .inverse = new_for_members(pass->on, pool, size),
        .factor_size = size};
    return pool->status;
}

const PassMethods sds_cuda_inversion = {.pass_bytes = sizeof(CudaInversion),
                                        .state_bytes = sizeof(InverseArguments),
                                        .set_rules = set_rules,
                                        .complete = complete,
                                        .open = open_state};

SDSStatus sds_cuda_invert(const Factor *factor, const InverseJob *job)
{
    const FusedFactor *fused = (const FusedFactor *)factor;
    const CudaInversion *self = (const CudaInversion *)fused->work->passes[PASS_INVERSION];
    InverseArguments arguments = *(const InverseArguments *)fused->work->states[PASS_INVERSION];
    arguments.job = *job;
    arguments.factor = fused->lower;
    arguments.scale = factor->is_scaled ? factor->scale : NULL;
    arguments.record = factor->record;
    const int32_t most = needed_grid(self->resident, self->tables.task_count);
    return sds_cuda_inverse_launch(
        factor->on, blocks_for_each(job->members.count, self->resident, most), &arguments);
}
