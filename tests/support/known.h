/* Symmetric systems whose solution, inertia and determinant are known by construction. All their
 * numbers are small integers times powers of two, and so are exact in float too. */
#pragma once

#include "support/fixture.h"

typedef struct {
    TestMatrix matrix;
    SDSInertia inertia;
    double log_det;          /* of a regular matrix */
    double *x, *b;           /* A x = b */
    double *outside;         /* a right-hand side outside the range, if the matrix is singular */
    double *x_unit, *b_unit; /* in these units, x and b are small integers */
    bool has_trap;
} Known;

typedef enum {
    ANY_SHAPE,
    SADDLE_POINT, /* [H J'; J 0], with the rows shuffled */
    BIPARTITE     /* the same with H = 0, but for the singles: the other pivots must be 2 x 2 */
} Shape;

/* A = M D M'. D is block diagonal, and M is a product of layers, each of which adds some rows to
 * others. A layer multiplies the condition number by less than 7. */
typedef struct {
    Shape shape;
    int32_t singles, pairs, zeros; /* D's blocks: [d], [h d; d 0] and [0] */
    int32_t layers;
    bool is_sparse; /* x has zeros, so that all the terms of some rows are zero */
} Recipe;

Known known_draw(Recipe recipe, Random *random);

/* A matrix that the test has built, with integers for x. */
Known known_from(TestMatrix matrix, int64_t positive, int64_t negative, Random *random);

/* Regular, of order 3, and with no zero on its diagonal. Yet its second pivot is zero in any order,
 * so a matrix that contains it needs pivoting, unless that pivot is replaced. */
Known known_trap(Random *random);

/* Makes the replacement too small to invert. known_check does this for a matrix with a trap. */
void spring_traps(SDSSolver *solver);

/* The two side by side, with `links` explicit zeros between them. */
Known known_join(Known first, Known second, int32_t links, Random *random);

/* Stores every zero, which makes one front of the matrix. */
void known_make_dense(Known *known);

/* Gives each unknown a unit from 2^-most to 2^most. */
void known_change_units(Known *known, int32_t most, Random *random);

/* Multiplies x and b by 2^power. */
void known_magnify(Known *known, int32_t power);

/* Asserts the inertia, and that it is confirmed or, for a singular matrix, borderline. */
void assert_known_inertia(const Fixture *fixture, const Known *known);

/* Asserts that x is right in each unknown's unit; or if the matrix is singular, that the residual
 * is small in each equation's. */
void assert_known_solution(const Fixture *fixture, const Known *known, const double *x);

/* Factors, solves and asserts all the above, and that `outside` has no solution. */
void known_check(const Fixture *fixture, const Known *known);
