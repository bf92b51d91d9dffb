/* The types and the exported functions. Include abi.h, not this. */
#pragma once

#include "abi_constants.h"

typedef cudaDataType_t ElementType;
typedef struct cudssContext *cudssHandle_t;
typedef struct cudssConfig *cudssConfig_t;
typedef struct cudssData *cudssData_t;
typedef struct cudssMatrix *cudssMatrix_t;

typedef struct {
    void *ctx;
    int (*device_alloc)(void *context, void **memory, size_t bytes, cudaStream_t stream);
    int (*device_free)(void *context, void *memory, size_t bytes, cudaStream_t stream);
    char name[64];
} cudssDeviceMemHandler_t;

cudssStatus_t cudssGetProperty(libraryPropertyType property, int *value);
cudssStatus_t cudssCreate(cudssHandle_t *handle);
cudssStatus_t cudssCreateMg(cudssHandle_t *handle, int count, IN int *devices);
cudssStatus_t cudssDestroy(cudssHandle_t handle);
cudssStatus_t cudssSetStream(cudssHandle_t handle, cudaStream_t stream);
cudssStatus_t cudssSetThreadingLayer(cudssHandle_t handle, const char *path);
cudssStatus_t cudssSetDeviceMemHandler(cudssHandle_t handle,
                                       const cudssDeviceMemHandler_t *handler);
cudssStatus_t cudssGetDeviceMemHandler(cudssHandle_t handle, cudssDeviceMemHandler_t *handler);

cudssStatus_t cudssConfigCreate(cudssConfig_t *config);
cudssStatus_t cudssConfigDestroy(cudssConfig_t config);
cudssStatus_t cudssConfigSet(cudssConfig_t config, cudssConfigParam_t which, IN void *value,
                             size_t bytes);
cudssStatus_t cudssConfigGet(cudssConfig_t config, cudssConfigParam_t which, void *value,
                             size_t bytes, size_t *written);

cudssStatus_t cudssDataCreate(cudssHandle_t handle, cudssData_t *data);
cudssStatus_t cudssDataDestroy(cudssHandle_t handle, cudssData_t data);
cudssStatus_t cudssDataSet(cudssHandle_t handle, cudssData_t data, cudssDataParam_t which,
                           IN void *value, size_t bytes);
cudssStatus_t cudssDataGet(cudssHandle_t handle, cudssData_t data, cudssDataParam_t which,
                           void *value, size_t bytes, size_t *written);
cudssStatus_t cudssExecute(cudssHandle_t handle, int phases, cudssConfig_t config, cudssData_t data,
                           cudssMatrix_t a, cudssMatrix_t x, cudssMatrix_t b);

cudssStatus_t cudssMatrixCreateDn(cudssMatrix_t *matrix, int64_t rows, int64_t columns, int64_t ld,
                                  IN void *values, ElementType value_type, cudssLayout_t layout);
cudssStatus_t cudssMatrixCreateCsr(cudssMatrix_t *matrix, int64_t rows, int64_t columns,
                                   int64_t nnz, IN void *starts, IN void *ends, IN void *indices,
                                   IN void *values,
                                   SINCE_8(ElementType offset_type, ) ElementType index_type,
                                   ElementType value_type, cudssMatrixType_t type,
                                   cudssMatrixViewType_t view, cudssIndexBase_t base);
cudssStatus_t cudssMatrixDestroy(cudssMatrix_t matrix);
cudssStatus_t cudssMatrixGetFormat(cudssMatrix_t matrix, int *format);
cudssStatus_t cudssMatrixGetDn(cudssMatrix_t matrix, int64_t *rows, int64_t *columns, int64_t *ld,
                               void **values, ElementType *value_type, cudssLayout_t *layout);
cudssStatus_t cudssMatrixGetCsr(cudssMatrix_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,
                                void **starts, void **ends, void **indices, void **values,
                                SINCE_8(ElementType *offset_type, ) ElementType *index_type,
                                ElementType *value_type, cudssMatrixType_t *type,
                                cudssMatrixViewType_t *view, cudssIndexBase_t *base);
cudssStatus_t cudssMatrixSetValues(cudssMatrix_t matrix, IN void *values);
cudssStatus_t cudssMatrixSetCsrPointers(cudssMatrix_t matrix, IN void *starts, IN void *ends,
                                        IN void *indices, IN void *values);

#if ABI >= 8
typedef void (*cudssLoggerCallback_t)(int level, const char *function, const char *message);

cudssStatus_t cudssSetMgStreams(cudssHandle_t handle, const cudaStream_t *streams, int count);
cudssStatus_t cudssLoggerSetCallback(cudssLoggerCallback_t callback);
cudssStatus_t cudssLoggerSetFile(FILE *file);
cudssStatus_t cudssLoggerOpenFile(const char *path);
cudssStatus_t cudssLoggerSetLevel(int level);
cudssStatus_t cudssLoggerSetMask(int mask);
cudssStatus_t cudssLoggerForceDisable(void);
#endif

#if ABI >= 10
typedef struct {
    void *ctx;
    int (*pinned_alloc)(void *context, void **memory, size_t bytes, cudaStream_t stream);
    int (*pinned_free)(void *context, void *memory, size_t bytes, cudaStream_t stream);
    char name[64];
} cudssPinnedMemHandler_t;

cudssStatus_t cudssSetJitCacheDir(cudssHandle_t handle, const char *path);
cudssStatus_t cudssSetPinnedMemHandler(cudssHandle_t handle,
                                       const cudssPinnedMemHandler_t *handler);
cudssStatus_t cudssGetPinnedMemHandler(cudssHandle_t handle, cudssPinnedMemHandler_t *handler);
#endif
