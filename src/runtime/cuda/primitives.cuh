/* All that the kernels need beyond plain CUDA C: the inline PTX and the launch syntax. */
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

/* Device-scope accesses to a word that several blocks share. */

__device__ inline uint32_t load_relaxed(const uint32_t *word)
{
    uint32_t value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

__device__ inline uint32_t load_acquire(const uint32_t *word)
{
    uint32_t value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

__device__ inline void add_release(uint32_t *word, uint32_t amount)
{
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(word), "r"(amount) : "memory");
}

__device__ inline uint32_t fetch_add_acquire_release(uint32_t *word, uint32_t amount)
{
    uint32_t before;
    asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(word), "r"(amount)
                 : "memory");
    return before;
}

__device__ inline void pause_nanoseconds(uint32_t time)
{
    __nanosleep(time);
}

/* One clock for the whole device. On many GPUs it moves in steps of about a microsecond. */
__device__ inline unsigned long long device_nanoseconds()
{
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
    return time;
}

/* A hint to bring the line at a valid global address into L2. */
__device__ inline void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* 1 / value to about 20 bits, with no FP64 arithmetic. Subnormal numbers count as zero. */
__device__ inline double rough_reciprocal(double value)
{
    double rough;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(value));
    return rough;
}

/* Returns its argument. What follows from the result is worked out here, rather than before the
 * loops around, where it would take registers all through them. */
__device__ inline uint32_t afresh(uint32_t value)
{
    asm volatile("" : "+r"(value));
    return value;
}

/* Reads an aligned pair from shared memory here and now. The compiler would put off a plain load
 * until the branch that needs it, which then waits. */
__device__ inline void load_early(const double *pair, double &first, double &second)
{
    asm volatile("ld.volatile.shared.v2.f64 {%0, %1}, [%2];"
                 : "=d"(first), "=d"(second)
                 : "l"(__cvta_generic_to_shared(pair))
                 : "memory");
}

__device__ inline void load_early(const float *pair, float &first, float &second)
{
    asm volatile("ld.volatile.shared.v2.f32 {%0, %1}, [%2];"
                 : "=f"(first), "=f"(second)
                 : "l"(__cvta_generic_to_shared(pair))
                 : "memory");
}

/* The block's dynamic shared memory, aligned to 16 bytes. */
template <typename Layout>
__device__ inline Layout &shared_memory()
{
    extern __shared__ __align__(16) unsigned char shared_bytes[];
    return *reinterpret_cast<Layout *>(shared_bytes);
}

/* Whether multiply_16x8x4 exists for the architecture being compiled. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define SDS_HAS_FP64_MMA 1

/* C += A B over a whole warp, for a 16x4 A and a 4x8 B. With g = lane / 4 and t = lane % 4, a lane
 * holds a[i] = A(g + 8i, t), b = B(t, g) and c[2i + j] = C(g + 8i, 2t + j). */
__device__ inline void multiply_16x8x4(double (&c)[4], const double (&a)[2], double b)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(b));
#else
    for (int i = 0; i < 2; i++)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[2 * i]), "+d"(c[2 * i + 1])
            : "d"(a[i]), "d"(b));
#endif
}
#else
#define SDS_HAS_FP64_MMA 0
#endif

/* Enqueues a kernel whose one argument is a struct, on a row of `blocks` for each member. Before
 * CUDA 12.6, no overload of cudaLaunchKernel takes a pointer to a function. */
template <typename Arguments>
inline cudaError_t launch(void (*kernel)(Arguments), int blocks, int threads, size_t shared_bytes,
                          void *stream, Arguments arguments, int64_t members = 1)
{
    void *pointers[] = {&arguments};
    return cudaLaunchKernel(reinterpret_cast<const void *>(kernel),
                            dim3(blocks, static_cast<unsigned>(members)), dim3(threads), pointers,
                            shared_bytes, static_cast<cudaStream_t>(stream));
}

/* Loads a kernel on the current device, without running it. */
inline cudaError_t load_kernel(void (*kernel)())
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, reinterpret_cast<const void *>(kernel));
}

/* How many blocks of a kernel one multiprocessor holds at once. */
template <typename Arguments>
inline cudaError_t resident_blocks(void (*kernel)(Arguments), int threads, size_t shared_bytes,
                                   int *blocks)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
