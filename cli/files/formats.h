/* From text to entries, in each format, and from entries to a matrix or vectors. */
#pragma once

#include "entries.h"

/* Both come before any line is taken. */
bool is_boeing(const Text *text);
bool parse_boeing(Text *text, Want want, Entries *entries);

/* `line` is the banner. */
bool is_market_banner(const char *line);
bool parse_market(Text *text, char *line, Want want, Entries *entries);

/* `line` is the first line of data. */
bool parse_triplets(Text *text, char *line, Entries *entries);
bool parse_bare_vector(Text *text, char *line, Entries *entries);

/* Sorts the entries, adds up duplicates and checks the symmetry. */
bool assemble_matrix(const Entries *entries, FileError *error, SparseMatrix *matrix);
bool assemble_vectors(const Entries *entries, int32_t n, FileError *error, Vectors *vectors);
