/* Which rows of a matrix [H J'; J -C] are primal and which dual, from its values alone. */
#pragma once

#include "files/files.h"

/* Guesses each row's block in a KKT matrix. A poor guess can fail a shifted factorization; it
 * cannot make an answer wrong. */
void infer_signs(const SparseMatrix *matrix, int32_t *signs);
