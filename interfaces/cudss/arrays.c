#include "arrays.h"

#include <stdlib.h>
#include <string.h>

struct Block {
    Block *next;
    void *address;
    size_t bytes;
};

/* The handler's memory is ready only in its stream's order, and SDS wants it ready anywhere. */
void *device_memory_allocate(void *context, size_t bytes)
{
    DeviceMemory *memory = context;
    const cudssDeviceMemHandler_t *handler = &memory->handler;
    Block *block = malloc(sizeof *block);
    void *address = NULL;
    if (!block || (handler->device_alloc
                       ? handler->device_alloc(handler->ctx, &address, bytes, memory->stream) != 0
                       : cudaMalloc(&address, bytes) != cudaSuccess)) {
        (void)cudaGetLastError();
        free(block);
        return NULL;
    }
    if (handler->device_alloc)
        (void)cudaStreamSynchronize(memory->stream);
    *block = (Block){memory->blocks, address, bytes};
    memory->blocks = block;
    return address;
}

void device_memory_release(void *context, void *address)
{
    DeviceMemory *memory = context;
    Block **link = &memory->blocks;
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    Block *block = *link;
    if (!block)
        return;
    if (memory->handler.device_free)
        memory->handler.device_free(memory->handler.ctx, address, block->bytes, memory->stream);
    else
        (void)cudaFree(address);
    *link = block->next;
    free(block);
}

cudssStatus_t buffer_reserve(DeviceMemory *memory, Buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->bytes)
        return CUDSS_STATUS_SUCCESS;
    if (is_capturing(memory->stream))
        return FAIL(INVALID_VALUE, "this call must allocate, so make it once before the capture");
    buffer_release(memory, buffer);
    buffer->data = device_memory_allocate(memory, bytes);
    if (!buffer->data)
        return FAIL(ALLOC_FAILED, "out of device memory: could not allocate %zu bytes", bytes);
    buffer->bytes = bytes;
    return CUDSS_STATUS_SUCCESS;
}

void buffer_release(DeviceMemory *memory, Buffer *buffer)
{
    device_memory_release(memory, buffer->data);
    *buffer = (Buffer){0};
}

cudssStatus_t host_allocate(void *pointer, size_t count, size_t bytes)
{
    void *memory = calloc(count > 0 ? count : 1, bytes);
    memcpy(pointer, &memory, sizeof memory);
    return memory ? CUDSS_STATUS_SUCCESS : FAIL(ALLOC_FAILED, "out of host memory");
}

bool is_on_device(const void *array)
{
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, array) == cudaSuccess)
        return attributes.type != cudaMemoryTypeUnregistered &&
               attributes.type != cudaMemoryTypeHost;
    (void)cudaGetLastError();
    return false;
}

bool is_capturing(cudaStream_t stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (cudaStreamIsCapturing(stream, &status) != cudaSuccess)
        (void)cudaGetLastError();
    return status != cudaStreamCaptureStatusNone;
}

cudssStatus_t enqueue_copy(void *to, const void *from, size_t bytes, cudaStream_t stream)
{
    return bytes > 0 ? from_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream))
                     : CUDSS_STATUS_SUCCESS;
}

cudssStatus_t copy_now(void *to, const void *from, size_t bytes, cudaStream_t stream)
{
    TRY(enqueue_copy(to, from, bytes, stream));
    return from_cuda(cudaStreamSynchronize(stream));
}
