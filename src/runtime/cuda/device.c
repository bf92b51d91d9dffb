#include "runtime/device.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

#include "runtime/cuda/probe.h"

SDSStatus sds_device_check(int error, const char *action)
{
    if (error == cudaSuccess)
        return SDS_OK;
    (void)cudaGetLastError(); /* The error is ours; the caller's next check must not find it. */
    return sds_fail(error == cudaErrorMemoryAllocation ? SDS_ERROR_MEMORY : SDS_ERROR_DEVICE,
                    "CUDA could not %s: %s", action, cudaGetErrorString((cudaError_t)error));
}

static SDSStatus device_allocate(const Space *space, size_t bytes, void **memory)
{
    (void)space;
    const SDSStatus status = sds_device_check(cudaMalloc(memory, bytes), "allocate memory");
    if (status == SDS_ERROR_MEMORY)
        return sds_fail(status, "out of device memory: could not allocate %zu bytes", bytes);
    return status;
}

static void device_release(const Space *space, void *memory, size_t bytes)
{
    (void)space;
    (void)bytes;
    if (cudaFree(memory) != cudaSuccess)
        (void)cudaGetLastError();
}

static SDSStatus device_wait(void *stream)
{
    return sds_device_check(cudaStreamSynchronize(stream), "finish the stream's work");
}

static SDSStatus enqueue_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                              void *stream)
{
    if (bytes == 0)
        return SDS_OK;
    return sds_device_check(cudaMemcpyAsync(to, from, bytes, kind, stream), "copy memory");
}

static SDSStatus device_upload(void *to, const void *host, size_t bytes, void *stream)
{
    SDS_TRY(enqueue_copy(to, host, bytes, cudaMemcpyHostToDevice, stream));
    return device_wait(stream); /* A pinned array is read only when the stream gets there. */
}

static SDSStatus device_download(void *host, const void *from, size_t bytes, void *stream)
{
    SDS_TRY(enqueue_copy(host, from, bytes, cudaMemcpyDeviceToHost, stream));
    return device_wait(stream);
}

static SDSStatus device_copy(void *to, const void *from, size_t bytes, void *stream)
{
    return enqueue_copy(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

static SDSStatus device_clear(void *memory, size_t bytes, void *stream)
{
    if (bytes == 0)
        return SDS_OK;
    return sds_device_check(cudaMemsetAsync(memory, 0, bytes, stream), "clear memory");
}

static SDSStatus device_fill_with_nan(void *memory, size_t bytes, void *stream)
{
    if (bytes == 0)
        return SDS_OK;
    return sds_device_check(cudaMemsetAsync(memory, UINT8_MAX, bytes, stream), "fill memory");
}

const Space sds_device_space = {
    .allocate = device_allocate,
    .release = device_release,
    .upload = device_upload,
    .download = device_download,
    .copy = device_copy,
    .clear = device_clear,
    .fill_with_nan = device_fill_with_nan,
    .wait = device_wait,
};

static bool means_no_code(cudaError_t error)
{
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
           error == cudaErrorSymbolNotFound || error == cudaErrorInvalidKernelImage ||
           error == cudaErrorUnsupportedPtxVersion || error == cudaErrorInvalidPtx ||
           error == cudaErrorJitCompilerNotFound || error == cudaErrorJitCompilationDisabled;
}

/* Any other fault, such as a full device, says nothing of the build: the analysis will meet it. */
static SDSStatus require_kernels(const Device *device)
{
    CallerState caller;
    SDS_TRY(sds_device_enter(device, &caller));
    const cudaError_t error = sds_cuda_probe();
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    sds_device_leave(caller);
    if (!means_no_code(error))
        return SDS_OK;

    const int32_t capability = device->compute_capability;
    if (capability < OLDEST_CAPABILITY)
        return sds_fail(SDS_ERROR_NOT_SUPPORTED,
                        "the CUDA device %s has compute capability %d.%d, and SDS needs %d.%d",
                        device->name, capability / 10, capability % 10, OLDEST_CAPABILITY / 10,
                        OLDEST_CAPABILITY % 10);
    return sds_fail(SDS_ERROR_NOT_SUPPORTED,
                    "this build of SDS has no kernels that the CUDA device %s can run (%s); build "
                    "it with -Dgpu_architectures=%d",
                    device->name, cudaGetErrorString(error), capability);
}

SDSStatus sds_device_find(Device *device)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess || count == 0) {
        (void)cudaGetLastError();
        return sds_fail(SDS_ERROR_NOT_SUPPORTED, "there is no usable CUDA device: %s",
                        cudaGetErrorString(error == cudaSuccess ? cudaErrorNoDevice : error));
    }
    struct cudaDeviceProp properties;
    SDS_TRY(sds_device_check(cudaGetDevice(&device->ordinal), "name the current device"));
    SDS_TRY(sds_device_check(cudaGetDeviceProperties(&properties, device->ordinal),
                             "describe the device"));
    device->multiprocessors = properties.multiProcessorCount;
    device->threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor;
    device->compute_capability = 10 * properties.major + properties.minor;
    (void)snprintf(device->name, sizeof device->name, "%s", properties.name);
    return require_kernels(device);
}

/* Returns the mode that this thread had. The call fails only for a mode that does not exist. */
static int32_t exchange_capture_mode(int32_t wanted)
{
    enum cudaStreamCaptureMode mode = (enum cudaStreamCaptureMode)wanted;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    return (int32_t)mode;
}

SDSStatus sds_device_enter(const Device *device, CallerState *caller)
{
    SDS_TRY(sds_device_check(cudaGetDevice(&caller->device), "name the current device"));
    if (caller->device != device->ordinal)
        SDS_TRY(sds_device_check(cudaSetDevice(device->ordinal), "select the solver's device"));
    caller->capture_mode = exchange_capture_mode(cudaStreamCaptureModeRelaxed);
    return SDS_OK;
}

void sds_device_leave(CallerState caller)
{
    (void)exchange_capture_mode(caller.capture_mode);
    int current = caller.device;
    if (cudaGetDevice(&current) == cudaSuccess && current != caller.device)
        (void)cudaSetDevice(caller.device);
}

bool sds_device_is_capturing(void *stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(stream, &status);
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return error == cudaErrorStreamCaptureImplicit || status != cudaStreamCaptureStatusNone;
}

bool sds_device_can_reach(const void *pointer, SDSMemory from)
{
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) {
        (void)cudaGetLastError();
        return from == SDS_HOST;
    }
    if (from == SDS_HOST)
        return attributes.type != cudaMemoryTypeDevice;
    /* Under HMM and on Grace Hopper, memory from malloc has a device pointer too. */
    return attributes.type != cudaMemoryTypeUnregistered && attributes.devicePointer != NULL;
}
