/* The emulated device, its errors, streams and graphs. */
#include "streams.hpp"

#include <atomic>
#include <utility>
#include <vector>

#include "emulator.h"

struct EmulatedGraph {
    std::vector<std::function<void()>> nodes;
};

struct EmulatedStream {
    bool joins_default_stream = false;
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    EmulatedGraph graph;
};

namespace
{

constexpr int DEVICES = 2, MOST_THREADS = 1024;
constexpr size_t MOST_SHARED_BYTES = size_t{48} << 10;

thread_local cudaError_t last_error = cudaSuccess;
thread_local std::string diagnosis; /* of a kernel's fault, which every later call reports */
thread_local cudaStream_t capturing;
thread_local cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
std::atomic<cudaStream_t> capturing_globally; /* the latest stream to begin, on any thread */
thread_local int current_device;
thread_local int64_t waits;
std::atomic<int64_t> uses[DEVICES];

cudaError_t check_device(int device)
{
    return emulator::report(device >= 0 && device < DEVICES ? cudaSuccess : cudaErrorInvalidDevice);
}

/* Relaxed, so that ThreadSanitizer does not take it for synchronisation between the hosts. */
void count_use()
{
    uses[current_device].fetch_add(1, std::memory_order_relaxed);
}

cudaError_t spoil_capture(cudaStream_t stream)
{
    stream->capture = cudaStreamCaptureStatusInvalidated;
    return emulator::report(cudaErrorStreamCaptureUnsupported);
}

cudaError_t report_any_fault()
{
    return emulator::report(diagnosis.empty() ? cudaSuccess : cudaErrorLaunchFailure);
}

} // namespace

namespace emulator
{

cudaError_t report(cudaError_t error)
{
    if (error != cudaSuccess)
        last_error = error;
    return error;
}

cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work)
{
    count_use();
    if (stream && stream->capture != cudaStreamCaptureStatusNone)
        stream->graph.nodes.push_back(work);
    else if (diagnosis.empty())
        work();
    return report_any_fault();
}

cudaError_t enqueue_grid(cudaStream_t stream, const Grid &grid)
{
    if (grid.blocks < 1 || blocks_per_multiprocessor(grid.threads, grid.shared_bytes) == 0)
        return report(cudaErrorInvalidConfiguration);
    return enqueue(stream, [grid] { diagnosis = run_grid(grid); });
}

cudaError_t refuse_during_capture()
{
    count_use();
    waits++;
    cudaStream_t stream = capturing_globally.load(std::memory_order_relaxed);
    return stream && capture_mode == cudaStreamCaptureModeGlobal ? spoil_capture(stream)
                                                                 : report_any_fault();
}

int blocks_per_multiprocessor(int threads, size_t shared_bytes)
{
    return threads >= 1 && threads <= MOST_THREADS && shared_bytes <= MOST_SHARED_BYTES ? 2 : 0;
}

} // namespace emulator

using emulator::report;

int64_t emulator_device_uses(int device)
{
    return uses[device];
}

int64_t emulator_waits(void)
{
    return waits;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
    case cudaSuccess:
        return "no error";
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorInvalidConfiguration:
        return "invalid configuration argument";
    case cudaErrorNoKernelImageForDevice:
        return "no kernel image is available for execution on the device";
    case cudaErrorLaunchFailure:
        return diagnosis.c_str();
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
        return "operation not permitted when stream is capturing";
    default:
        return "invalid argument";
    }
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = DEVICES;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    const cudaError_t error = check_device(device);
    if (error == cudaSuccess)
        current_device = device;
    return error;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    const int capability = emulator_settings.compute_capability;
    *properties = {"SIMT emulator", capability / 10, capability % 10,
                   emulator_settings.multiprocessors, 2 * MOST_THREADS};
    return check_device(device);
}

cudaError_t cudaDeviceSynchronize(void)
{
    return capturing ? spoil_capture(capturing) : emulator::refuse_during_capture();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    *stream = new EmulatedStream{flags != cudaStreamNonBlocking};
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    if (!stream || stream == capturing)
        return report(cudaErrorInvalidValue);
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return stream && stream == capturing ? spoil_capture(stream)
                                         : emulator::refuse_during_capture();
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status)
{
    *status = stream ? stream->capture : cudaStreamCaptureStatusNone;
    const bool implicit = !stream && capturing && capturing->joins_default_stream;
    return report(implicit ? cudaErrorStreamCaptureImplicit : cudaSuccess);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
{
    if (!stream || capturing)
        return report(cudaErrorIllegalState);
    stream->capture = cudaStreamCaptureStatusActive;
    capturing = stream;
    if (mode == cudaStreamCaptureModeGlobal)
        capturing_globally = stream;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    if (!stream || stream != capturing)
        return report(cudaErrorIllegalState);
    const bool valid = stream->capture == cudaStreamCaptureStatusActive;
    *graph = valid ? new EmulatedGraph(stream->graph) : nullptr;
    *stream = {stream->joins_default_stream};
    capturing = nullptr;
    capturing_globally.compare_exchange_strong(stream, nullptr);
    return report(valid ? cudaSuccess : cudaErrorStreamCaptureInvalidated);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode)
{
    std::swap(*mode, capture_mode);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/)
{
    *executable = new EmulatedGraph(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    for (const auto &node : executable->nodes)
        emulator::enqueue(stream, node);
    return report_any_fault();
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return cudaGraphDestroy(executable);
}
