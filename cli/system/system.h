/* One system A x = b on the host, as the command line gives it. */
#pragma once

#include "arguments/options.h"

typedef struct {
    const char *path;
    SparseMatrix matrix;
    Vectors b;
    int32_t *signs; /* n: +1 primal, -1 dual, 0 unknown */
    bool signs_given;
    double delta_w, delta_c; /* part of A, as in the library */
} System;

/* Inputs that serve every matrix, and so are read once. Starts zeroed. */
typedef struct {
    Vectors rhs, signs;
} SharedInputs;

/* Reads the index-th matrix. Its signs are unknown unless given. Call free_system in any case. */
Status load_system(const Options *options, int32_t index, SharedInputs *shared, System *system);
void free_system(System *system);
void free_shared_inputs(SharedInputs *shared);

bool same_pattern(const SparseMatrix *a, const SparseMatrix *b);

/* What delta_w or delta_c adds to A's diagonal in a row. */
double diagonal_addition(const System *system, int32_t row);

/* y = A x */
void multiply(const System *system, const double *x, double *y);
