/* The emulator's twin of fused/cuda/wide/libraries.c: textbook Cholesky, by one thread. */
#include "fused/cuda/wide/libraries.h"

#include <cmath>

#include "runtime/cuda/primitives.cuh"
#include "runtime/device.h"

struct DenseLibraries {
    SDSType type;
};

namespace
{

struct Elimination {
    void *matrix;
    int64_t pivots, rows;
    int32_t *info;
};

template <typename real>
__global__ void eliminate(Elimination job)
{
    const auto at = [&](int64_t row, int64_t column) -> real & {
        return static_cast<real *>(job.matrix)[row + column * job.rows];
    };
    *job.info = 0;
    for (int64_t j = 0; j < job.pivots; j++) {
        if (!(at(j, j) > 0)) {
            *job.info = static_cast<int32_t>(j + 1);
            return;
        }
        at(j, j) = std::sqrt(at(j, j));
        for (int64_t row = j + 1; row < job.rows; row++)
            at(row, j) /= at(j, j);
        for (int64_t column = j + 1; column < job.rows; column++)
            for (int64_t row = column; row < job.rows; row++)
                at(row, column) -= at(row, j) * at(column, j);
    }
}

} // namespace

SDSStatus sds_dense_open(SDSType type, Pool *host, DenseLibraries **libraries)
{
    *libraries = POOL_ARRAY(host, DenseLibraries, 1);
    SDS_TRY(host->status);
    (*libraries)->type = type;
    return SDS_OK;
}

void sds_dense_close(DenseLibraries * /* self */)
{
}

SDSStatus sds_dense_reserve(DenseLibraries * /* self */, Pool * /* device */, void * /* matrix */,
                            int32_t /* pivots */, int32_t /* rows */)
{
    return SDS_OK;
}

SDSStatus sds_dense_eliminate(DenseLibraries *self, void *matrix, int32_t pivots, int32_t rows,
                              int32_t *info, void *stream)
{
    const auto kernel = self->type == SDS_FLOAT32 ? eliminate<float> : eliminate<double>;
    return sds_device_check(
        launch(kernel, 1, 1, 0, stream, Elimination{matrix, pivots, rows, info}),
        "launch the dense elimination");
}
