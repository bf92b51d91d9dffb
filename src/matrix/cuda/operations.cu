/* CUDA's MatrixOperations for each value type. */
#include "matrix/cuda/products.cuh"
#include "matrix/cuda/values.cuh"

template <typename Real>
static constexpr MatrixOperations operations_for() noexcept
{
    return {nullptr,         nullptr,           sum_duplicates<Real>,
            reserve_scaling, equilibrate<Real>, multiply<Real>,
            dot<Real>,       axpy<Real>};
}

const MatrixOperations sds_cuda_matrix_float64 = operations_for<double>();
const MatrixOperations sds_cuda_matrix_float32 = operations_for<float>();
