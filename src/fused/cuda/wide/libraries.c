#include "fused/cuda/wide/libraries.h"

#define NEEDED "wide_strategy 1 needs cuBLAS and cuSOLVER, and wide_strategy 0 does not: "

#ifdef SDS_WITH_DENSE_LIBRARIES

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <dlfcn.h>

#define QUOTED(text) #text
#define FILE_OF(name, version) "lib" name ".so." QUOTED(version)

/* clang-format off */
#define BLAS_ROUTINES(X)                                                                           \
    X(cublasCreate_v2) X(cublasDestroy_v2) X(cublasSetStream_v2)                                   \
    X(cublasStrsm_v2) X(cublasDtrsm_v2) X(cublasSsyrk_v2) X(cublasDsyrk_v2)
#define SOLVER_ROUTINES(X)                                                                         \
    X(cusolverDnCreate) X(cusolverDnDestroy) X(cusolverDnSetStream) X(cusolverDnSpotrf)            \
    X(cusolverDnDpotrf) X(cusolverDnSpotrf_bufferSize) X(cusolverDnDpotrf_bufferSize)
/* clang-format on */

#define DECLARE(routine) __typeof__(routine) *(routine);
#define FIND(routine)                                                                              \
    found = found && (self->routine = (__typeof__(routine) *)dlsym(file, #routine));

struct DenseLibraries {
    BLAS_ROUTINES(DECLARE)
    SOLVER_ROUTINES(DECLARE)
    SDSType type;
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    void *workspace;
    int workspace_size;
};

/* Calls the routine for floats or for doubles. */
#define BY_TYPE(self, single, dual, ...)                                                           \
    ((self)->type == SDS_FLOAT32 ? (self)->single(__VA_ARGS__) : (self)->dual(__VA_ARGS__))

static SDSStatus check(int error, int out_of_memory, const char *routine)
{
    if (error == out_of_memory)
        return sds_fail(SDS_ERROR_MEMORY, "out of device memory in %s", routine);
    return error ? sds_fail(SDS_ERROR_DEVICE, "%s failed with status %d", routine, error) : SDS_OK;
}

#define IN_BLAS(name, call) check(call, CUBLAS_STATUS_ALLOC_FAILED, "cuBLAS's " name)
#define IN_SOLVER(name, call) check(call, CUSOLVER_STATUS_ALLOC_FAILED, "cuSOLVER's " name)

/* Both libraries stay loaded. */
SDSStatus sds_dense_open(SDSType type, Pool *host, DenseLibraries **libraries)
{
    DenseLibraries *self = *libraries = POOL_ZEROS(host, DenseLibraries, 1);
    SDS_TRY(host->status);
    self->type = type;
    void *file = dlopen(FILE_OF("cublas", CUBLAS_VER_MAJOR), RTLD_NOW);
    bool found = file;
    BLAS_ROUTINES(FIND)
    found = found && (file = dlopen(FILE_OF("cusolver", CUSOLVER_VER_MAJOR), RTLD_NOW));
    SOLVER_ROUTINES(FIND)
    if (!found)
        return sds_fail(SDS_ERROR_NOT_SUPPORTED, NEEDED "%s", dlerror());
    cublasHandle_t blas = NULL;
    SDS_TRY(IN_BLAS("start", self->cublasCreate_v2(&blas)));
    self->blas = blas;
    cusolverDnHandle_t solver = NULL;
    SDS_TRY(IN_SOLVER("start", self->cusolverDnCreate(&solver)));
    self->solver = solver;
    return SDS_OK;
}

void sds_dense_close(DenseLibraries *self)
{
    if (self && self->solver)
        (void)self->cusolverDnDestroy(self->solver);
    if (self && self->blas)
        (void)self->cublasDestroy_v2(self->blas);
}

SDSStatus sds_dense_reserve(DenseLibraries *self, Pool *device, void *matrix, int32_t pivots,
                            int32_t rows)
{
    int size = 0;
    SDS_TRY(IN_SOLVER("potrf_bufferSize",
                      BY_TYPE(self, cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
                              self->solver, CUBLAS_FILL_MODE_LOWER, pivots, matrix, rows, &size)));
    if (self->workspace && size <= self->workspace_size)
        return SDS_OK;
    sds_pool_release(device, self->workspace);
    self->workspace = sds_pool_array(device, size, real_bytes(self->type));
    self->workspace_size = size;
    return device->status;
}

SDSStatus sds_dense_eliminate(DenseLibraries *self, void *matrix, int32_t pivots, int32_t rows,
                              int32_t *info, void *stream)
{
    const bool single = self->type == SDS_FLOAT32;
    const void *one = single ? (const void *)&(float){1} : &(double){1};
    const void *minus_one = single ? (const void *)&(float){-1} : &(double){-1};
    void *below = (char *)matrix + (size_t)pivots * real_bytes(self->type);
    void *rest = (char *)below + (size_t)pivots * rows * real_bytes(self->type);
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

    SDS_TRY(IN_SOLVER("SetStream", self->cusolverDnSetStream(self->solver, stream)));
    SDS_TRY(IN_SOLVER("potrf",
                      BY_TYPE(self, cusolverDnSpotrf, cusolverDnDpotrf, self->solver, lower, pivots,
                              matrix, rows, self->workspace, self->workspace_size, info)));
    if (pivots == rows)
        return SDS_OK;
    SDS_TRY(IN_BLAS("SetStream", self->cublasSetStream_v2(self->blas, stream)));
    SDS_TRY(IN_BLAS("trsm", BY_TYPE(self, cublasStrsm_v2, cublasDtrsm_v2, self->blas,
                                    CUBLAS_SIDE_RIGHT, lower, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT,
                                    rows - pivots, pivots, one, matrix, rows, below, rows)));
    return IN_BLAS("syrk",
                   BY_TYPE(self, cublasSsyrk_v2, cublasDsyrk_v2, self->blas, lower, CUBLAS_OP_N,
                           rows - pivots, pivots, minus_one, below, rows, one, rest, rows));
}

#else

static SDSStatus refuse(void)
{
    return sds_fail(SDS_ERROR_NOT_SUPPORTED, NEEDED "SDS was built without their headers");
}

SDSStatus sds_dense_open(SDSType type, Pool *host, DenseLibraries **libraries)
{
    (void)type, (void)host, (void)libraries;
    return refuse();
}

void sds_dense_close(DenseLibraries *self)
{
    (void)self;
}

SDSStatus sds_dense_reserve(DenseLibraries *self, Pool *device, void *matrix, int32_t pivots,
                            int32_t rows)
{
    (void)self, (void)device, (void)matrix, (void)pivots, (void)rows;
    return refuse();
}

SDSStatus sds_dense_eliminate(DenseLibraries *self, void *matrix, int32_t pivots, int32_t rows,
                              int32_t *info, void *stream)
{
    (void)self, (void)matrix, (void)pivots, (void)rows, (void)info, (void)stream;
    return refuse();
}

#endif
