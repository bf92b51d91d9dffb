/* CUDA's MatrixOperations for each value type. */
#include "matrix/cuda/products.cuh"
#include "matrix/cuda/values.cuh"

/* A lane's entries come one after another, each at the latency of memory. So a row gets more lanes
 * while they have enough to do, which is less if the device has threads to spare. The pattern alone
 * decides, since this orders the sums. */
static void arrange_rows(const Executor *on, Pool *, Rows *rows)
{
    constexpr int64_t BUSY_THREADS = int64_t{PARTIAL_COUNT} * BLOCK_THREADS, LEAST_WORK = 2,
                      BUSY_WORK = 8;
    for (int64_t threads = on->n; (1 << rows->lane_bits) < WARP; threads *= 2, rows->lane_bits++)
        if (rows->entry_count <= threads * (2 * threads <= BUSY_THREADS ? LEAST_WORK : BUSY_WORK))
            return;
}

template <typename Real>
static constexpr MatrixOperations operations_for() noexcept
{
    return {arrange_rows,   nullptr,   sum_duplicates<Real>, reserve_scaling, equilibrate<Real>,
            multiply<Real>, dot<Real>, axpy<Real>,           nullptr};
}

const MatrixOperations sds_cuda_matrix_float64 = operations_for<double>();
const MatrixOperations sds_cuda_matrix_float32 = operations_for<float>();
