/* The host twin of src/runtime/cuda/primitives.cuh, which says what each function means.
 * Fibers see each other's writes at once, so release and acquire are only places to take turns. */
#pragma once

#include <atomic>
#include <cuda_runtime.h>
#include <stdint.h>

#include "emulator.h"
#include "streams.hpp"

inline uint32_t load_relaxed(const uint32_t *word)
{
    emulator::yield_before_poll();
    return *word;
}

inline uint32_t load_acquire(const uint32_t *word)
{
    return load_relaxed(word);
}

inline void add_release(uint32_t *word, uint32_t amount)
{
    atomicAdd(word, amount);
}

inline uint32_t fetch_add_acquire_release(uint32_t *word, uint32_t amount)
{
    return atomicAdd(word, amount);
}

inline void pause_nanoseconds(uint32_t /*time*/)
{
}

/* Each reading takes a nanosecond, so the clock tells the order of events and nothing else. */
inline unsigned long long device_nanoseconds()
{
    static std::atomic<unsigned long long> time{0};
    return ++time;
}

/* The read lets AddressSanitizer check the address. */
inline void prefetch(const void *address)
{
    (void)*static_cast<const volatile char *>(address);
}

/* The instruction reads and writes only the upper words. */
inline double rough_reciprocal(double value)
{
    const auto upper_word = [](double x) {
        return fabs(x) < 0x1p-1022 ? 0
                                   : __longlong_as_double(__double_as_longlong(x) & -(1LL << 32));
    };
    return upper_word(1 / upper_word(value));
}

inline uint32_t afresh(uint32_t value)
{
    return value;
}

template <typename Real>
inline void load_early(const Real *pair, Real &first, Real &second)
{
    if (reinterpret_cast<uintptr_t>(pair) % (2 * sizeof(Real)) != 0)
        emulator::fault("a pair in shared memory is not aligned");
    first = pair[0];
    second = pair[1];
}

template <typename Layout>
inline Layout &shared_memory()
{
    return *static_cast<Layout *>(emulator::shared_bytes);
}

#define SDS_HAS_FP64_MMA 1

namespace emulator
{

struct Multiply {
    double *c;
    const double *a;
    double b;

    template <typename OfLane>
    void finish(OfLane of_lane, uint32_t lanes, int lane)
    {
        if (lanes != ~0U)
            fault("a matrix product needs all the lanes of its warp");
        const int g = lane / 4, t = lane % 4;
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++)
                for (int k = 0; k < 4; k++)
                    c[2 * i + j] += of_lane(4 * g + k).a[i] * of_lane(4 * (2 * t + j) + k).b;
    }
};

} // namespace emulator

inline void multiply_16x8x4(double (&c)[4], const double (&a)[2], double b)
{
    for (int i = 0; emulator::is_counting && i < 16 * 8 * 4 / emulator::LANES; i++)
        emulator_count(EMULATOR_OPERATIONS);
    emulator::together(~0U, emulator::Multiply{c, a, b});
}

template <typename Arguments>
inline cudaError_t launch(void (*kernel)(Arguments), int blocks, int threads, size_t shared_bytes,
                          void *stream, Arguments arguments, int64_t members = 1)
{
    return emulator::enqueue_grid(
        static_cast<cudaStream_t>(stream),
        {blocks, threads, shared_bytes, [=] { kernel(arguments); }, static_cast<int>(members)});
}

inline cudaError_t load_kernel(void (* /*kernel*/)())
{
    return emulator::report(static_cast<cudaError_t>(emulator_settings.loading_error));
}

template <typename Arguments>
inline cudaError_t resident_blocks(void (* /*kernel*/)(Arguments), int threads, size_t shared_bytes,
                                   int *blocks)
{
    *blocks = emulator::blocks_per_multiprocessor(threads, shared_bytes);
    return cudaSuccess;
}
