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

/* A dense matrix's zeros are no part of its pattern; a vector's are kept, to show that its declared
 * size is real. */
bool add_dense_entry(Text *text, Want want, Entries *entries, Entry entry);

/* Checks and stores the sizes that a line declares. */
bool declare_sizes(FileError *error, int64_t line, Want want, int64_t rows, int64_t columns,
                   Entries *entries);

/* Checks the number of entries that a line declares. */
bool check_count(FileError *error, int64_t line, int64_t count);

/* What a header says of the values, by the letters of Rutherford-Boeing, in lower case.
 * `field` is r (real), i (integer), c (complex) or p (pattern); `symmetry` is s (symmetric),
 * h (Hermitian), z (skew-symmetric) or u (none). */
bool declare_kind(Text *text, Want want, char field, char symmetry, Entries *entries);
