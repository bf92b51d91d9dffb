#include "number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXACT_DIGITS = 19 }; /* always fit 64 bits */

static const long double powers_of_ten[] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,  1e10L, 1e11L,
    1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L,
    1e24L, 1e25L, 1e26L, 1e27L, 1e28L, 1e29L, 1e30L, 1e31L, 1e32L, 1e33L, 1e34L, 1e35L,
    1e36L, 1e37L, 1e38L, 1e39L, 1e40L, 1e41L, 1e42L, 1e43L, 1e44L, 1e45L, 1e46L, 1e47L};

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

size_t scan_count(const char *text, int64_t *value)
{
    size_t length = 0;
    int64_t sum = 0;
    for (; text[length] >= '0' && text[length] <= '9'; length++)
        sum = sum < INT64_MAX / 10 ? 10 * sum + (text[length] - '0') : INT64_MAX;
    *value = sum;
    return length;
}

static const char *append_digits(const char *cursor, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; *cursor >= '0' && *cursor <= '9'; cursor++)
        sum = 10 * sum + (uint64_t)(*cursor - '0');
    *digits = sum;
    return cursor;
}

/* Fortran drops the letter before an exponent of three digits. */
static size_t scan_exponent(const char *text, bool after_point, int64_t *exponent)
{
    const bool lettered = *text == 'e' || *text == 'E' || *text == 'd' || *text == 'D';
    const char *sign = text + lettered, *digits = sign + is_sign(*sign);
    int64_t size = 0;
    const size_t length = scan_count(digits, &size);
    if (lettered ? length == 0 : !(after_point && length == 3))
        return 0;
    size = size < INT32_MAX ? size : INT32_MAX;
    *exponent = *sign == '-' ? -size : size;
    return (size_t)(digits - text) + length;
}

/* A long double holds digits * 10^exponent to within two of its own roundings. If all values
 * that near round to one double, that is the answer. Else, and where long double is no wider than
 * double, this returns false. */
static bool convert_quickly(uint64_t digits, int64_t exponent, double *value)
{
    if (llabs(exponent) >= (int64_t)(sizeof powers_of_ten / sizeof *powers_of_ten))
        return false;
    const long double power = powers_of_ten[llabs(exponent)];
    const long double near = exponent < 0 ? digits / power : digits * power;
    *value = (double)(near * (1 - 4 * LDBL_EPSILON));
    return *value == (double)(near * (1 + 4 * LDBL_EPSILON));
}

/* Respells the exponent as strtod takes it. */
static double convert_exactly(const char *first, const char *end, int64_t exponent)
{
    char *spelling = NULL;
    if (asprintf(&spelling, "%.*se%lld", (int)(end - first), first, (long long)exponent) < 0)
        return NAN;
    const double value = strtod(spelling, NULL);
    free(spelling);
    return value;
}

size_t scan_real(const char *text, double *value)
{
    const char *first = text + is_sign(*text);
    uint64_t digits = 0;
    const char *point = append_digits(first, &digits);
    const bool has_point = *point == '.';
    const char *end = has_point ? append_digits(point + 1, &digits) : point;
    const int64_t count = end - first - has_point, decimals = end - point - has_point;
    if (count == 0)
        return 0;

    int64_t exponent = 0;
    const size_t exponent_length = scan_exponent(end, has_point, &exponent);
    double size = 0;
    if (count > EXACT_DIGITS || !convert_quickly(digits, exponent - decimals, &size))
        size = convert_exactly(first, end, exponent);
    *value = *text == '-' ? -size : size;
    return (size_t)(end - text) + exponent_length;
}
