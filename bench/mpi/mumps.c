/* MUMPS does SDS's job and no more: no pivoting, scaling or matching. */
#include <cblas.h>
#include <dmumps_c.h>
#include <string.h>

#include "contender.h"

enum { START = -1, END = -2, ANALYSIS = 1, FACTORIZATION = 2, SOLVE = 3 };

/* Places in `icntl`, and then in `info`. */
enum { PRINT_LEVEL = 3, MATCHING = 5, ORDERING = 6, SCALING = 7, COMPRESSION = 11 };
enum { ENTRY_LAYOUT = 17, B_LAYOUT = 19, X_LAYOUT = 20 };
enum { OWN_PIVOTS = 22 };

void print_mumps_version(void)
{
    printf("MUMPS %s on %s, with %d thread\n", MUMPS_VERSION, openblas_get_config(),
           openblas_get_num_threads());
}

static void run_job(DMUMPS_STRUC_C *mumps, int job)
{
    mumps->job = job;
    dmumps_c(mumps);
    if (mumps->infog[0] < 0)
        require(complain(STATUS_NUMERICAL, "MUMPS's job %d gave error %d", job, mumps->infog[0]));
}

static void step(Contender *self)
{
    DMUMPS_STRUC_C *mumps = self->solver;
    run_job(mumps, FACTORIZATION);
    if (self->layout == CENTRAL)
        memcpy(self->x, self->b, self->owned_count * sizeof *self->x);
    else
        self->x_count = mumps->lsol_loc = mumps->info[OWN_PIVOTS];
    run_job(mumps, SOLVE);
}

static void destroy(Contender *self)
{
    DMUMPS_STRUC_C *mumps = self->solver;
    run_job(mumps, END);
    free(mumps->perm_in);
    free(mumps);
}

/* The place of each row in that order. */
static int32_t *places_by_sds(Contender *self, SDSStructure structure)
{
    Contender sds = *self;
    int32_t *places = NULL, *order = NULL;
    require(ALLOCATE(order, self->n));
    sds.option = WITH_MPI;
    analyze_sds(&sds, structure);
    require(check_library(sds_get_param(sds.solver, "perm", SDS_INT32, order, self->n)));
    sds.destroy(&sds);
    require(ALLOCATE(places, self->n));
    for (int32_t k = 0; k < self->n; k++)
        places[order[k] - 1] = k + 1;
    free(order);
    return places;
}

void analyze_mumps(Contender *self, SDSStructure structure)
{
    DMUMPS_STRUC_C *mumps = NULL;
    require(ALLOCATE(mumps, 1));
    openblas_set_num_threads(1);
    mumps->sym = structure == SDS_SPD ? 1 : 2;
    mumps->par = 1;
    mumps->comm_fortran = MPI_Comm_c2f(self->comm);
    run_job(mumps, START);
    for (int stream = 0; stream <= PRINT_LEVEL; stream++)
        mumps->icntl[stream] = 0;
    mumps->cntl[0] = 0; /* the pivot threshold */
    mumps->icntl[MATCHING] = mumps->icntl[SCALING] = 0;
    mumps->icntl[COMPRESSION] = 1; /* none */
    mumps->icntl[ORDERING] = self->option;
    mumps->perm_in = self->option == SDS_ORDER ? places_by_sds(self, structure) : NULL;
    mumps->n = self->n;

    /* A distributed solution stays on the ranks that computed it. */
    if (self->layout != CENTRAL) {
        mumps->icntl[ENTRY_LAYOUT] = 3;
        mumps->icntl[B_LAYOUT] = 10;
        mumps->icntl[X_LAYOUT] = 1;
    }
    mumps->nnz = mumps->nnz_loc = self->nnz;
    mumps->irn = mumps->irn_loc = self->rows;
    mumps->jcn = mumps->jcn_loc = self->columns;
    mumps->a = mumps->a_loc = self->values;
    mumps->nloc_rhs = mumps->lrhs_loc = self->owned_count;
    mumps->irhs_loc = self->owned_rows;
    mumps->rhs_loc = self->b;
    mumps->isol_loc = self->x_rows;
    mumps->rhs = mumps->sol_loc = self->x;
    run_job(mumps, ANALYSIS);
    self->solver = mumps;
    self->step = step;
    self->destroy = destroy;
}
