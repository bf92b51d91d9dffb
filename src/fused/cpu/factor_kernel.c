/* One worker's part in the factorization. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "fused/cpu/assembly.h"

/* Sets the panels of the fronts from `first` to `last` to the matrix's entries. One long loop for
 * many small fronts keeps several of the scattered reads in flight. */
static void load_fronts(const Factorizer *self, const Front *first, const Front *last)
{
    const int32_t *source = self->tree->entry_source;
    const uint32_t *place = self->arguments->cpu->tables.entry_place;
    const real *values = self->job->values;
    const int64_t end = last->factor + panels_end(last->pivots, last->rows, last->pivots, LANES);
    real *panels = (real *)(self->factor + first->factor);
    const uint32_t origin = (uint32_t)(first->factor * LANES);

    memset(panels, 0, (end - first->factor) * sizeof(Vector));
    for (int64_t e = first->first_entry, end_entry = last->end_entry; e < end_entry; e++)
        panels[place[e] - origin] = GATHERED(values[source[e]]);
    if (shifts_diagonal(self->job->perturbation))
        for (const Front *front = first; front <= last; front++)
            shift_diagonal(self, front, (Range){0, front->pivots});
}

/* Loads some consecutive fronts from the start of a list, and returns how many. Their part of L
 * should stay in the first-level cache. */
static int32_t load_batch(const Factorizer *self, const int32_t *list, int32_t length)
{
    const Front *first = &self->fronts[list[0]];
    const int64_t batch = self->tuning->cpu_prefetch_bytes / VECTOR_BYTES;
    int32_t count = 1;
    while (count < length && list[count] == list[0] + count &&
           first[count].factor - first->factor < batch)
        count++;
    load_fronts(self, first, first + count - 1);
    return count;
}

static void factor_chain(Factorizer *self, const Plan *plan, int32_t chain)
{
    const int32_t *list = plan->chain_fronts + plan->chain_start[chain];
    const int32_t length = plan->chain_start[chain + 1] - plan->chain_start[chain];
    for (int32_t i = 0, loaded = 0; i < length; i++) {
        if (i == loaded)
            loaded += load_batch(self, list + i, length - i);
        await_children(self->worker, &plan->fronts[list[i]]);
        const Front *front = &self->fronts[list[i]];
        if (takes_small_kernel(self->tuning, front->pivots, front->rows))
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
    real *stack = (real *)arguments->stacks + worker->number * pass->plan.stack_size;
    return (Factorizer){
        .arguments = arguments,
        .job = arguments->job,
        .tree = pass->tree,
        .tuning = pass->on->tuning,
        .fronts = arguments->cpu->tables.fronts,
        .factor = arguments->factor,
        .pivots = arguments->job->pivots,
        .pivot_epsilon = pivot_epsilon,
        .ordinary = {.least_size = (real)fmax(pivot_epsilon, least_normal),
                     .lowest = pass->must_be_positive ? 0 : -INFINITY},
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
