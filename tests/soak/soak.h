/* The soak test: two unrelated systems with one pattern are solved in turn, many times, and every
 * solution must repeat the first to the bit. A read that overtakes its write finds the other
 * system's numbers, so a rare race shows.
 *
 *   SDS_SOAK_MATRIX    a file with the pattern; by default a small 3-D grid
 *   SDS_SOAK_TURNS     the number of factorizations; by default a few
 *   SDS_SOAK_SECONDS   after which a test takes no more turns; by default no limit */
#pragma once

#include "support/fixture.h"

typedef struct {
    TestMatrix matrices[2];
    const double *b[2]; /* `columns` right-hand sides each */
    int32_t columns;
    double *first_x[2];
    double *x; /* for the test to fill on each turn */
} Soak;

TestMatrix soak_pattern(void);

/* Whether to take this turn, which costs `cost` plain ones. If not, it prints how many were taken.
 * Each system comes at least twice. */
bool soak_goes_on(int32_t turn, int32_t cost);

/* Gives the pattern two sets of positive definite values. Rows from `primal_rows` on are
 * constraints instead, with a zero diagonal. */
Soak soak_create(const TestMatrix *pattern, int32_t primal_rows, int32_t columns, Random *random);

/* Turn k solves system k % 2. Asserts that soak->x does so on the first turns, and that it has
 * the same bits on all later ones. */
void soak_check(const Soak *soak, int32_t turn);
