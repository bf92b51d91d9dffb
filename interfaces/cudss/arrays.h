/* Device memory from the client's handler, and copies to and from the client's arrays. */
#pragma once

#include <stdbool.h>

#include "log.h"

typedef struct Block Block;

typedef struct {
    cudssDeviceMemHandler_t handler; /* without functions, for cudaMalloc */
    cudaStream_t stream;             /* of the call that is under way */
    Block *blocks;                   /* the handler wants each one's size back */
} DeviceMemory;

/* The two functions of an SDSAllocator, whose context is a DeviceMemory. */
void *device_memory_allocate(void *context, size_t bytes);
void device_memory_release(void *context, void *address);

typedef struct {
    char *data;
    size_t bytes;
} Buffer;

/* Growing loses the contents. */
cudssStatus_t buffer_reserve(DeviceMemory *memory, Buffer *buffer, size_t bytes);
void buffer_release(DeviceMemory *memory, Buffer *buffer);

/* Zeroed. Free it with free. */
cudssStatus_t host_allocate(void *pointer, size_t count, size_t bytes);

bool is_on_device(const void *array);
bool is_capturing(cudaStream_t stream);

/* Between any two kinds of memory. The second waits for the stream. */
cudssStatus_t enqueue_copy(void *to, const void *from, size_t bytes, cudaStream_t stream);
cudssStatus_t copy_now(void *to, const void *from, size_t bytes, cudaStream_t stream);
