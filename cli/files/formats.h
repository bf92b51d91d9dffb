/* From text to entries, in each format, and from entries to a matrix or vectors. Where vectors are
 * wanted, n is their length. */
#pragma once

#include "entries.h"
#include "table.h"

/* Both come before any line is taken. */
bool is_boeing(const Text *text);
bool parse_boeing(Text *text, Want want, Entries *entries);

/* `line` is the banner. */
bool is_market_banner(const char *line);
bool parse_market(Text *text, char *line, Want want, Entries *entries);

/* What follows "# key:", or NULL for any other line. */
char *octave_value(char *line, const char *key);
/* `line` is the first variable's type. */
bool parse_octave(Text *text, char *line, Want want, int32_t n, Entries *entries);

/* The table holds the file's first rows; a parse reads the rest. */
bool is_iajaa(const Table *table);
bool parse_iajaa(Text *text, Table *table, Want want, Entries *entries);
bool parse_table_matrix(Text *text, Table *table, Want want, Entries *entries);
bool parse_table_vectors(Text *text, Table *table, int32_t n, Entries *entries);

/* The table is whole, and has three columns. */
bool table_to_triplets(Text *text, Table *table, Want want, Entries *entries);

/* Sorts the entries, adds up duplicates and checks the symmetry. */
bool assemble_matrix(const Entries *entries, FileError *error, SparseMatrix *matrix);
bool assemble_vectors(const Entries *entries, int32_t n, FileError *error, Vectors *vectors);
