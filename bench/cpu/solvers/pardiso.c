/* MKL's PARDISO. The lower triangle by columns is the upper one by rows, which it wants. */
#include <mkl.h>
#include <string.h>

#include "solver.h"

/* "pivoting metis" has PARDISO's default pivoting. "matching" adds the scaling and matching that
 * Intel advises for interior-point methods. */
const char *const solver_settings[] = {"amd",
                                       "metis",
                                       "amd two-level",
                                       "metis two-level",
                                       "pivoting amd",
                                       "pivoting metis",
                                       "pivoting metis two-level",
                                       "pivoting amd matching",
                                       "pivoting metis matching",
                                       NULL};

enum { ANALYSIS = 11, FACTORIZATION = 22, SOLVE = 33 };

/* Places in `iparm`. */
enum {
    OWN_SETTINGS = 0,
    ORDERING = 1,
    PERTURBATION_EXPONENT = 9,
    SCALING = 10,
    MATCHING = 12,
    PIVOTING = 20,
    NEGATIVE_PIVOTS = 22,
    TWO_LEVEL = 23,
    CHECK_MATRIX = 26,
    ZERO_BASED = 34
};

static void *handle[64];
static MKL_INT settings[64], type;
static const SparseMatrix *matrix;

void print_solver_version(void)
{
    MKLVersion version;
    mkl_get_version(&version);
    printf("MKL PARDISO %d.%d, kernels for \"%s\"", version.MajorVersion, version.UpdateVersion,
           version.Processor);
}

static bool run_phase(MKL_INT phase, double *x, double *b)
{
    const MKL_INT one = 1, quiet = 0;
    MKL_INT error = 0;
    pardiso(handle, &one, &one, &type, &phase, &matrix->n, matrix->values, matrix->starts,
            matrix->rows, NULL, &one, settings, &quiet, b, x, &error);
    return error == 0;
}

/* Unless the problem is indefinite, it does SDS's job and no more: 1x1 pivots, with no scaling,
 * matching or perturbation, since a perturbed pivot would bring refinement with it. */
bool solver_analyze(const Problem *problem)
{
    matrix = problem->matrix;
    type = problem->definite ? 2 : -2;
    settings[OWN_SETTINGS] = settings[ZERO_BASED] = 1;
    settings[ORDERING] = strstr(problem->setting, "amd") ? 0 : 2;
    settings[PERTURBATION_EXPONENT] = 40;
    settings[TWO_LEVEL] = strstr(problem->setting, "two-level") != NULL;
    if (problem->indefinite) {
        settings[PERTURBATION_EXPONENT] = 8;
        settings[PIVOTING] = 3; /* Bunch-Kaufman, with no refinement after a perturbed pivot */
        settings[SCALING] = settings[MATCHING] = strstr(problem->setting, "matching") != NULL;
    }
    settings[CHECK_MATRIX] = 1;
    const bool done = run_phase(ANALYSIS, NULL, NULL);
    settings[CHECK_MATRIX] = 0;
    return done;
}

void solver_take_values(void)
{
}

bool solver_factorize(void)
{
    if (!run_phase(FACTORIZATION, NULL, NULL))
        return false;
    report_inertia(settings[NEGATIVE_PIVOTS]);
    return true;
}

bool solver_solve(double *x, double *b)
{
    return run_phase(SOLVE, x, b);
}
