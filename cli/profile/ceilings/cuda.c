/* A CUDA device's nominal ceilings: its units and its memory bus at their highest clocks. */
#include "profile/ceilings/ceilings.h"
#include "timing/check_cuda.h"

/* Of the current device. Does nothing once *error holds a failure. */
static double attribute(enum cudaDeviceAttr name, cudaError_t *error)
{
    int device = 0, value = 0;
    if (*error == cudaSuccess)
        *error = cudaGetDevice(&device);
    if (*error == cudaSuccess)
        *error = cudaDeviceGetAttribute(&value, name, device);
    return value;
}

/* Multiply-adds by one multiprocessor in a cycle, which no attribute gives. At compute capabilities
 * 8.0 and 9.0 the tensor cores, which the kernels use, double the rate for doubles. */
static double lanes_per_cycle(SDSType precision, cudaError_t *error)
{
    const double capability = 10 * attribute(cudaDevAttrComputeCapabilityMajor, error) +
                              attribute(cudaDevAttrComputeCapabilityMinor, error);
    const double floats = capability <= 80 ? 64 : 128;
    if (precision == SDS_FLOAT32)
        return floats;
    const double doubles = floats / attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, error);
    return capability == 80 || capability == 90 ? 2 * doubles : doubles;
}

/* A multiply-add is two flops, and the bus carries data twice in a cycle. Clocks are in kHz. */
Status derive_cuda_ceilings(SDSType precision, Ceilings *ceilings)
{
    cudaError_t error = cudaSuccess;
    const double lanes =
        attribute(cudaDevAttrMultiProcessorCount, &error) * lanes_per_cycle(precision, &error);
    const double bus_bytes = attribute(cudaDevAttrGlobalMemoryBusWidth, &error) / 8;
    *ceilings =
        (Ceilings){.flop_rate = 2e3 * attribute(cudaDevAttrClockRate, &error) * lanes,
                   .byte_rate = 2e3 * attribute(cudaDevAttrMemoryClockRate, &error) * bus_bytes,
                   .cache_bytes = attribute(cudaDevAttrL2CacheSize, &error),
                   .source = "nominal"};
    return check_cuda(error);
}
