/* Products with A, and of vectors. */
#pragma once

#include "matrix/cuda/rows.cuh"
#include "matrix/row_sum.h"

DEVICE RowSum join_lanes(RowSum own)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        own.carry += __shfl_xor_sync(ALL_LANES, own.carry, distance);
        add_compensated(&own, __shfl_xor_sync(ALL_LANES, own.sum, distance));
    }
    own.magnitude = warp_sum(own.magnitude);
    own.largest = warp_largest(own.largest);
    own.diagonal = warp_sum(own.diagonal);
    return own;
}

/* The whole grid calls this. It calls finish(row, sum) once for each row of A x. */
template <typename Real, typename Finish>
DEVICE void for_products(const MatrixView &a, int32_t n, const Real *x, Terms terms, Finish finish)
{
    const auto *values = static_cast<const Real *>(a.values);
    const auto add_entries = [&](int32_t row, int64_t first, int64_t end, int step) {
        RowSum sum = {};
        for (int64_t k = first; k < end; k += step) {
            const int32_t column = a.rows.column[k];
            const double entry = values[a.rows.source[k]];
            sum.diagonal = column == row ? entry : sum.diagonal;
            add_term(&sum, column == row ? 0 : entry, x[column], terms);
        }
        return sum;
    };
    for (int64_t row = grid_thread(); row - lane_index() < n; row += grid_threads()) {
        RowSum sum = reduce_row(a.rows, row, row < n, add_entries,
                                [](const RowSum &own) { return join_lanes(own); });
        if (row < n) {
            add_term(&sum, sum.diagonal + row_shift(&a, static_cast<int32_t>(row)), x[row], terms);
            finish(row, sum);
        }
    }
}

template <typename Real>
struct Update {
    int32_t n;
    Real *y;
    double alpha;
    const Real *x;
    MatrixView a; /* these two are not for axpy */
    Terms terms;
};

template <typename Real>
__global__ void multiply_kernel(Update<Real> job)
{
    for_products(job.a, job.n, job.x, job.terms, [&](int64_t row, const RowSum &sum) {
        job.y[row] = static_cast<Real>(job.y[row] + job.alpha * row_total(&sum));
    });
}

template <typename Real>
static SDSStatus multiply(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x, Terms terms)
{
    const Update<Real> job = {
        on->n, static_cast<Real *>(y), alpha, static_cast<const Real *>(x), *a, terms};
    return launch_on_rows(on, multiply_kernel<Real>, job, "multiply by the matrix");
}

template <typename Real>
__global__ void axpy_kernel(Update<Real> job)
{
    for (int64_t row = grid_thread(); row < job.n; row += grid_threads())
        job.y[row] = static_cast<Real>(job.y[row] + job.alpha * (job.x ? job.x[row] : 1));
}

template <typename Real>
static SDSStatus axpy(const Executor *on, void *y, double alpha, const void *x)
{
    const Update<Real> job = {
        on->n, static_cast<Real *>(y), alpha, static_cast<const Real *>(x), MatrixView{}, Terms{}};
    return launch_on_rows(on, axpy_kernel<Real>, job, "add two vectors");
}

template <typename Real>
struct Dot {
    int32_t n;
    const Real *u, *v, *size;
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
    for (int64_t row = grid_thread(); row < job.n; row += grid_threads())
        sum += weighted_product(job.u[row], job.v[row], job.size ? job.size[row] : 1);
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
static SDSStatus dot(const Executor *on, const void *u, const void *v, const void *sizes,
                     double *partials, double *result)
{
    const Dot<Real> job = {on->n, static_cast<const Real *>(u), static_cast<const Real *>(v),
                           static_cast<const Real *>(sizes), partials};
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
