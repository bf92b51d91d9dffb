/* The costs only rank the work; they are rounded from simulated H200 profiles. */
#include "solve/cuda/plan.h"

/* A small system pays for each launch, and has memory to spare. */
enum { NEGLIGIBLE_VALUES = 1 << 19 };

static bool fits_warp(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    const SDSTuning *tuning = rules->context;
    /* Even with one pivot, each strip costs a trip to memory. */
    const int64_t least_width = 8, entries = greater(pivots, least_width) * rows;
    return pivots <= PANEL && entries <= tuning->solve_whole_front_entries;
}

static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    if (fits_warp(rules, pivots, rows))
        return 400 + blocks_of(rows, WARP) * (300 + 12.0 * pivots) + 50.0 * children;
    return 1500 + 20.0 * pivots + 1000.0 * blocks_of(pivots, rules->block_rows);
}

static int64_t vector_size(const PlanRules *rules, int32_t border)
{
    (void)rules;
    return border;
}

static void size_launches(CudaSweeps *self)
{
    Pass *pass = &self->pass;
    const Plan *plan = &pass->plan;
    pass->columns =
        TASK_COLUMNS * plan_copies(columns_at_once(pass, SOLVE_CHUNK, NEGLIGIBLE_VALUES));
    for (int32_t several = 0; several < 2; several++) {
        const int64_t copies = several ? pass->columns / TASK_COLUMNS : 1;
        self->blocks[several] = needed_grid(self->blocks[several], 2 * copies * plan->task_count);
        const int64_t warps = (int64_t)self->blocks[several] * pass->rules.bundle_workers;
        const int64_t rows = warps * plan->stack_size + copies * (pass->on->n + plan->arena_size);
        pass->scratch_values = greater(pass->scratch_values, rows * (several ? TASK_COLUMNS : 1));
    }
    pass->workers = self->blocks[0] * pass->rules.bundle_workers;
}

SDSStatus sds_cuda_plan_sweeps(Pass *pass)
{
    CudaSweeps *self = (CudaSweeps *)pass;
    const CudaFactorization *factorization = (const CudaFactorization *)pass->factorization;
    const Executor *on = pass->on;
    const int32_t threads = on->tuning->solve_workgroup;
    for (int32_t several = 0, occupancy = 0; several < 2; several++) {
        SDS_TRY(sds_cuda_solve_occupancy(on->value_type, 1 + several, threads, &occupancy));
        self->blocks[several] = resident_grid(on, occupancy);
    }
    pass->rules = (PlanRules){.block_rows = threads,
                              .parallelism = on->tuning->solve_subtree_parallelism,
                              .stack_limit = on->tuning->solve_warp_stack,
                              .is_whole = fits_warp,
                              .cost = front_cost,
                              .update_size = vector_size};
    SDS_TRY(sds_cuda_plan_pass(pass, self->blocks[0], threads));
    size_launches(self);

    Pool scratch = {0};
    const TableInputs inputs = table_inputs(pass, factorization->factor_start, &scratch);
    self->tables.order = factorization->tables.order;
    const SDSStatus status = sds_cuda_solve_tables(&inputs, &self->tables);
    sds_pool_free(&scratch);
    return status;
}
