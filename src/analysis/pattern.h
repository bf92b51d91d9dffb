/* The caller's matrix, in any format, as one checked and sorted triangle. */
#pragma once

#include "runtime/memory.h"

enum { NO_SOURCE = -1 };

/* Each position once, in lines whose indices ascend. The lines are rows or columns, as the caller
 * had them; by symmetry it does not matter which. A diagonal entry is there if the caller stored
 * it. Indices are 0-based, in the caller's numbering. */
typedef struct {
    Pool pool;
    int32_t n;
    int32_t value_count; /* the length of the caller's value array */
    int32_t *start;      /* n + 1 */
    int32_t *index;
    int32_t *source; /* the entry's first place in the caller's value array; NULL if its own */

    /* The positions that the caller stored more than once. The value of the d-th is the sum over
     * the places duplicate_source[duplicate_start[d] .. duplicate_start[d + 1]), which ascend; the
     * first of them is the position's `source`. */
    int32_t duplicate_count;
    int32_t *duplicate_start;
    int32_t *duplicate_source;

    /* For each of the caller's values, the source of its position or of the mirror image, or
     * NO_SOURCE if the view reads neither. NULL if each is its own. */
    int32_t *source_of_value;
} Pattern;

static inline int32_t pattern_entries(const Pattern *pattern)
{
    return pattern->start[pattern->n];
}

static inline int32_t source_of_entry(const Pattern *pattern, int32_t entry)
{
    return pattern->source ? pattern->source[entry] : entry;
}

static inline bool has_diagonal(const Pattern *pattern, int32_t line)
{
    const int32_t first = pattern->start[line], end = pattern->start[line + 1];
    return first < end && (pattern->index[first] == line || pattern->index[end - 1] == line);
}
