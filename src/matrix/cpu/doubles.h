/* Vectors of doubles, whatever the value type. They are filled by scalar loads, so wider ones
 * would gain nothing. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "runtime/cpu/variant.h"

enum { WIDTH = VECTOR_BYTES > 16 ? 4 : 2 };

typedef double Doubles __attribute__((vector_size(WIDTH * sizeof(double))));
typedef int64_t Choice __attribute__((vector_size(WIDTH * sizeof(double))));
typedef real Reals __attribute__((vector_size(WIDTH * sizeof(real))));
typedef int32_t Integers __attribute__((vector_size(WIDTH * sizeof(int32_t))));

/* A vector of an expression in `lane`. */
#if VECTOR_BYTES > 16
#define EACH_LANE(of)                                                                              \
    {                                                                                              \
        of(0), of(1), of(2), of(3)                                                                 \
    }
#else
#define EACH_LANE(of)                                                                              \
    {                                                                                              \
        of(0), of(1)                                                                               \
    }
#endif

INLINE Doubles all_lanes(double value)
{
    return value - (Doubles){0};
}

INLINE Choice first_lanes(int count)
{
#define LANE(lane) (-((lane) < count))
    return (Choice)EACH_LANE(LANE);
#undef LANE
}

/* A bit for each. */
INLINE uint32_t lanes_of(Choice chosen)
{
#if VECTOR_BYTES > 16
    return _mm256_movemask_pd((Doubles)chosen);
#else
    return (chosen[0] & 1) | (chosen[1] & 2);
#endif
}

/* Zeroes the other lanes, whatever they hold. */
INLINE Doubles only(Choice chosen, Doubles v)
{
    return (Doubles)((Choice)v & chosen);
}

INLINE Doubles either(Choice chosen, Doubles yes, Doubles no)
{
#if VECTOR_BYTES > 16
    return _mm256_blendv_pd(no, yes, (Doubles)chosen);
#else
    return (Doubles)(((Choice)yes & chosen) | ((Choice)no & ~chosen));
#endif
}

INLINE Doubles magnitudes(Doubles v)
{
    return (Doubles)((Choice)v & INT64_MAX);
}

INLINE Doubles largest_of(Doubles a, Doubles b)
{
#if VECTOR_BYTES > 16
    return _mm256_max_pd(a, b);
#else
    return either(a > b, a, b);
#endif
}

/* a b + c, rounded once. */
INLINE Doubles fused(Doubles a, Doubles b, Doubles c)
{
#if VECTOR_BYTES > 16
    return _mm256_fmadd_pd(a, b, c);
#else
    return (Doubles){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

INLINE Doubles gather(const real *array, const int32_t index[WIDTH])
{
#define LANE(lane) array[index[lane]]
    return (Doubles)EACH_LANE(LANE);
#undef LANE
}

/* These two move the first `count` lanes; the others load as 0. */

INLINE Doubles load_reals(const real *array, int count)
{
    Reals v = {0};
    memcpy(&v, array, count * sizeof(real));
    return __builtin_convertvector(v, Doubles);
}

INLINE void store_reals(real *array, int count, Doubles v)
{
    const Reals rounded = __builtin_convertvector(v, Reals);
    memcpy(array, &rounded, count * sizeof(real));
}

INLINE Doubles load_at(const void *vector, int32_t row, int count)
{
    return load_reals((const real *)vector + row, count);
}

INLINE void store_at(void *vector, int32_t row, int count, Doubles v)
{
    store_reals((real *)vector + row, count, v);
}

INLINE double total_of(Doubles v)
{
    double sum = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        sum += v[lane];
    return sum;
}

INLINE double largest_lane(Doubles v)
{
    double largest = v[0];
    for (int lane = 1; lane < WIDTH; lane++)
        largest = v[lane] > largest ? v[lane] : largest;
    return largest;
}

/* Calls step(row, count, ...) on the rows [first, end), WIDTH at a time and then the rest. */
#define FOR_VECTORS(first, end, step, ...)                                                         \
    do {                                                                                           \
        int32_t next_row = (first);                                                                \
        for (; (end)-next_row >= WIDTH; next_row += WIDTH)                                         \
            step(next_row, WIDTH, __VA_ARGS__);                                                    \
        if (next_row < (end))                                                                      \
            step(next_row, (end)-next_row, __VA_ARGS__);                                           \
    } while (0)
