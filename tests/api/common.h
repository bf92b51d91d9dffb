/* What the tests of the API share. */
#pragma once

#include <math.h>
#include <string.h>

#include "support/fixture.h"

void set_real(SDSSolver *solver, const char *name, double value);
double get_real(SDSSolver *solver, const char *name);
void set_text(SDSSolver *solver, const char *name, const char *text);
const char *get_text(SDSSolver *solver, const char *name);

/* Gives the solver the matrix's signs. */
void set_signs(const Fixture *fixture);

/* Gives a checked solver a shift that the inertia survives, and too few steps to refine it away.
 * So a saddle point pivots at its first solve. */
void weaken_fused_factor(SDSSolver *solver);

void assert_inertia(SDSSolver *solver, int64_t positive, int64_t negative, int64_t zero);

/* As the caller's kernels see it, in the back end's memory. */
SDSOutcome outcome_of(const Fixture *fixture);

/* Solves for a random right-hand side, and returns the backward error against `truth`. */
double solve_error(const Fixture *fixture, const TestMatrix *truth, Random *random);

/* Solves for one column, and returns the solve's status. */
SDSStatus try_solve(const Fixture *fixture, const double *b, double **x);

/* A x, in long double. */
double *product_of(const TestMatrix *matrix, const double *x);

TestMatrix matrix_copy(const TestMatrix *matrix);

/* A filled 2-D grid. */
TestMatrix filled_grid(int32_t side, SDSStructure structure, Random *random);

/* [0 J; J' H] with a positive definite H and a J of full rank: the duals come first, so the natural
 * order meets a zero pivot at once. */
TestMatrix saddle_point(int32_t duals, int32_t primals, Random *random);

/* Multiplies each row and column by its own power of two, up to 2^most either way. */
void scale_randomly(TestMatrix *matrix, int32_t most, Random *random);

/* A solver that reads the matrix's own arrays, in host memory. */
SDSSolver *host_solver(const TestMatrix *matrix, SDSStructure structure, SDSBackend backend);
