/* The library's handle: a stream and the client's allocators. */
#include <stdlib.h>

#include "objects.h"

cudssStatus_t cudssGetProperty(libraryPropertyType property, int *value)
{
    ENTER();
    REQUIRE(value);
    if (property != MAJOR_VERSION && property != MINOR_VERSION && property != PATCH_LEVEL)
        return FAIL(INVALID_VALUE, "there is no property %d", (int)property);
    *value = (int[]){CUDSS_VERSION_MAJOR, CUDSS_VERSION_MINOR, CUDSS_VERSION_PATCH}[property];
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssCreate(cudssHandle_t *handle)
{
    ENTER();
    REQUIRE(handle);
    return host_allocate(handle, 1, sizeof **handle);
}

cudssStatus_t cudssCreateMg(cudssHandle_t *handle, int count, IN int *devices)
{
    ENTER();
    int current = 0;
    TRY(from_cuda(cudaGetDevice(&current)));
    if (count != 1 || (devices && *devices != current))
        return FAIL(NOT_SUPPORTED, "SDS works on one GPU, the current one");
    return cudssCreate(handle);
}

cudssStatus_t cudssDestroy(cudssHandle_t handle)
{
    free(handle);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssSetStream(cudssHandle_t handle, cudaStream_t stream)
{
    ENTER();
    REQUIRE(handle);
    handle->stream = stream;
    return CUDSS_STATUS_SUCCESS;
}

/* SDS has threads of its own. */
cudssStatus_t cudssSetThreadingLayer(cudssHandle_t handle, const char *path)
{
    ENTER();
    REQUIRE(handle);
    return (void)path, CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssSetDeviceMemHandler(cudssHandle_t handle, const cudssDeviceMemHandler_t *handler)
{
    ENTER();
    REQUIRE(handle);
    if (handler && !(handler->device_alloc && handler->device_free))
        return FAIL(INVALID_VALUE, "the handler lacks one of its two functions");
    handle->device_memory = handler ? *handler : (cudssDeviceMemHandler_t){0};
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssGetDeviceMemHandler(cudssHandle_t handle, cudssDeviceMemHandler_t *handler)
{
    ENTER();
    REQUIRE(handle);
    REQUIRE(handler);
    *handler = handle->device_memory;
    return handler->device_alloc ? CUDSS_STATUS_SUCCESS
                                 : FAIL(NOT_INITIALIZED, "no handler has been set");
}

#if ABI >= 8
cudssStatus_t cudssSetMgStreams(cudssHandle_t handle, const cudaStream_t *streams, int count)
{
    ENTER();
    REQUIRE(streams);
    return count == 1 ? cudssSetStream(handle, *streams)
                      : FAIL(NOT_SUPPORTED, "SDS works on one GPU, so it takes one stream");
}
#endif

#if ABI >= 10
/* SDS compiles nothing while it runs. */
cudssStatus_t cudssSetJitCacheDir(cudssHandle_t handle, const char *path)
{
    ENTER();
    REQUIRE(handle);
    return (void)path, CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssSetPinnedMemHandler(cudssHandle_t handle, const cudssPinnedMemHandler_t *handler)
{
    ENTER();
    REQUIRE(handle);
    handle->pinned_memory = handler ? *handler : (cudssPinnedMemHandler_t){0};
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssGetPinnedMemHandler(cudssHandle_t handle, cudssPinnedMemHandler_t *handler)
{
    ENTER();
    REQUIRE(handle);
    REQUIRE(handler);
    *handler = handle->pinned_memory;
    return handler->pinned_alloc ? CUDSS_STATUS_SUCCESS
                                 : FAIL(NOT_INITIALIZED, "no handler has been set");
}
#endif
