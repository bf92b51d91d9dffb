#include <dmumps_c.h>
#include <limits.h>
#include <string.h>

#include "solver.h"

/* "pivoting" alone means MUMPS's defaults, and "ipopt" adds what Ipopt changes in them. */
const char *const solver_settings[] = {"amd",
                                       "metis",
                                       "pivoting",
                                       "pivoting amd",
                                       "pivoting ipopt",
                                       "pivoting ipopt amd",
                                       "pivoting ipopt metis",
                                       "pivoting ipopt amd unscaled",
                                       NULL};

enum { START = -1, ANALYSIS = 1, FACTORIZATION = 2, SOLVE = 3, COMM_WORLD = -987654 };

/* Places in `icntl`. */
enum {
    PRINT_LEVEL = 3,
    MATCHING = 5,
    ORDERING = 6,
    SCALING = 7,
    COMPRESSION = 11,
    SPARE_PERCENT = 13
};

/* Places in `infog`, and the statuses for a workspace that is too small. */
enum { STATUS = 0, NEGATIVE_PIVOTS = 11, FEW_INTEGERS = -8, FEW_REALS = -9 };

static DMUMPS_STRUC_C mumps;

void print_solver_version(void)
{
    printf("MUMPS %s", MUMPS_VERSION);
}

static bool run_job(int job)
{
    mumps.job = job;
    dmumps_c(&mumps);
    return mumps.infog[STATUS] >= 0;
}

/* It never refines. Unless the problem is indefinite, it does SDS's job and no more: no pivoting,
 * scaling or matching. */
bool solver_analyze(const Problem *problem)
{
    const SparseMatrix *a = problem->matrix;
    mumps =
        (DMUMPS_STRUC_C){.sym = problem->definite ? 1 : 2, .par = 1, .comm_fortran = COMM_WORLD};
    if (!run_job(START))
        return false;
    for (int stream = 0; stream <= PRINT_LEVEL; stream++)
        mumps.icntl[stream] = 0;
    if (!problem->indefinite || strstr(problem->setting, "unscaled")) {
        mumps.icntl[MATCHING] = mumps.icntl[SCALING] = 0;
        mumps.icntl[COMPRESSION] = 1; /* none */
    }
    if (strstr(problem->setting, "amd"))
        mumps.icntl[ORDERING] = 0;
    if (strstr(problem->setting, "metis"))
        mumps.icntl[ORDERING] = 5;
    if (!problem->indefinite)
        mumps.cntl[0] = 0; /* the pivot threshold */
    if (strstr(problem->setting, "ipopt")) {
        mumps.cntl[0] = 1e-6;
        mumps.icntl[SPARE_PERCENT] = 1000;
    }
    mumps.n = a->n;
    mumps.nnz = a->nnz;
    mumps.a = a->values;
    mumps.irn = allocate(a->nnz, sizeof *mumps.irn);
    mumps.jcn = allocate(a->nnz, sizeof *mumps.jcn);
    for (int32_t j = 0; j < a->n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++) {
            mumps.irn[k] = a->rows[k] + 1;
            mumps.jcn[k] = j + 1;
        }
    return run_job(ANALYSIS);
}

void solver_take_values(void)
{
}

/* Delayed pivots can outgrow the workspace. It stays enlarged for the timed factorizations. */
bool solver_factorize(void)
{
    while (!run_job(FACTORIZATION)) {
        const int status = mumps.infog[STATUS];
        if ((status != FEW_INTEGERS && status != FEW_REALS) ||
            mumps.icntl[SPARE_PERCENT] > INT_MAX / 2)
            return false;
        mumps.icntl[SPARE_PERCENT] *= 2;
    }
    report_inertia(mumps.infog[NEGATIVE_PIVOTS]);
    return true;
}

bool solver_solve(double *x, double *b)
{
    mumps.rhs = memcpy(x, b, mumps.n * sizeof *x);
    return run_job(SOLVE);
}
