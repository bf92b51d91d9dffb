/* What every format is read into: a list of entries, in the file's order. */
#pragma once

#include "text.h"

typedef enum {
    STORED_WHOLE,     /* the header says that every entry is there */
    STORED_SYMMETRIC, /* the header says that an entry stands for its mirror image too */
    STORED_UNSTATED   /* no header: one triangle, or both */
} Storage;

typedef struct {
    int32_t row, column; /* from 0 */
    double value;
} Entry;

/* It grows with the entries that are really there, whatever a header declares. */
typedef struct {
    int32_t rows, columns;
    Storage storage;
    Entry *items;
    int32_t count;
    int64_t capacity;
} Entries;

bool add_entry(Text *text, Entries *entries, Entry entry);

/* Checks and stores the sizes that the current line declares. */
bool declare_sizes(Text *text, Want want, int64_t rows, int64_t columns, Entries *entries);

/* What a header says of the values, by the letters of Rutherford-Boeing, in lower case.
 * `field` is r (real), i (integer), c (complex) or p (pattern); `symmetry` is s (symmetric),
 * h (Hermitian), z (skew-symmetric) or u (none). */
bool declare_kind(Text *text, Want want, char field, char symmetry, Entries *entries);
