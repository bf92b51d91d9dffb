/* The costs only rank the work; they are rounded from simulated H200 profiles. */
#include "solve/cuda/plan.h"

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

SweepShare sds_cuda_sweep_share(const CudaSweeps *sweeps, int64_t members, bool several)
{
    const Pass *pass = &sweeps->pass;
    const Plan *plan = &pass->plan;
    const int64_t copies = several ? pass->columns / TASK_COLUMNS : 1;
    const int32_t resident = sweeps->resident[several];
    const int32_t blocks = blocks_for_each(
        members, resident, needed_grid(resident, 2 * copies * sweeps->tables.task_count));
    const int64_t warps = (int64_t)blocks * pass->rules.bundle_workers;
    const int64_t rows = warps * plan->stack_size + copies * (pass->on->n + plan->arena_size);
    return (SweepShare){blocks, rows * (several ? TASK_COLUMNS : 1)};
}

/* A system that does not fill the GPU pays for each launch in full. So it may have as much memory
 * as the caller's b and x, and a small one has some to spare in any case. */
static int64_t negligible_values(int64_t n)
{
    enum { TO_SPARE = 1 << 19, FILLING = 1 << 22 };
    return greater(TO_SPARE, lesser(n * 2 * SOLVE_CHUNK, FILLING));
}

/* A launch is for one member or for all. A batch is busy enough with one copy of the plan. */
static void size_launches(CudaSweeps *self)
{
    Pass *pass = &self->pass;
    const int32_t members = pass->on->members;
    const int32_t most = members > 1 ? TASK_COLUMNS : SOLVE_CHUNK;
    pass->columns =
        TASK_COLUMNS * plan_copies(columns_at_once(pass, most, negligible_values(pass->on->n)));
    for (int32_t several = 0; several < 2; several++)
        pass->scratch_values =
            greater(pass->scratch_values,
                    greater(sds_cuda_sweep_share(self, 1, several).values,
                            sds_cuda_sweep_share(self, members, several).values * members));
    pass->workers = sds_cuda_sweep_share(self, 1, false).blocks * pass->rules.bundle_workers;
}

SDSStatus sds_cuda_set_sweep_rules(Pass *pass)
{
    CudaSweeps *self = (CudaSweeps *)pass;
    const Executor *on = pass->on;
    const int32_t threads = on->tuning->solve_workgroup;
    for (int32_t several = 0, occupancy = 0; several < 2; several++) {
        SDS_TRY(sds_cuda_solve_occupancy(on->value_type, 1 + several, on->members, threads,
                                         &occupancy));
        self->resident[several] = resident_grid(on, occupancy);
    }
    pass->rules = (PlanRules){.block_rows = threads,
                              .parallelism = on->tuning->solve_subtree_parallelism,
                              .stack_limit = on->tuning->solve_warp_stack,
                              .is_whole = fits_warp,
                              .cost = front_cost,
                              .update_size = vector_size};
    sds_cuda_complete_rules(pass, self->resident[0], threads);
    return SDS_OK;
}

SDSStatus sds_cuda_complete_sweeps(Pass *pass)
{
    CudaSweeps *self = (CudaSweeps *)pass;
    const CudaFactorization *factorization = (const CudaFactorization *)pass->factorization;
    Pool scratch = {0};
    const TableInputs inputs = table_inputs(pass, factorization->factor_start, &scratch);
    self->tables.order = factorization->tables.order;
    const SDSStatus status = sds_cuda_solve_tables(&inputs, &self->tables);
    sds_pool_free(&scratch);
    size_launches(self);
    return status;
}
