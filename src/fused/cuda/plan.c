/* The costs only rank the work; they are rounded from simulated H200 profiles. */
#include "fused/cuda/plan.h"

#include "fused/cuda/wide/wide.h"
#include "tuning/tuning.h"

static bool fits_warp(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    (void)pivots;
    const SDSTuning *tuning = rules->context;
    return rows <= WARP && rows <= tuning->whole_front_rows;
}

static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    if (fits_warp(rules, pivots, rows))
        return 700 + 120.0 * pivots + 150.0 * children;
    const int32_t tile = rules->block_rows;
    const double synchronizations = rows > tile ? 2.0 * blocks_of(pivots, tile) : 0;
    return 3000 + 180.0 * pivots + 300.0 * children + 2500 * synchronizations;
}

static int64_t packed_size(const PlanRules *rules, int32_t border)
{
    (void)rules;
    return (int64_t)border * ((int64_t)border + 1) / 2;
}

void sds_cuda_complete_rules(Pass *pass, int32_t blocks, int32_t threads)
{
    pass->kernels = "cuda";
    pass->lanes = WARP;
    pass->rules.bundle_workers = threads / WARP;
    pass->rules.workers = blocks_for_each(pass->on->members, blocks, blocks) * threads / WARP;
    pass->rules.sync_cost = 1000;
    pass->rules.path_budget = pass->on->tuning->path_budget;
    pass->rules.context = pass->on->tuning;
}

static SDSStatus lay_out_factor(CudaFactorization *self)
{
    Pass *pass = &self->pass;
    self->factor_start = POOL_ARRAY(&pass->host, int64_t, pass->tree->count);
    SDS_TRY(pass->host.status);
    for (int32_t front = 0; front < pass->tree->count; front++) {
        const int32_t rows = front_rows(pass->tree, front);
        if (rows > MAX_FRONT_ROWS)
            return sds_fail(SDS_ERROR_TOO_LARGE,
                            "a front has %d rows, and the CUDA back end takes at most %d", rows,
                            MAX_FRONT_ROWS);
        self->factor_start[front] = pass->factor_values;
        pass->factor_values += is_schur_front(pass->tree, front)
                                   ? packed_size(NULL, rows)
                                   : front_size(front_pivots(pass->tree, front), rows);
    }
    return SDS_OK;
}

static SDSStatus upload_tables(CudaFactorization *self)
{
    Pool scratch = {0};
    const TableInputs inputs = table_inputs(&self->pass, self->factor_start, &scratch);
    self->tables.order = UPLOAD(&inputs, inputs.tree->order, inputs.tree->n);
    SDSStatus status = sds_cuda_warp_tables(&inputs, &self->tables);
    sds_pool_free(&scratch);
    if (status == SDS_OK)
        status = sds_cuda_tile_tables(&inputs, &self->tables);
    sds_pool_free(&scratch);
    return status;
}

/* Four warps keep a few FP64 units busy. More would only take them from the critical path. */
static int32_t useful_blocks(const Executor *on, int32_t occupancy)
{
    enum { BUSY_THREADS = 4 * WARP };
    const int32_t threads = on->tuning->factor_workgroup;
    const bool is_bound =
        on->value_type == SDS_FLOAT64 && sds_device_class(on->device) == CLASS_GPU_1536;
    return is_bound && threads < BUSY_THREADS ? (int32_t)lesser(occupancy, BUSY_THREADS / threads)
                                              : occupancy;
}

SDSStatus sds_cuda_set_factor_rules(Pass *pass)
{
    const Executor *on = pass->on;
    const int32_t threads = on->tuning->factor_workgroup;
    pass->rules =
        (PlanRules){.tiles = true,
                    .has_gates = true,
                    .block_rows = threads == TILE_THREADS(SMALL_TILE) ? SMALL_TILE : LARGE_TILE,
                    .parallelism = on->tuning->subtree_parallelism,
                    .stack_limit = lesser(on->tuning->warp_stack, WARP_STACK),
                    .is_whole = fits_warp,
                    .cost = front_cost,
                    .update_size = packed_size};
    int32_t occupancy = 0;
    SDS_TRY(
        sds_cuda_factor_occupancy(on->value_type, pass->rules.block_rows, on->members, &occupancy));
    const int32_t resident = ((CudaFactorization *)pass)->resident =
        resident_grid(on, useful_blocks(on, occupancy));
    SDS_TRY(lay_out_factor((CudaFactorization *)pass));
    SDS_TRY(sds_wide_choose(pass));
    sds_cuda_complete_rules(pass, resident, threads);
    return SDS_OK;
}

SDSStatus sds_cuda_complete_factor_pass(Pass *pass)
{
    CudaFactorization *self = (CudaFactorization *)pass;
    pass->workers = needed_grid(self->resident, pass->plan.task_count) * pass->rules.bundle_workers;
    pass->scratch_values = pass->plan.arena_size * pass->on->members;
    return upload_tables(self);
}
