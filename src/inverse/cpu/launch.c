#include "analysis/arrays.h"
#include "inverse/cpu/kernel.h"
#include "inverse/inverse.h"
#include "runtime/cpu/variants.h"

CPU_VARIANTS(CpuKernel, kernels, sds_cpu_inverse_kernel);

static double inverse_work(int32_t pivots, int32_t rows)
{
    return 3 * sds_cpu_factor_work(pivots, rows);
}

static bool is_whole(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    (void)pivots;
    const SDSTuning *tuning = ((const Pass *)rules->context)->on->tuning;
    return rows <= lesser(tuning->whole_front_rows, tuning->cpu_tile);
}

static double front_cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    (void)children;
    return inverse_work(pivots, rows) /
           (is_whole(rules, pivots, rows) ? 1 : blocks_of(rows, rules->block_rows));
}

static int64_t vectors_in_hand(const Pass *pass, int32_t front)
{
    const int64_t rows = front_rows(pass->tree, front);
    const bool is_split = pass->plan.fronts[front].chain == NO_CHAIN;
    return slivers_in(is_split ? lesser(rows, INVERSE_BLOCK_ROWS) : rows, pass->lanes) * rows;
}

/* A child goes above its parent. But the one that comes last may take what lies below, where only
 * dead fronts are: from floor[front] up. */
static void stack_fronts(CpuInversion *self, int64_t *floor)
{
    const Pass *pass = &self->cpu.pass;
    const FrontTree *tree = pass->tree;
    const PlannedFront *planned = pass->plan.fronts;
    for (int32_t front = tree->count - 1; front >= 0; front--) {
        const int64_t start = self->places[front].on_stack,
                      end = start + vectors_in_hand(pass, front);
        self->stack_size = greater(self->stack_size, end);
        bool comes_last = true;
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
            const int32_t child = tree->children[c];
            if (planned[front].chain == NO_CHAIN || planned[child].chain != planned[front].chain)
                continue;
            floor[child] = comes_last ? floor[front] : end;
            self->places[child].on_stack =
                floor[child] + vectors_in_hand(pass, child) <= start ? floor[child] : end;
            comes_last = false;
        }
    }
}

static void keep_fronts(CpuInversion *self)
{
    const Pass *pass = &self->cpu.pass;
    const FrontTree *tree = pass->tree;
    for (int32_t front = 0; front < tree->count; front++) {
        const PlannedFront *planned = &pass->plan.fronts[front];
        bool is_kept = planned->chain == NO_CHAIN || planned->arrivals != NO_COUNTER;
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
            is_kept |= self->places[tree->children[c]].kept != NOT_KEPT;
        const int32_t pivots = front_pivots(tree, front), rows = front_rows(tree, front);
        self->places[front].kept = is_kept ? self->kept_size : NOT_KEPT;
        self->kept_size += is_kept ? slivers_in(rows, pass->lanes) * pivots : 0;
        self->most_rows = (int32_t)greater(self->most_rows, rows);
        fill_indices(self->front_of + tree->first_pivot[front], pivots, front);
    }
}

static SDSStatus set_rules(Pass *pass)
{
    pass->rules = (PlanRules){.block_rows = INVERSE_BLOCK_ROWS,
                              .parallelism = pass->on->tuning->subtree_parallelism,
                              .is_whole = is_whole,
                              .cost = front_cost,
                              .update_size = no_update};
    sds_cpu_complete_rules(pass, inverse_work);
    return SDS_OK;
}

static SDSStatus complete(Pass *pass)
{
    CpuInversion *self = (CpuInversion *)pass;
    self->cpu.tables = ((const CpuPass *)pass->factorization)->tables;
    self->places = POOL_ZEROS(&pass->host, InversePlace, pass->tree->count);
    self->front_of = POOL_ARRAY(&pass->host, int32_t, pass->tree->n);
    int64_t *floor = POOL_ZEROS(&pass->host, int64_t, pass->tree->count);
    SDS_TRY(pass->host.status);
    stack_fronts(self, floor);
    sds_pool_release(&pass->host, floor);
    keep_fronts(self);
    return SDS_OK;
}

typedef struct {
    CpuSchedule schedule;
    InverseArguments arguments; /* the arrays that are this pass's alone */
} State;

static SDSStatus open_state(const Pass *pass, Pool *host, Pool *pool, void *memory)
{
    (void)host;
    State *state = memory;
    InverseArguments *own = &state->arguments;
    const CpuInversion *self = own->inversion = (const CpuInversion *)pass;
    const size_t vector_bytes = (size_t)pass->lanes * real_bytes(pass->on->value_type);
    own->kept = sds_pool_array(pool, self->kept_size, vector_bytes);
    own->stacks = sds_pool_zeros(pool, self->stack_size * pass->workers, vector_bytes, NULL);
    own->positions = POOL_ARRAY(pool, int32_t, (int64_t)self->most_rows * pass->workers);
    own->rows = POOL_ARRAY(pool, const void *, (int64_t)self->most_rows * pass->workers);
    return sds_cpu_schedule_open(&state->schedule, pass, pool);
}

const PassMethods sds_cpu_inversion = {.pass_bytes = sizeof(CpuInversion),
                                       .state_bytes = sizeof(State),
                                       .set_rules = set_rules,
                                       .complete = complete,
                                       .open = open_state};

static void invert_member(const FusedFactor *fused, void *diagonal, void *entries)
{
    const Factor *factor = &fused->factor;
    const Executor *on = factor->on;
    const Pattern *pattern = fused->work->passes[PASS_INVERSION]->pattern;
    State *state = fused->work->states[PASS_INVERSION];
    InverseArguments arguments = state->arguments;
    arguments.factor = factor;
    arguments.lower = fused->lower;
    arguments.diagonal = diagonal;
    arguments.entries = entries;
    if (!sds_cpu_run(&state->schedule, STAGE_BACKWARD, NULL, VARIANT_FOR(kernels, on), &arguments))
        factor->record->solve_stalled = 1;
    if (entries)
        repeat_entries(on, pattern, entries);
}

SDSStatus sds_cpu_invert(const Factor *factor, const InverseJob *job)
{
    const FusedFactor *fused = (const FusedFactor *)factor;
    const Pattern *pattern = fused->work->passes[PASS_INVERSION]->pattern;
    for (int64_t member = 0; member < job->members.count; member++)
        if (is_selected(job->members, member))
            invert_member(fused + member, part_of(factor->on, job->diagonal, pattern->n, member),
                          part_of(factor->on, job->entries, pattern->value_count, member));
    return SDS_OK;
}
