/* The emulator's stand-in for CUDA C++: qualifiers, vector types, arithmetic and atomics. */
#pragma once

#include <algorithm>
#include <cstring>
#include <math.h>
#include <type_traits>

#include "cuda_runtime_api.h"
#include "emulator.h"
#include "warp_operations.hpp"

#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

/* As aligned as on the device, so that UBSan finds the loads that would fault there. */
template <typename Scalar>
struct alignas(2 * sizeof(Scalar)) EmulatedPair {
    Scalar x, y;
};

template <typename Scalar>
struct alignas(4 * sizeof(Scalar)) EmulatedQuad {
    Scalar x, y, z, w;
};

using double2 = EmulatedPair<double>;
using float2 = EmulatedPair<float>;
using int2 = EmulatedPair<int>;
using uint2 = EmulatedPair<unsigned>;
using float4 = EmulatedQuad<float>;
using int4 = EmulatedQuad<int>;
using uint4 = EmulatedQuad<unsigned>;

namespace emulator
{

template <typename To, typename From>
To same_bits(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

/* Only one fiber runs at a time, so any update is atomic. */
template <typename Value>
Value exchange(Value *word, Value replacement)
{
    const Value before = *word;
    *word = replacement;
    yield_after_signal();
    return before;
}

/* With a factor of 1 or -1 this is how a kernel writes a plain addition. */
template <typename Real>
Real multiply_add(Real a, Real b, Real c)
{
    if (is_counting && fabs(a) != 1)
        emulator_count(EMULATOR_OPERATIONS);
    return fma(a, b, c);
}

} // namespace emulator

#define fma emulator::multiply_add

template <typename A, typename B>
std::common_type_t<A, B> min(A a, B b)
{
    if constexpr (std::is_floating_point_v<A>)
        return fmin(a, b);
    else
        return std::min<std::common_type_t<A, B>>(a, b);
}

template <typename A, typename B>
std::common_type_t<A, B> max(A a, B b)
{
    if constexpr (std::is_floating_point_v<A>)
        return fmax(a, b);
    else
        return std::max<std::common_type_t<A, B>>(a, b);
}

/* clang-format off */
inline double2 make_double2(double x, double y) { return {x, y}; }
inline float2 make_float2(float x, float y) { return {x, y}; }
inline int2 make_int2(int x, int y) { return {x, y}; }
inline uint2 make_uint2(unsigned x, unsigned y) { return {x, y}; }
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
inline int4 make_int4(int x, int y, int z, int w) { return {x, y, z, w}; }
inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w) { return {x, y, z, w}; }

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(unsigned bits) { return bits ? __builtin_ctz(bits) + 1 : 0; }
inline int __ffsll(unsigned long long bits) { return bits ? __builtin_ctzll(bits) + 1 : 0; }
inline int __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(unsigned long long bits) { return bits ? __builtin_clzll(bits) : 64; }

inline long long __double_as_longlong(double x) { return emulator::same_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return emulator::same_bits<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __float_as_int(float x) { return emulator::same_bits<int>(x); }
inline float __int_as_float(int x) { return emulator::same_bits<float>(x); }
inline unsigned __float_as_uint(float x) { return emulator::same_bits<unsigned>(x); }
inline float __uint_as_float(unsigned x) { return emulator::same_bits<float>(x); }

inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __fma_rn(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline double __drcp_rn(double x) { return 1 / x; }
inline float __frcp_rn(float x) { return 1 / x; }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }

template <typename T> T __ldg(const T *address) { return *address; }
template <typename T> T __ldcg(const T *address) { return *address; }
inline void __threadfence() {}

/* The word alone decides an atomic's type. */
template <typename T> using Operand = std::common_type_t<T>;
template <typename T> T atomicExch(T *word, Operand<T> x) { return emulator::exchange(word, x); }
template <typename T> T atomicAdd(T *word, Operand<T> x) { return atomicExch(word, *word + x); }
template <typename T> T atomicSub(T *word, Operand<T> x) { return atomicExch(word, *word - x); }
template <typename T> T atomicOr(T *word, Operand<T> x) { return atomicExch(word, *word | x); }
template <typename T> T atomicAnd(T *word, Operand<T> x) { return atomicExch(word, *word & x); }
template <typename T> T atomicMin(T *word, Operand<T> x) { return atomicExch(word, min(*word, x)); }
template <typename T> T atomicMax(T *word, Operand<T> x) { return atomicExch(word, max(*word, x)); }
/* clang-format on */

template <typename T>
T atomicCAS(T *word, Operand<T> expected, Operand<T> replacement)
{
    return atomicExch(word, *word == expected ? replacement : *word);
}
