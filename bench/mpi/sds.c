#include <sds/mpi.h>

#include "contender.h"

static void step(Contender *self)
{
    require(check_library(sds_refactorize(self->solver)));
    require(check_library(sds_solve(self->solver, self->x, self->b, 1, 0, 0)));
}

static void destroy(Contender *self)
{
    sds_destroy(self->solver);
}

void analyze_sds(Contender *self, SDSStructure structure)
{
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = self->n,
                              .nnz = self->nnz,
                              .rows = self->rows,
                              .columns = self->columns,
                              .values = self->values,
                              .format = SDS_TRIPLETS,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64,
                              .base = 1};
    SDSSolver *solver = NULL;
    double bytes[2];
    require(check_library(self->option == WITHOUT_MPI
                              ? sds_create(&matrix, structure, SDS_BACKEND_CPU, NULL, &solver)
                              : sds_mpi_create(self->comm, &matrix, NULL, self->owned_count,
                                               structure, SDS_BACKEND_CPU, NULL, &solver)));
    require(check_library(sds_set_param(solver, "threads", SDS_TEXT, "1", 0)));
    require(check_library(sds_analyze(solver)));
    require(check_library(sds_get_param(solver, "memory_estimates", SDS_FLOAT64, bytes, 2)));
    self->solver = solver;
    self->step = step;
    self->destroy = destroy;
    self->stated_bytes = bytes[0];
}
