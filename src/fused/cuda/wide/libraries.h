/* Dense Cholesky by cuSOLVER and cuBLAS, which are loaded only when a solver asks for them. */
#pragma once

#include "runtime/memory.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DenseLibraries DenseLibraries;

/* SDS_ERROR_NOT_SUPPORTED if a library is missing. Close *libraries after a failure too. */
SDSStatus sds_dense_open(SDSType type, Pool *host, DenseLibraries **libraries);

/* Accepts NULL. */
void sds_dense_close(DenseLibraries *self);

/* Grows the workspace, in `device`, for a later sds_dense_eliminate of this shape. */
SDSStatus sds_dense_reserve(DenseLibraries *self, Pool *device, void *matrix, int32_t pivots,
                            int32_t rows);

/* Enqueues the elimination of the first `pivots` columns of a rows x rows lower triangle. It leaves
 * their Cholesky factor and the Schur complement in place, and LAPACK's info on the device. */
SDSStatus sds_dense_eliminate(DenseLibraries *self, void *matrix, int32_t pivots, int32_t rows,
                              int32_t *info, void *stream);

#ifdef __cplusplus
}
#endif
