/* Telling mirror images that differ by rounding from those of a matrix that is not symmetric. */
#pragma once

#include "error.h"

/* A place where the upper triangle differs from the lower one, which the matrix holds. */
typedef struct {
    int32_t position, column;
    double upper;
} Mismatch;

/* Whether two values are equal but for rounding, judged by their own size alone. */
bool nearly_equal(double lower, double upper);

/* Judges each mismatch by its row and its column, and settles its value. `complaint` starts the
 * message if one is more than rounding. */
bool reconcile(SparseMatrix *matrix, const Mismatch *mismatches, int32_t count,
               const char *complaint, FileError *error);
