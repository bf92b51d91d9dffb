/* What checks a solution or a factor. */
#pragma once

#include <string.h>

#include "matrix/cuda/products.cuh"
#include "matrix/noise.h"
#include "matrix/probe.h"

/* A whole warp raises *maximum to its largest value. Doubles that are not negative are in the same
 * order as their bits. */
DEVICE void raise_maximum(double *maximum, double value)
{
    const double largest = warp_largest(value);
    unsigned long long bits;
    memcpy(&bits, &largest, sizeof bits);
    if (lane_index() == 0)
        atomicMax(reinterpret_cast<unsigned long long *>(maximum), bits);
}

struct Residual {
    MatrixView a;
    ResidualJob job;
    int32_t n;
};

template <typename Real>
__global__ void residual_kernel(Residual task)
{
    const auto *x = static_cast<const Real *>(task.job.x);
    const auto *b = static_cast<const Real *>(task.job.b);
    auto *residuals = static_cast<Real *>(task.job.residual);
    auto *sizes = static_cast<Real *>(task.job.row_size);
    if (skips(task.job.condition)) {
        raise_maximum(task.job.error, INFINITY);
        return;
    }
    double worst = 0;
    for_products(task.a, task.n, x, ROUNDED_TERMS, [&](int64_t row, const RowSum &sum) {
        const double residual = row_residual(sum, b[row]);
        const double size = row_size(&sum, b[row], sizeof(Real)), error = row_error(residual, size);
        worst = larger(worst, error);
        if (residuals) {
            residuals[row] =
                static_cast<Real>(unsettled_part(residual, error, task.job.settled_error));
            sizes[row] = static_cast<Real>(size);
        }
    });
    raise_maximum(task.job.error, worst);
}

template <typename Real>
static SDSStatus residual(const Executor *on, const MatrixView *a, const ResidualJob *job)
{
    return launch_on_rows(on, residual_kernel<Real>, Residual{*a, *job, on->n},
                          "compute the residual");
}

struct Noise {
    MatrixView a;
    NoiseJob job;
    int32_t n;
};

/* By symmetry, the rows that hold unknown j are the columns of row j. */
template <typename Real>
__global__ void clear_noise_kernel(Noise task)
{
    if (skips(task.job.condition))
        return;
    const Rows &rows = task.a.rows;
    const auto *values = static_cast<const Real *>(task.a.values);
    const auto is_noise = [&](int64_t row) { return may_be_noise(&task.job, sizeof(Real), row); };
    const auto meets_noise = [&](int32_t j, int64_t first, int64_t end, int step) {
        int met =
            is_fading(&task.job, sizeof(Real), j) || (row_shift(&task.a, j) != 0 && is_noise(j));
        for (int64_t k = first; k < end; k += step)
            met |= is_noise(rows.column[k]) && values[rows.source[k]] != 0;
        return met;
    };
    for (int64_t j = grid_thread(); j - lane_index() < task.n; j += grid_threads())
        if (reduce_row(rows, j, j < task.n, meets_noise, [](int own) { return warp_largest(own); }))
            static_cast<Real *>(task.job.trial)[j] = 0;
}

template <typename Real>
static SDSStatus clear_noise(const Executor *on, const MatrixView *a, const NoiseJob *job)
{
    return launch_on_rows(on, clear_noise_kernel<Real>, Noise{*a, *job, on->n},
                          "clear the solution's noise");
}

template <typename Real>
__global__ void solve_rows_kernel(Noise task)
{
    if (skips(task.job.condition))
        return;
    for (int64_t row = grid_thread(); row < task.n; row += grid_threads()) {
        double value = 0;
        const int32_t unknown =
            solve_row(&task.a, sizeof(Real), &task.job, static_cast<int32_t>(row), &value);
        if (unknown >= 0)
            static_cast<Real *>(task.job.trial)[unknown] = static_cast<Real>(value);
    }
}

template <typename Real>
static SDSStatus solve_rows(const Executor *on, const MatrixView *a, const NoiseJob *job)
{
    return launch_on_rows(on, solve_rows_kernel<Real>, Noise{*a, *job, on->n}, "solve single rows");
}

template <typename Real>
struct Choice {
    int32_t n;
    Real *x;
    const Real *trial;
    const double *errors;
    double most;
    double *error;
};

template <typename Real>
__global__ void keep_better_kernel(Choice<Real> job)
{
    const bool takes_trial = job.errors[1] < job.errors[0] && job.errors[1] <= job.most;
    for (int64_t row = grid_thread(); takes_trial && row < job.n; row += grid_threads())
        job.x[row] = job.trial[row];
    if (grid_thread() == 0)
        *job.error = larger(*job.error, job.errors[takes_trial]);
}

template <typename Real>
static SDSStatus keep_better(const Executor *on, void *x, const void *trial, const double *errors,
                             double most, double *error)
{
    const Choice<Real> job = {
        on->n, static_cast<Real *>(x), static_cast<const Real *>(trial), errors, most, error};
    return launch_on_rows(on, keep_better_kernel<Real>, job, "choose the better solution");
}

struct Shifts {
    MatrixView a;
    ShiftJob job;
    int32_t n;
};

template <typename Real>
__global__ void place_shifts_kernel(Shifts task)
{
    double found = NO_ROWS;
    for (int64_t row = grid_thread(); row < task.n; row += grid_threads())
        found =
            larger(found, place_shift(&task.a, sizeof(Real), &task.job, static_cast<int32_t>(row)));
    raise_maximum(task.job.found, found);
}

template <typename Real>
static SDSStatus place_shifts(const Executor *on, const MatrixView *a, const ShiftJob *job)
{
    return launch_on_rows(on, place_shifts_kernel<Real>, Shifts{*a, *job, on->n},
                          "place the shifts");
}

template <typename Real>
struct RandomStart {
    int32_t n;
    const Real *scale;
    Real *v, *units;
};

template <typename Real>
__global__ void randomize_kernel(RandomStart<Real> job)
{
    for (int64_t row = grid_thread(); row < job.n; row += grid_threads()) {
        job.v[row] = static_cast<Real>(random_entry(row)) * job.scale[row];
        job.units[row] = 1 / job.scale[row];
    }
}

template <typename Real>
static SDSStatus randomize(const Executor *on, const void *scale, void *v, void *units)
{
    const RandomStart<Real> job = {on->n, static_cast<const Real *>(scale), static_cast<Real *>(v),
                                   static_cast<Real *>(units)};
    return launch_on_rows(on, randomize_kernel<Real>, job, "draw a random vector");
}
