/* What checks a solution or a factor. Needs the type `real`. */
#pragma once

#include <string.h>

#include "matrix/cpu/products.h"
#include "matrix/noise.h"
#include "matrix/probe.h"

typedef struct {
    const MatrixView *a;
    ResidualJob job;
} Residual;

/* Returns the largest error of a row. */
static double residual_range(const void *arguments, int32_t first, int32_t end)
{
    const Residual task = *(const Residual *)arguments;
    const real *b = task.job.b;
    real *residuals = task.job.residual, *sizes = task.job.row_size;
    double worst = 0;
    for (int32_t row = first; row < end; row++) {
        const RowSum sum = row_times(task.a, row, task.job.x, ROUNDED_TERMS);
        const double residual = row_residual(sum, b[row]);
        const double size = row_size(&sum, b[row], sizeof(real)), error = row_error(residual, size);
        worst = larger(worst, error);
        if (residuals) {
            residuals[row] = (real)unsettled_part(residual, error, task.job.settled_error);
            sizes[row] = (real)size;
        }
    }
    return worst;
}

static SDSStatus residual(const Executor *on, const MatrixView *a, const ResidualJob *job)
{
    if (skips(job->condition)) {
        *job->error = INFINITY;
        return SDS_OK;
    }
    const RangeResults errors =
        sds_run_ranges(on, on->n, a->rows.entry_count, residual_range, &(Residual){a, *job});
    *job->error = larger(*job->error, errors.largest);
    return SDS_OK;
}

static SDSStatus clear_noise(const Executor *on, const MatrixView *a, const NoiseJob *job)
{
    const real *values = a->values;
    real *trial = job->trial;
    for (int32_t row = 0; row < on->n; row++) {
        if (is_fading(job, sizeof(real), row))
            trial[row] = 0;
        if (!may_be_noise(job, sizeof(real), row))
            continue;
        for (int64_t k = a->rows.start[row]; k < a->rows.start[row + 1]; k++)
            if (values[a->rows.source[k]] != 0)
                trial[a->rows.column[k]] = 0;
        if (row_shift(a, row) != 0)
            trial[row] = 0;
    }
    return SDS_OK;
}

static SDSStatus solve_rows(const Executor *on, const MatrixView *a, const NoiseJob *job)
{
    for (int32_t row = 0; row < on->n; row++) {
        double value = 0;
        const int32_t unknown = solve_row(a, sizeof(real), job, row, &value);
        if (unknown >= 0)
            ((real *)job->trial)[unknown] = (real)value;
    }
    return SDS_OK;
}

static SDSStatus keep_better(const Executor *on, void *x, const void *trial, const double *errors,
                             double most, double *error)
{
    const bool takes_trial = errors[1] < errors[0] && errors[1] <= most;
    if (takes_trial)
        memcpy(x, trial, vector_bytes(on));
    *error = larger(*error, errors[takes_trial]);
    return SDS_OK;
}

typedef struct {
    const MatrixView *a;
    ShiftJob job;
} Shifts;

static double shift_range(const void *arguments, int32_t first, int32_t end)
{
    const Shifts task = *(const Shifts *)arguments;
    double found = NO_ROWS;
    for (int32_t row = first; row < end; row++)
        found = larger(found, place_shift(task.a, sizeof(real), &task.job, row));
    return found;
}

static SDSStatus place_shifts(const Executor *on, const MatrixView *a, const ShiftJob *job)
{
    const RangeResults found =
        sds_run_ranges(on, on->n, a->rows.entry_count, shift_range, &(Shifts){a, *job});
    *job->found = larger(*job->found, found.largest);
    return SDS_OK;
}

static SDSStatus randomize(const Executor *on, const void *scale, void *v, void *units)
{
    const real *s = scale;
    for (int32_t row = 0; row < on->n; row++) {
        ((real *)v)[row] = (real)random_entry(row) * s[row];
        ((real *)units)[row] = 1 / s[row];
    }
    return SDS_OK;
}
