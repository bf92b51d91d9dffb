/* A quick test of a pivot, in integers. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "runtime/cpu/variant.h"
#include "runtime/integers.h"

typedef __typeof__(_Generic((real)0, double : (uint64_t)0, float : (uint32_t)0)) Bits;

enum { SIGN_BIT = 8 * sizeof(real) - 1 };

INLINE Bits bits_of(real value)
{
    Bits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* An ordinary pivot is neither replaced nor failed, so it needs no closer look. Positive numbers
 * are ordered as their bits are, with infinity, NaN and the negative ones above them. */
typedef struct {
    Bits mask; /* clears the sign, if either will do */
    Bits least, count;
} OrdinaryPivots;

INLINE OrdinaryPivots pivots_above(real size, bool must_be_positive)
{
    const Bits least = (Bits)lesser((int64_t)bits_of(size) + 1, (int64_t)bits_of(INFINITY));
    return (OrdinaryPivots){~(Bits)0 >> !must_be_positive, least, bits_of(INFINITY) - least};
}

INLINE bool is_ordinary(real pivot, OrdinaryPivots ordinary)
{
    return (bits_of(pivot) & ordinary.mask) - ordinary.least < ordinary.count;
}
