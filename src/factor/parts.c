#include "factor/parts.h"

#include "factor/factor.h"

/* Most of its tests leave the loop, and with no scaling so do most of its divisions. */
static inline __attribute__((always_inline)) void take_step(const Factor *factor,
                                                            const SolveJob job, const PartStep step,
                                                            const SDSType type, void *unknowns,
                                                            int64_t stride)
{
    const Executor on = {.value_type = type};
    const int32_t *order = factor->order, n = factor->on->n, eliminated = factor->eliminated;
    const bool is_solved = can_solve(&job);
    for (int32_t k = 0; k < n; k++) {
        const int32_t row = callers_row(&job, step, order, k);
        double value =
            step == STEP_READ ? value_at(&on, job.b, row) : value_at(&on, unknowns, k * stride);
        const double pivot =
            step == STEP_WEIGH && k < eliminated ? value_at(&on, job.pivots, k) : 1;
        value = job.scale ? after_step(&job, step, value, value_at(&on, job.scale, order[k]), pivot,
                                       k >= eliminated)
                          : after_step(&job, step, value, 1, pivot, k >= eliminated);
        if (step == STEP_WRITE)
            set_value(&on, job.x, row, is_solved ? value : NAN);
        else
            set_value(&on, unknowns, k * stride, value);
    }
}

void sds_step_on_host(const Factor *factor, const SolveJob *job, PartStep step, int64_t column,
                      void *unknowns, int64_t stride)
{
    const SolveJob own = some_columns(factor->on, job, column, 1);
    const SDSType type = factor->on->value_type;
    if (step == STEP_READ)
        take_step(factor, own, STEP_READ, type, unknowns, stride);
    else if (step == STEP_WEIGH)
        take_step(factor, own, STEP_WEIGH, type, unknowns, stride);
    else
        take_step(factor, own, STEP_WRITE, type, unknowns, stride);
}
