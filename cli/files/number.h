/* Decimal numbers, faster than strtod reads them. Each scan returns the number of characters that
 * it took, which is 0 if `text` does not start with a number. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Digits alone. A number that does not fit gives INT64_MAX. */
size_t scan_count(const char *text, int64_t *value);

/* Correctly rounded; infinite if too large, and NaN if memory ran out. Takes Fortran's exponents
 * too: 1.5D+03, 1.5-103. */
size_t scan_real(const char *text, double *value);
