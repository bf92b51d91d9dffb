#include <sds/sds.h>
#include <stdlib.h>

#include "device.h"
#include "output/messages.h"

const char *const solver_settings[] = {"default", NULL};

static SDSSolver *solver;

/* An error ends the program here, since the driver would report it as a failed pivot. */
static bool passes(SDSStatus status)
{
    if (status != SDS_OK)
        exit(check_library(status));
    return true;
}

void print_solver_version(void)
{
    printf("SDS %s", sds_version());
}

bool solver_analyze(const Problem *problem)
{
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = device_matrix.n,
                              .nnz = device_matrix.nnz,
                              .rows = device_matrix.rows,
                              .columns = device_matrix.starts,
                              .values = device_matrix.values,
                              .format = SDS_CSC,
                              .view = SDS_LOWER,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64,
                              .index_memory = SDS_DEVICE,
                              .value_memory = SDS_DEVICE};
    const SDSStructure structure = problem->definite ? SDS_SPD : SDS_SYMMETRIC;
    return passes(sds_create(&matrix, structure, SDS_BACKEND_CUDA, NULL, &solver)) &&
           passes(sds_set_param(solver, "threads", SDS_INT32, &problem->threads, 1)) &&
           passes(sds_set_param(solver, "stream", SDS_POINTER, &device_stream, 1)) &&
           passes(sds_analyze(solver));
}

bool solver_factorize(void)
{
    return passes(sds_refactorize(solver));
}

bool solver_succeeded(void)
{
    int64_t info = 0;
    return passes(sds_get_info(solver, &info)) && info == 0;
}

bool solver_solve(double *x, double *b)
{
    return passes(sds_solve(solver, x, b, 1, 0, 0));
}
