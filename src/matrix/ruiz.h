/* Ruiz's equilibration, on binary exponents alone. Both back ends use these rules, though
 * the CPU finds a row's largest entry by value, and so differs where a number is not normal.
 *
 * A sweep divides each row and column by the square root of its largest entry, rounded to a power
 * of two. After the first sweep every entry is below 2, and scales only grow. So a row that has an
 * entry of at least 1/2 is settled: no later sweep changes its scale, or needs to visit it. */
#pragma once

#include <string.h>

#include "matrix/row_sum.h"

/* Each sweep halves a row's distance from 1, counted in binary digits. */
enum { RUIZ_SWEEPS = 10 };

/* The exponent of a number that says nothing of scale: zero, subnormal, infinite or NaN. It stays
 * below LEAST_EXPONENT whatever powers are added to it. */
enum { NO_EXPONENT = -16384, LEAST_EXPONENT = -8192 };

enum { EXPONENT_BIAS = DBL_MAX_EXP - 1, FRACTION_BITS = DBL_MANT_DIG - 1, EXPONENT_MASK = 0x7ff };

/* floor(log2 |value|) */
SDS_ANYWHERE int32_t exponent_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int32_t field = (int32_t)(bits >> FRACTION_BITS) & EXPONENT_MASK;
    return field == 0 || field == EXPONENT_MASK ? NO_EXPONENT : field - EXPONENT_BIAS;
}

SDS_ANYWHERE double power_of_two(int32_t power)
{
    const uint64_t bits = (uint64_t)(power + EXPONENT_BIAS) << FRACTION_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Within this power, either way, the product of two scales is a normal number. */
SDS_ANYWHERE int32_t power_limit(size_t value_bytes)
{
    return (value_bytes == sizeof(float) ? FLT_MAX_EXP : DBL_MAX_EXP) / 2 - 1;
}

/* By how much a sweep lowers the power of a row whose largest scaled entry has this exponent. */
SDS_ANYWHERE int32_t ruiz_step(int32_t largest)
{
    return (largest + (largest > 0)) / 2;
}

/* A row's power after a sweep. `reach` is its largest exponent under the scales of the columns
 * alone, and `shift` the exponent of the caller's shift. */
SDS_ANYWHERE int32_t next_power(int32_t power, int32_t reach, int32_t shift, int32_t limit)
{
    const int32_t largest = (reach > shift + power ? reach : shift + power) + power;
    const int32_t next = power - (largest > LEAST_EXPONENT ? ruiz_step(largest) : 0);
    return next > limit ? limit : next < -limit ? -limit : next;
}
