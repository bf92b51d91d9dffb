/* One worker's part in the factorization. */
#include <float.h>
#include <math.h>

#include "fused/cpu/factorizer.h"

/* The caller's values are read in no order that the processor can foresee. So each front asks for
 * as many as it has itself, from some way ahead, unless they all fit in the second-level cache. */
INLINE void prefetch_entries(const Factorizer *self, const Front *front)
{
    enum { CACHED_ENTRIES = 100000, ENTRIES_AHEAD = 512 };
    const int32_t *source = self->tree->entry_source;
    const int64_t all = self->tree->entry_start[self->tree->n];
    if (all <= CACHED_ENTRIES)
        return;
    const int64_t end = lesser((int64_t)front->end_entry + ENTRIES_AHEAD, all);
    for (int64_t e = (int64_t)front->first_entry + ENTRIES_AHEAD; e < end; e++)
        __builtin_prefetch((const real *)self->job->values + source[e], 0, 2);
}

static void factor_chain(Factorizer *self, const Plan *plan, int32_t chain)
{
    const int32_t *list = plan->chain_fronts + plan->chain_start[chain];
    const int32_t length = plan->chain_start[chain + 1] - plan->chain_start[chain];
    for (int32_t i = 0; i < length; i++) {
        await_children(self->worker, &plan->fronts[list[i]]);
        const Front *front = &self->fronts[list[i]];
        prefetch_entries(self, front);
        if (front->is_small)
            sds_cpu_factor_small_front(self, list[i]);
        else
            sds_cpu_factor_large_front(self, list[i]);
    }
}

static Factorizer start_factorizer(const FactorArguments *arguments, Worker *worker)
{
    const Pass *pass = &arguments->cpu->pass;
    const double least_normal = sizeof(real) == sizeof(float) ? FLT_MIN : DBL_MIN;
    const double pivot_epsilon = arguments->job->perturbation->pivot_epsilon;
    real *stack = (real *)arguments->scratch + worker->number * arguments->cpu->worker_values;
    return (Factorizer){
        .arguments = arguments,
        .job = arguments->job,
        .tree = pass->tree,
        .tuning = pass->on->tuning,
        .fronts = arguments->cpu->tables.fronts,
        .factor = arguments->factor,
        .assembled = (Vector *)(stack + pass->plan.stack_size),
        .lookahead = pass->on->tuning->cpu_prefetch_bytes / 4,
        .pivots = arguments->job->pivots,
        .pivot_epsilon = pivot_epsilon,
        .ordinary = pivots_above((real)fmax(pivot_epsilon, least_normal), pass->must_be_positive),
        .updates = {pass->plan.fronts, {arguments->arena, stack}},
        .tally = arguments->tallies[worker->number],
        .worker = worker,
    };
}

void IN_VARIANT(sds_cpu_factor_kernel)(const void *arguments, Worker *worker)
{
    Factorizer self = start_factorizer(arguments, worker);
    const Plan *plan = &self.arguments->cpu->pass.plan;
    for (int32_t slot = 0; (slot = sds_cpu_next_slot(worker)) != NO_SLOT;) {
        if (slot < plan->chain_count)
            factor_chain(&self, plan, slot);
        else
            sds_cpu_factor_tile(&self, &plan->tasks[slot - plan->chain_count]);
    }
    self.arguments->tallies[worker->number] = self.tally;
}
