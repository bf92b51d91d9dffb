/* The blank-separated fields of a line. Each take_ moves *cursor past one field, or says what is
 * wrong with it. */
#pragma once

#include <math.h>

#include "text.h"

enum { LARGEST_ORDER = INT32_MAX - 1 };

/* A finite number. */
bool take_value(Text *text, char **cursor, double *value);

/* An index from 1 to `limit`, which it gives from 0. `what` is "row" or "column". */
bool take_index(Text *text, char **cursor, const char *what, int32_t limit, int32_t *index);

/* The same for a number from `base`, which was read on that line. */
bool to_index(FileError *error, int64_t line, const char *what, double number, int base,
              int32_t limit, int32_t *index);

static inline bool is_count(double number)
{
    return number >= 0 && number == floor(number);
}

/* Of a number that is one. */
static inline int64_t to_count(double number)
{
    return number < 0x1p63 ? (int64_t)number : INT64_MAX;
}

/* Digits alone. The caller names the fault. */
bool take_count(char **cursor, int64_t *count);

/* Whether only blanks and a comment are left. */
bool at_line_end(char *cursor);

/* Fails unless that is so. */
bool take_line_end(Text *text, char *cursor);

/* Ends the next field with a NUL and returns it; it is empty at the line's end. */
char *cut_field(char **cursor);

int64_t count_fields(char *cursor);
