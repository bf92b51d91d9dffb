/* A system whose right-hand side decides how many steps refinement takes.
 *
 * The matrix has a small grid, and blocks [0 1; 1 h]. Where the factor has -1/8 for that zero, a
 * plain step leaves about h / 8 of the block's error. */
#pragma once

#include "api/common.h"

typedef enum {
    AT_ONCE, /* b is zero outside the grid */
    QUICK,
    STEADY,
    SLOW, /* enough for GCR to take over, and yet the inertia's test passes */
    GRADE_COUNT
} Grade;

TestMatrix graded_matrix(Random *random);

/* `count` columns of n values. */
double *graded_columns(const Grade *grades, int32_t count, Random *random);

/* Analyses, and sets the parameter that puts -1/8 there under the setup's structure. */
Fixture graded_fixture(TestMatrix *matrix, Setup setup);
