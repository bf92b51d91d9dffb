/* CUDA's plan for the factorization, and what the sweeps' plan shares with it. */
#pragma once

#include "fused/cuda/kernel.h"
#include "fused/pass.h"
#include "runtime/integers.h"

typedef struct {
    Pass pass;
    FactorTables tables;
    int64_t *factor_start; /* on the host: each front's offset in L */
    int32_t resident;      /* blocks, which the members of a launch divide among them */
} CudaFactorization;

SDSStatus sds_cuda_set_factor_rules(Pass *pass);
SDSStatus sds_cuda_complete_factor_pass(Pass *pass);

/* Adds the rules that all passes share, for a member's share of so many blocks. */
void sds_cuda_complete_rules(Pass *pass, int32_t blocks, int32_t threads);

/* As many blocks as the device holds at once. */
static inline int32_t resident_grid(const Executor *on, int64_t blocks_per_multiprocessor)
{
    const int64_t resident = blocks_per_multiprocessor * on->device->multiprocessors;
    return (int32_t)greater(1, lesser(resident, on->tuning->max_blocks));
}

/* A launch needs no more blocks than it has tickets. */
static inline int32_t needed_grid(int32_t resident, int64_t tickets)
{
    return (int32_t)lesser(resident, greater(1, tickets));
}

static inline int32_t grid_of(const Pass *pass)
{
    return pass->workers / pass->rules.bundle_workers;
}

static inline TableInputs table_inputs(Pass *pass, const int64_t *factor_start, Pool *scratch)
{
    const Executor *on = pass->on;
    return (TableInputs){
        .tree = pass->tree,
        .plan = &pass->plan,
        .block_rows = pass->rules.block_rows,
        .factor_start = factor_start,
        .scratch = scratch,
        .device = &pass->tables,
        .stream = on->stream,
        .crew = sds_crew(on->team, on->tuning, pass->tree->entry_start[pass->tree->n])};
}
