/* The CPU's plan for the sweeps. */
#include <math.h>

#include "analysis/cost.h"
#include "solve/cpu/kernel.h"

/* Nanoseconds, fitted to one Zen 4 core with the AVX-512 kernels. */
static const double FRONT = 20, ROW = 0.5, ENTRY = 0.4;

enum { PERMUTATION_ROWS = 4096, NEGLIGIBLE_VALUES = 1 << 14 };

static double sweep_work(int32_t pivots, int32_t rows)
{
    return FRONT + ROW * rows + ENTRY * (double)front_entries(pivots, rows - pivots);
}

static bool is_whole(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    const Pass *pass = rules->context;
    return front_entries(pivots, rows - pivots) <= pass->on->tuning->solve_whole_front_entries;
}

static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    (void)children;
    const double work = sweep_work(pivots, rows);
    return is_whole(rules, pivots, rows) ? work
                                         : fmin(work, 2 * ENTRY * rules->block_rows * pivots);
}

/* The slivers that the border touches, wherever it starts. */
static int64_t update_size(const PlanRules *rules, int32_t border)
{
    const Pass *pass = rules->context;
    return (slivers_in(border - 1, pass->lanes) + 1) * pass->lanes;
}

SDSStatus sds_cpu_set_sweep_rules(Pass *pass)
{
    const SDSTuning *tuning = pass->on->tuning;
    pass->rules = (PlanRules){.block_rows = tuning->cpu_solve_rows,
                              .parallelism = tuning->solve_subtree_parallelism,
                              .is_whole = is_whole,
                              .cost = front_cost,
                              .update_size = update_size};
    sds_cpu_complete_rules(pass, sweep_work);
    return SDS_OK;
}

SweepPlaces sds_cpu_sweep_places(const Pass *pass)
{
    const int64_t row = row_values_for(pass->columns);
    const int64_t arena = row * slivers_in(pass->tree->n, pass->lanes) * pass->lanes;
    const int64_t stacks = arena + row * pass->plan.arena_size;
    return (SweepPlaces){arena, stacks, stacks + row * pass->plan.stack_size * pass->workers};
}

SDSStatus sds_cpu_complete_sweeps(Pass *pass)
{
    const SDSTuning *tuning = pass->on->tuning;
    ((CpuPass *)pass)->tables = ((const CpuPass *)pass->factorization)->tables;
    pass->permutation_rows = PERMUTATION_ROWS;
    const int32_t room = columns_at_once(pass, LONG_ROW, NEGLIGIBLE_VALUES);
    pass->columns = (int32_t)lesser(tuning->solve_columns, room == LONG_ROW    ? LONG_ROW
                                                           : room >= SHORT_ROW ? SHORT_ROW
                                                                               : 1);
    pass->scratch_values = sds_cpu_sweep_places(pass).end;
    return SDS_OK;
}
