#include "support/device.h"

#include <criterion/criterion.h>
#include <cuda_runtime_api.h>

static void require(cudaError_t error)
{
    if (error != cudaSuccess)
        cr_assert_fail("CUDA: %s", cudaGetErrorString(error));
}

bool device_exists(void)
{
#ifdef SDS_WITH_CUDA
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#else
    return false;
#endif
}

void *device_allocate(size_t bytes)
{
    void *memory = NULL;
    require(cudaMalloc(&memory, bytes > 0 ? bytes : 1));
    return memory;
}

void device_free(void *memory)
{
    require(cudaFree(memory));
}

void device_copy(void *to, const void *from, size_t bytes)
{
    require(cudaDeviceSynchronize());
    require(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    require(cudaDeviceSynchronize());
}

static void *create_stream(unsigned flags)
{
    cudaStream_t stream = NULL;
    require(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

void *stream_create(void)
{
    return create_stream(cudaStreamNonBlocking);
}

void *blocking_stream_create(void)
{
    return create_stream(cudaStreamDefault);
}

void stream_copy(void *to, const void *from, size_t bytes, void *stream)
{
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

void stream_wait(void *stream)
{
    require(cudaStreamSynchronize(stream));
}

bool stream_is_idle(void *stream)
{
    return cudaStreamQuery(stream) == cudaSuccess;
}

void stream_destroy(void *stream)
{
    require(cudaStreamDestroy(stream));
}

void capture_begin(void *stream)
{
    require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

void *capture_end(void *stream)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    require(cudaStreamEndCapture(stream, &graph));
    require(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    require(cudaGraphDestroy(graph));
    return executable;
}

void graph_launch(void *graph, void *stream)
{
    require(cudaGraphLaunch(graph, stream));
}

void graph_destroy(void *graph)
{
    require(cudaGraphExecDestroy(graph));
}
