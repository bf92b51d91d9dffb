/* The vectors of one build of the kernels. */
#pragma once

#include <stdint.h>

#include "fused/cpu/layout.h"
#include "runtime/cpu/variant.h"

typedef real Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__(_Generic((real)0, double : (int64_t)0, float : (int32_t)0)) MaskLane;
typedef MaskLane Mask __attribute__((vector_size(VECTOR_BYTES)));

enum { LANES = VECTOR_BYTES / sizeof(real) };

/* Asks the second-level cache for whatever lies `distance` bytes past some vectors. */
INLINE void prefetch_ahead(const Vector *vectors, const int count, const int64_t distance)
{
    UNROLLED
    for (int i = 0; i < count; i += 64 / VECTOR_BYTES)
        __builtin_prefetch((const char *)(vectors + i) + distance, 0, 2);
}

/* The same for the first-level cache. It also takes the lines away from any core that has read
 * them, which would otherwise hold up each store. */
INLINE void prefetch_to_write(const Vector *vectors, const int count, const int64_t distance)
{
    UNROLLED
    for (int i = 0; i < count; i += 64 / VECTOR_BYTES)
        __builtin_prefetch((const char *)(vectors + i) + distance, 1);
}

/* For a few vectors, at least one. It goes on as far as room_to_clear says. */
INLINE void clear_vectors(Vector *vectors, int64_t count)
{
    const Vector *end = vectors + count;
    do {
        UNROLLED
        for (int i = 0; i < CLEARED_VALUES / LANES; i++)
            *vectors++ = (Vector){0};
        __asm__(""); /* Or the compiler would call memset, which takes longer to start. */
    } while (vectors < end);
}

INLINE Vector lane_numbers(void)
{
    static const real numbers[16]
        __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const Vector *)numbers;
}

/* Zeroes the other lanes, whatever they hold. */
INLINE Vector keep_lanes(Vector v, Mask mask)
{
    return (Vector)((Mask)v & mask);
}

/* Lane i gets lane source[i] of the two vectors laid end to end. */
INLINE Vector shuffle(Vector first, Vector second, Mask source)
{
#ifdef __clang__
    Vector result = {0};
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = (source[lane] < LANES ? first : second)[source[lane] % LANES];
    return result;
#else
    return __builtin_shuffle(first, second, source);
#endif
}

/* Adds the lanes by halves. */
INLINE real sum_lanes(Vector v)
{
    typedef real Part __attribute__((vector_size(16)));
    union {
        Vector whole;
#if VECTOR_BYTES == 64
        real __attribute__((vector_size(32))) halves[2];
#endif
        Part parts[VECTOR_BYTES / 16];
    } u = {v};
#if VECTOR_BYTES == 64
    u.halves[0] += u.halves[1];
#endif
    const Part part = VECTOR_BYTES > 16 ? u.parts[0] + u.parts[VECTOR_BYTES > 16] : u.parts[0];
    const int last = sizeof part / sizeof(real) - 1;
    return last == 1 ? part[0] + part[1] : (part[0] + part[last - 1]) + (part[1] + part[last]);
}

/* A Spread moves consecutive rows to chosen lanes, and zeroes the rest. The rows start at lane
 * `first` of one vector and may run on into a second. `lanes` has a bit for each chosen lane. */
#if VECTOR_BYTES == 64

typedef struct {
    __m512i source;
    uint16_t lanes;
} Spread;

INLINE Spread make_spread(uint32_t lanes, int32_t first)
{
    if (LANES == 8) {
        const __m512i rows = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7) + first;
        return (Spread){_mm512_maskz_expand_epi64(lanes, rows), lanes};
    }
    const __m512i rows =
        _mm512_add_epi32(_mm512_cvttps_epi32((__m512)lane_numbers()), _mm512_set1_epi32(first));
    return (Spread){_mm512_maskz_expand_epi32(lanes, rows), lanes};
}

INLINE Vector spread_rows(const Spread *spread, const Vector *one, const Vector *next)
{
    if (LANES == 8)
        return (Vector)_mm512_maskz_permutex2var_pd(spread->lanes, (__m512d)*one, spread->source,
                                                    (__m512d)*next);
    return (Vector)_mm512_maskz_permutex2var_ps(spread->lanes, (__m512)*one, spread->source,
                                                (__m512)*next);
}

#elif VECTOR_BYTES == 32

/* AVX2 permutes only 32-bit words across a whole vector. */
typedef int32_t Words __attribute__((vector_size(32)));

typedef struct {
    Words source, chosen, from_next;
} Spread;

enum { LANE_WORDS = 8 / LANES, NOT_CHOSEN = -64 };

/* For each set of lanes, the word that each word of the result comes from, if `first` is 0. */
#define SOURCE_OF(lanes, word)                                                                     \
    ((lanes) >> (word) / LANE_WORDS & 1                                                            \
         ? __builtin_popcount((lanes) % (1 << (word) / LANE_WORDS)) * LANE_WORDS +                 \
               (word) % LANE_WORDS                                                                 \
         : NOT_CHOSEN)
#define SOURCES_1(m)                                                                               \
    {                                                                                              \
        SOURCE_OF(m, 0), SOURCE_OF(m, 1), SOURCE_OF(m, 2), SOURCE_OF(m, 3), SOURCE_OF(m, 4),       \
            SOURCE_OF(m, 5), SOURCE_OF(m, 6), SOURCE_OF(m, 7)                                      \
    }
#define SOURCES_4(m) SOURCES_1(m), SOURCES_1((m) + 1), SOURCES_1((m) + 2), SOURCES_1((m) + 3)
#define SOURCES_16(m) SOURCES_4(m), SOURCES_4((m) + 4), SOURCES_4((m) + 8), SOURCES_4((m) + 12)
#define SOURCES_64(m)                                                                              \
    SOURCES_16(m), SOURCES_16((m) + 16), SOURCES_16((m) + 32), SOURCES_16((m) + 48)
static const int8_t word_sources[256][8] = {SOURCES_64(0), SOURCES_64(64), SOURCES_64(128),
                                            SOURCES_64(192)};

INLINE Spread make_spread(uint32_t lanes, int32_t first)
{
    const Words word = {0, 1, 2, 3, 4, 5, 6, 7};
    const Words source = (Words)_mm256_cvtepi8_epi32(_mm_loadu_si64(word_sources[lanes]));
    return (Spread){.source = source + first * LANE_WORDS,
                    .chosen = source > NOT_CHOSEN,
                    .from_next = word < first * LANE_WORDS};
}

INLINE Vector spread_rows(const Spread *spread, const Vector *one, const Vector *next)
{
    const __m256 rows = _mm256_blendv_ps((__m256)*one, (__m256)*next, (__m256)spread->from_next);
    return keep_lanes((Vector)_mm256_permutevar8x32_ps(rows, (__m256i)spread->source),
                      (Mask)spread->chosen);
}

#else

typedef struct {
    Mask chosen;
    int32_t source[LANES];
} Spread;

INLINE Spread make_spread(uint32_t lanes, int32_t first)
{
    Spread spread;
    Mask mask = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const int32_t chosen = (int32_t)(lanes >> lane & 1);
        mask[lane] = -chosen;
        spread.source[lane] = first * chosen;
        first += chosen;
    }
    spread.chosen = mask;
    return spread;
}

INLINE Vector spread_rows(const Spread *spread, const Vector *one, const Vector *next)
{
    Vector rows = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const uint32_t source = spread->source[lane];
        rows[lane] = ((const real *)(source < LANES ? one : next))[source % LANES];
    }
    return keep_lanes(rows, spread->chosen);
}

#endif
