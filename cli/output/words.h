/* Numbers as people read them. */
#pragma once

#include <stdint.h>

typedef struct {
    char text[512];
} Words;

/* As printf would print it, cut short if need be. */
Words phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As 1,234,567. */
Words grouped(int64_t count);

/* Three digits and a prefix, as 17.6 MB. */
Words amount(double value, const char *unit);

/* Three digits, in us, ms or s. */
Words duration(double ms);

/* A share of 1, as 42% or 0.4%. */
Words percent(double share);

/* As 1 front, or 1,234 fronts. */
Words counted(int64_t count, const char *noun);
