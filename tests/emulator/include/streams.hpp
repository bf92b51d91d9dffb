/* What the emulated runtime's parts share. */
#pragma once

#include <functional>

#include "cuda_runtime_api.h"
#include "simt.hpp"

namespace emulator
{

/* Keeps an error for cudaGetLastError, and returns it. */
cudaError_t report(cudaError_t error);

/* Does `work` now, or adds it to the graph that the stream is capturing. */
cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work);

cudaError_t enqueue_grid(cudaStream_t stream, const Grid &grid);

/* For a call that waits or allocates: refuses it during any thread's global capture, and spoils
 * that capture, unless this thread's capture mode is relaxed. */
cudaError_t refuse_during_capture();

/* How many blocks of this shape a multiprocessor claims to hold; 0 if CUDA would refuse them. */
int blocks_per_multiprocessor(int threads, size_t shared_bytes);

} // namespace emulator
