/* Products with A, and of vectors. */
#pragma once

#include "matrix/cuda/rows.cuh"
#include "matrix/row_sum.h"

DEVICE RowSum join_lanes(RowSum own, int lanes)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        own.carry += __shfl_xor_sync(ALL_LANES, own.carry, distance);
        add_compensated(&own, __shfl_xor_sync(ALL_LANES, own.sum, distance));
        own.magnitude += __shfl_xor_sync(ALL_LANES, own.magnitude, distance);
        own.largest = larger(own.largest, __shfl_xor_sync(ALL_LANES, own.largest, distance));
        own.diagonal += __shfl_xor_sync(ALL_LANES, own.diagonal, distance);
    }
    return own;
}

/* A row of A x, as reduce_row gives it. */
template <typename Real>
DEVICE RowSum row_times(const MatrixView &a, int64_t row, bool wants, const Real *x, Terms terms)
{
    const auto *values = static_cast<const Real *>(a.values);
    const auto add_entries = [&](int32_t own_row, int64_t first, int64_t end, int step) {
        RowSum sum = {};
        for (int64_t k = first; k < end; k += step) {
            const int32_t column = a.rows.column[k];
            const double entry = values[a.rows.source[k]];
            sum.diagonal = column == own_row ? entry : sum.diagonal;
            add_term(&sum, column == own_row ? 0 : entry, x[column], terms);
        }
        return sum;
    };
    RowSum sum = reduce_row(a.rows, row, wants, add_entries,
                            [](const RowSum &own, int lanes) { return join_lanes(own, lanes); });
    if (wants)
        add_term(&sum, sum.diagonal + row_shift(&a, static_cast<int32_t>(row)), x[row], terms);
    return sum;
}

template <typename Real>
struct Update {
    int32_t n;
    Real *y;
    double alpha;
    const Real *x;
    MatrixView a; /* not for axpy */
};

template <typename Real>
__global__ void multiply_kernel(Update<Real> job)
{
    if (!is_wanted(job.a.members))
        return;
    for_rows(job.n, job.a.rows.lane_bits, blockIdx.x, gridDim.x, [&](int64_t row, bool is_own) {
        const RowSum sum = row_times(job.a, row, is_own, job.x, ROUNDED_TERMS);
        if (is_own)
            job.y[row] = static_cast<Real>(job.y[row] + job.alpha * row_total(&sum));
    });
}

template <typename Real>
static SDSStatus multiply(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x)
{
    const Update<Real> job = {on->n, static_cast<Real *>(y), alpha, static_cast<const Real *>(x),
                              *a};
    return launch_threads(on, row_threads(on, a->rows), multiply_kernel<Real>, job,
                          "multiply by the matrix");
}

template <typename Real>
__global__ void axpy_kernel(Update<Real> job)
{
    for (int64_t row = grid_thread(); row < job.n; row += grid_threads())
        job.y[row] = static_cast<Real>(job.y[row] + job.alpha * job.x[row]);
}

template <typename Real>
static SDSStatus axpy(const Executor *on, void *y, double alpha, const void *x)
{
    const Update<Real> job = {on->n, static_cast<Real *>(y), alpha, static_cast<const Real *>(x),
                              MatrixView{}};
    return launch_threads(on, on->n, axpy_kernel<Real>, job, "add two vectors");
}

template <typename Real>
struct Dot {
    int32_t n;
    const Real *u, *v, *weights;
    double *partials; /* one for each block */
};

struct WarpSums {
    double of[BLOCK_WARPS];
};

template <typename Real>
__global__ void dot_kernel(Dot<Real> job)
{
    WarpSums &sums = shared_memory<WarpSums>();
    double sum = 0;
    for (int64_t row = grid_thread(); row < job.n; row += grid_threads()) {
        const double weight = job.weights[row];
        sum += (job.u[row] * weight) * (job.v[row] * weight);
    }
    sum = warp_sum(sum);
    if (lane_index() == 0)
        sums.of[warp_index()] = sum;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (int warp = 1; warp < BLOCK_WARPS; warp++)
        sum += sums.of[warp];
    job.partials[blockIdx.x] = sum;
}

/* The grid depends on n alone, because it decides the order of the sum. */
template <typename Real>
static SDSStatus dot(const Executor *on, const void *u, const void *v, const void *weights,
                     double *partials, double *result)
{
    const Dot<Real> job = {on->n, static_cast<const Real *>(u), static_cast<const Real *>(v),
                           static_cast<const Real *>(weights), partials};
    const int blocks = blocks_for(on->n, PARTIAL_COUNT);
    SDS_TRY(sds_device_check(
        launch(dot_kernel<Real>, blocks, BLOCK_THREADS, sizeof(WarpSums), on->stream, job),
        "multiply two vectors"));
    double sums[PARTIAL_COUNT];
    SDS_TRY(on->space->download(sums, partials, blocks * sizeof(double), on->stream));
    *result = 0;
    for (int block = 0; block < blocks; block++)
        *result += sums[block];
    return SDS_OK;
}
