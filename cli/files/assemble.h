/* From a file's entries to a sorted lower triangle, or to dense vectors. */
#pragma once

#include "entries.h"

/* Sorts the entries, adds up duplicates and checks the symmetry. */
bool assemble_matrix(const Entries *entries, FileError *error, SparseMatrix *matrix);
bool assemble_vectors(const Entries *entries, int32_t n, FileError *error, Vectors *vectors);
