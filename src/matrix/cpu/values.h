/* The values on their way to the factorization: summed and scaled. Needs the type `real`. */
#pragma once

#include "matrix/cpu/ranges.h"
#include "matrix/ruiz.h"

typedef struct {
    Duplicates duplicates;
    real *values;
} Summation;

static double sum_range(const void *arguments, int32_t first, int32_t end)
{
    const Summation *job = arguments;
    const int32_t *start = job->duplicates.start, *source = job->duplicates.source;
    for (int32_t d = first; d < end; d++) {
        double sum = 0;
        for (int32_t k = start[d]; k < start[d + 1]; k++)
            sum += job->values[source[k]];
        job->values[source[start[d]]] = (real)sum;
    }
    return 0;
}

static SDSStatus sum_duplicates(const Executor *on, const Duplicates *duplicates, void *values)
{
    const Summation job = {*duplicates, values};
    sds_run_ranges(on, duplicates->count, duplicates->start[duplicates->count], sum_range, &job);
    return SDS_OK;
}

typedef struct {
    MatrixView a;
    Scaling scaling;
    int32_t sweep;
} Sweep;

/* The sweeps jump about in these exponents, which take a quarter of the room of doubles. */
static double find_exponents(const void *arguments, int32_t first, int32_t end)
{
    const Sweep *job = arguments;
    const real *values = job->a.values;
    int16_t *exponents = job->scaling.exponents;
    for (int32_t k = first; k < end; k++)
        exponents[k] = (int16_t)exponent_of(values[k]);
    return 0;
}

/* `powers` is NULL in the first sweep. */
static inline int32_t reach_of(const Sweep *job, int32_t row, const int16_t *powers)
{
    const Rows *rows = &job->a.rows;
    int32_t reach = NO_EXPONENT;
    for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++) {
        const int32_t exponent =
            job->scaling.exponents[rows->source[k]] + (powers ? powers[rows->column[k]] : 0);
        reach = exponent > reach ? exponent : reach;
    }
    return reach;
}

/* Returns how many scales changed. */
static double sweep_range(const void *arguments, int32_t first, int32_t end)
{
    const Sweep job = *(const Sweep *)arguments;
    const int16_t *powers = job.sweep > 0 ? powers_before(&job.scaling, job.sweep) : NULL;
    int32_t changes = 0;
    for (int32_t row = first; row < end; row++)
        if (!powers || !job.scaling.settled[row])
            changes += rescale_row(&job.a, &job.scaling, job.sweep, row,
                                   reach_of(&job, row, powers), power_limit(sizeof(real)));
    return changes;
}

static double write_scale(const void *arguments, int32_t first, int32_t end)
{
    const Sweep *job = arguments;
    const int16_t *powers = powers_before(&job->scaling, job->sweep);
    real *scale = job->scaling.scale;
    for (int32_t row = first; row < end; row++)
        scale[row] = (real)power_of_two(powers[row]);
    return 0;
}

static double write_scaled_values(const void *arguments, int32_t first, int32_t end)
{
    const Sweep *job = arguments;
    const int16_t *powers = powers_before(&job->scaling, job->sweep);
    const Position *at = job->scaling.positions;
    const real *values = job->a.values;
    real *scaled = job->scaling.values;
    for (int32_t k = first; k < end; k++)
        scaled[k] = values[k] * (real)power_of_two(powers[at[k].row] + powers[at[k].column]);
    return 0;
}

static void reserve_scaling(const Executor *on, const Rows *rows, Pool *pool, Scaling *scaling)
{
    scaling->exponents = POOL_ARRAY(pool, int16_t, rows->value_count);
    scaling->positions = POOL_ZEROS(pool, Position, rows->value_count);
    for (int32_t row = 0; pool->status == SDS_OK && row < on->n; row++)
        for (int64_t k = rows->start[row]; k < rows->start[row + 1] && rows->column[k] <= row; k++)
            scaling->positions[rows->source[k]] = (Position){row, rows->column[k]};
}

static SDSStatus equilibrate(const Executor *on, const MatrixView *a, const Scaling *scaling)
{
    Sweep job = {*a, *scaling, 0};
    const int32_t count = a->rows.value_count;
    sds_run_ranges(on, count, count, find_exponents, &job);
    for (bool changed = true; changed && job.sweep < RUIZ_SWEEPS; job.sweep++)
        changed = sds_run_ranges(on, on->n, a->rows.entry_count, sweep_range, &job).sum > 0;
    sds_run_ranges(on, on->n, on->n, write_scale, &job);
    sds_run_ranges(on, count, count, write_scaled_values, &job);
    return SDS_OK;
}
