/* The benchmark's patterns: from a file, or made to a size. */
#pragma once

#include "files/files.h"

/* What a name may be, for the usage message. */
extern const char pattern_names[];

/* The values make the matrix diagonally dominant. Says why it fails on stderr. Free the result with
 * free_matrix. */
bool load_pattern(const char *name, SparseMatrix *matrix);
