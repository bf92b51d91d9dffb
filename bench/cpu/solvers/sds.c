#include <sds/sds.h>
#include <string.h>

#include "solver.h"

/* The last two give an indefinite problem a static structure, which checks nothing. */
const char *const solver_settings[] = {"default", "bare spd", "bare symmetric", NULL};

static SDSSolver *solver;
static SDSStructure structure;

void print_solver_version(void)
{
    char kernels[32] = "";
    sds_get_param(solver, "kernels", SDS_TEXT, kernels, sizeof kernels);
    printf("SDS %s, %s kernels", sds_version(), kernels);
}

bool solver_analyze(const Problem *problem)
{
    const SparseMatrix *a = problem->matrix;
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = a->n,
                              .nnz = a->nnz,
                              .rows = a->rows,
                              .columns = a->starts,
                              .values = a->values,
                              .format = SDS_CSC,
                              .view = SDS_LOWER,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64};
    if (problem->indefinite && !strstr(problem->setting, "bare"))
        structure = SDS_INDEFINITE;
    else
        structure = problem->definite || strstr(problem->setting, "spd") ? SDS_SPD : SDS_SYMMETRIC;
    return sds_create(&matrix, structure, SDS_BACKEND_CPU, NULL, &solver) == SDS_OK &&
           sds_set_param(solver, "threads", SDS_INT32, &problem->threads, 1) == SDS_OK &&
           sds_analyze(solver) == SDS_OK;
}

void solver_take_values(void)
{
}

static bool read_inertia(void)
{
    SDSInertia inertia = {.size = sizeof inertia};
    char check[16] = "";
    if (sds_get_inertia(solver, &inertia) != SDS_OK ||
        sds_get_param(solver, "inertia_check", SDS_TEXT, check, sizeof check) != SDS_OK)
        return false;
    if (strcmp(check, "confirmed") == 0)
        report_inertia(inertia.negative);
    return true;
}

bool solver_factorize(void)
{
    return sds_refactorize(solver) == SDS_OK && (structure != SDS_INDEFINITE || read_inertia());
}

bool solver_solve(double *x, double *b)
{
    return sds_solve(solver, x, b, 1, 0, 0) == SDS_OK;
}
