/* What a solver gives the benchmark. Each file in solvers/ defines these for one solver, and is
 * linked with driver.c into a program of its own, so that memory and libraries stay apart. */
#pragma once

#include "files/files.h"

typedef struct {
    const SparseMatrix *matrix; /* its values change between factorizations */
    bool definite;
    bool indefinite; /* may need pivoting; with neither flag, it factors in any order */
    int32_t threads;
    const char *setting; /* one of solver_settings; on a GPU several, with commas between them */
} Problem;

/* The settings that are worth trying, and then NULL. Those of a peer that start with "pivoting"
 * are for an indefinite problem, and its others are not. */
extern const char *const solver_settings[];

/* The solver's version, and the kernels that it runs. Valid after the analysis. */
void print_solver_version(void);

/* Each returns false if the solver cannot do it. */
bool solver_analyze(const Problem *problem);
bool solver_factorize(void);
bool solver_solve(double *x, double *b);

/* Copies the values into a layout of the solver's own, if it needs one. This is not timed, since
 * a caller could write them there in the first place. */
void solver_take_values(void);

/* A factorization calls this if it finds the number of negative eigenvalues. */
void report_inertia(int64_t negative);

/* Zeroed memory that lasts as long as the program. Ends the program if there is none. */
void *allocate(int64_t count, size_t element_bytes);

/* The upper triangle of P A P' by columns, where position[i] is row i's new place, or i if
 * `position` is NULL. Entry k of the matrix goes to place[k]. */
void upper_triangle(const SparseMatrix *matrix, const int32_t *position, SparseMatrix *upper,
                    int32_t *place);
