/* One build of the CPU's kernels.
 * meson.build defines REAL, VECTOR_BYTES, and VARIANT, which ends every external name. */
#pragma once

#if VECTOR_BYTES > 16
#include <immintrin.h>
#endif

#define JOIN(name, variant) name##_##variant
#define EXPAND_AND_JOIN(name, variant) JOIN(name, variant)
#define IN_VARIANT(name) EXPAND_AND_JOIN(name, VARIANT)

/* For functions that take a constant size, and for loops over it. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

/* Makes the compiler hold a pointer as it is, where it would work it out again in an inner loop. */
#define KEEP_IN_REGISTER(pointer) __asm__("" : "+r"(pointer))

typedef REAL real;
