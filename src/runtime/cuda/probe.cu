#include "runtime/cuda/probe.h"

#include "runtime/cuda/primitives.cuh"

namespace
{

__global__ void nothing()
{
}

} // namespace

cudaError_t sds_cuda_probe(void)
{
    return load_kernel(nothing);
}
