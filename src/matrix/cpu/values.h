/* The values on their way to the factorization: summed and scaled. */
#pragma once

#include "matrix/cpu/products.h"
#include "matrix/ruiz.h"

typedef struct {
    Duplicates duplicates;
    real *values;
} Summation;

static double sum_range(const void *arguments, RowRange range)
{
    const Summation *job = arguments;
    const int32_t *start = job->duplicates.start, *source = job->duplicates.source;
    for (int32_t d = range.first; d < range.end; d++) {
        double sum = 0;
        for (int32_t k = start[d]; k < start[d + 1]; k++)
            sum += job->values[source[k]];
        job->values[source[start[d]]] = (real)sum;
    }
    return 0;
}

static SDSStatus sum_duplicates(const Executor *on, const Duplicates *duplicates, void *values,
                                int32_t members)
{
    for (int32_t member = 0; member < members; member++) {
        const Summation job = {*duplicates, column_of(on, values, duplicates->value_count, member)};
        sds_run_ranges(on, duplicates->count, duplicates->start[duplicates->count], sum_range,
                       &job);
    }
    return SDS_OK;
}

typedef struct {
    MatrixView a;
    Scaling scaling;
    int32_t sweep;
} Sweep;

INLINE bool is_settled(const Scaling *scaling, const int32_t rows[WIDTH])
{
    bool all = true;
    UNROLLED
    for (int lane = 0; lane < WIDTH; lane++)
        all &= scaling->settled[rows[lane]];
    return all;
}

/* The largest entry of each unsettled row, under the scales of the columns alone. A settled row
 * may get 0, which changes nothing. */
INLINE void find_reaches(const Scaling *scaling, SliceWindow window, const bool is_first,
                         WindowVector *reaches)
{
    for (const Slice *slice = window.slices; slice < window.end; slice++) {
        const int64_t slots = (int64_t)slice->steps * WIDTH;
        const bool is_skipped = !is_first && is_settled(scaling, window.column);
        Doubles reach = {0};
        for (int64_t k = 0; !is_skipped && k < slots; k += WIDTH) {
            const Doubles size = magnitudes(load_reals(window.value + k, WIDTH));
            reach = largest_of(is_first ? size : size * gather(scaling->scale, window.column + k),
                               reach);
        }
        scatter(reaches, window.column, slice->is_long ? all_lanes(largest_lane(reach)) : reach);
        window.column += slots;
        window.value += slots;
    }
}

/* Returns how many scales changed. A sweep reads other rows' scales, so their powers can change in
 * place. */
INLINE int32_t sweep_window(const Sweep *job, int32_t first, int32_t end, const bool is_first)
{
    WindowVector reaches;
    int32_t shifts[WINDOW], changes = 0;
    int16_t *powers = job->scaling.powers[0] + first;
    uint8_t *settled = job->scaling.settled + first;
    const bool *is_schur_row = job->scaling.is_schur_row;
    double *reach = entry_for(&reaches, first);
    const bool is_shifted = has_deltas(&job->a);
    const int32_t count = end - first;
    if (!is_first && !memchr(settled, false, count))
        return 0;
    find_reaches(&job->scaling, job->a.rows.windows[first / WINDOW], is_first && !is_schur_row,
                 &reaches);
#pragma omp simd
    for (int32_t k = 0; k < count; k++)
        shifts[k] = NO_EXPONENT;
    for (int32_t k = 0; is_shifted && k < count; k++)
        shifts[k] =
            is_first || !settled[k] ? exponent_of(row_shift(&job->a, first + k)) : NO_EXPONENT;
    for (int32_t k = 0; is_schur_row && k < count; k++)
        if (is_schur_row[first + k]) {
            reach[k] = 0;
            shifts[k] = NO_EXPONENT;
        }
#pragma omp simd reduction(+ : changes)
    for (int32_t k = 0; k < count; k++) {
        const int32_t power = is_first ? 0 : powers[k];
        const int32_t next =
            next_power(power, exponent_of(reach[k]), shifts[k], power_limit(sizeof(real)));
        powers[k] = (int16_t)next;
        settled[k] = !is_first && next == power;
        changes += next != power;
    }
    return changes;
}

static double sweep_range(const void *arguments, RowRange range)
{
    const Sweep job = *(const Sweep *)arguments;
    int32_t changes = 0;
    for (int32_t first = range.first, end = 0; first < range.end; first = end) {
        end = window_end(first, range.end);
        changes += job.sweep == 0 ? sweep_window(&job, first, end, true)
                                  : sweep_window(&job, first, end, false);
    }
    return changes;
}

static double write_scale(const void *arguments, RowRange range)
{
    const Sweep *job = arguments;
    const int16_t *powers = job->scaling.powers[0];
    real *scale = job->scaling.scale;
#pragma omp simd
    for (int32_t row = range.first; row < range.end; row++)
        scale[row] = (real)power_of_two(powers[row]);
    return 0;
}

static double write_scaled_values(const void *arguments, RowRange range)
{
    const Sweep *job = arguments;
    const Position *at = job->scaling.positions;
    const real *values = job->a.values, *scale = job->scaling.scale;
    real *scaled = job->scaling.values;
    for (int32_t k = range.first; k < range.end; k++)
        scaled[k] = values[k] * (scale[at[k].row] * scale[at[k].column]);
    return 0;
}

typedef struct {
    const Rows *rows;
    Position *positions;
} Locating;

static double clear_positions(const void *arguments, RowRange range)
{
    const Locating *job = arguments;
    memset(job->positions + range.first, 0, (size_t)(range.end - range.first) * sizeof(Position));
    return 0;
}

static double locate_values(const void *arguments, RowRange range)
{
    const Locating *job = arguments;
    const Rows *rows = job->rows;
    for (int32_t row = range.first; row < range.end; row++)
        for (int64_t k = rows->start[row]; k < rows->start[row + 1] && rows->column[k] <= row; k++)
            job->positions[rows->source[k]] = (Position){row, rows->column[k]};
    return 0;
}

/* A value that the matrix does not read stays at position (0, 0). */
static void reserve_scaling(const Executor *on, const Rows *rows, Pool *pool, Scaling *scaling)
{
    const Locating job = {rows, scaling->positions = POOL_ARRAY(pool, Position, rows->value_count)};
    if (!job.positions)
        return;
    sds_run_ranges(on, rows->value_count, rows->value_count, clear_positions, &job);
    sds_run_ranges(on, on->n, rows->entry_count, locate_values, &job);
}

/* While the sweeps run, a scale of 0 hides the column of each Schur row. */
static void scale_schur_rows(const Scaling *scaling, int32_t n, real scale)
{
    for (int32_t row = 0; scaling->is_schur_row && row < n; row++)
        if (scaling->is_schur_row[row])
            ((real *)scaling->scale)[row] = scale;
}

static SDSStatus equilibrate(const Executor *on, const MatrixView *a, const Scaling *scaling)
{
    Sweep job = {*a, *scaling, 0};
    const int32_t count = a->rows.value_count;
    for (int32_t row = 0; scaling->is_schur_row && row < on->n; row++) {
        ((real *)scaling->scale)[row] = 1;
        scaling->settled[row] = false;
    }
    while (job.sweep < RUIZ_SWEEPS) {
        scale_schur_rows(scaling, on->n, 0);
        const bool changed = sds_run_ranges(on, on->n, a->rows.entry_count, sweep_range, &job) > 0;
        job.sweep++;
        if (changed || job.sweep == 1) /* on the same workers, which have the rows in cache */
            sds_run_ranges(on, on->n, a->rows.entry_count, write_scale, &job);
        if (!changed)
            break;
    }
    scale_schur_rows(scaling, on->n, 1);
    sds_run_ranges(on, count, count, write_scaled_values, &job);
    return SDS_OK;
}
