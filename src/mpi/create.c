/* The life of a solver over MPI. */
#include <inttypes.h>
#include <sds/mpi.h>

#include "api/checks.h"
#include "mpi/solver.h"

static SDSStatus check_values(const Distributed *self, const void *values)
{
    return self->input.entries.count == 0
               ? SDS_OK
               : sds_require_array(self->solver, values, "values", SDS_HOST);
}

static SDSStatus check_update(Distributed *self, Collective *call)
{
    return check_values(self, call->values);
}

static SDSStatus take_values(Distributed *self, const Collective *call)
{
    self->solver->values = call->values;
    if (self->share)
        self->share->matrix.is_loaded = false;
    return SDS_OK;
}

static SDSStatus update(SDSSolver *solver, const void *values)
{
    return sds_collective_call(
        solver, (Collective){"sds_update", NULL, check_update, take_values, .values = values});
}

/* It goes ahead even if the device is lost. */
static void destroy(SDSSolver *solver)
{
    Distributed *self = distributed(solver);
    CallerState caller;
    const bool entered = solver->backend->enter(&solver->device, &caller) == SDS_OK;
    sds_share_destroy(self->share);
    if (entered)
        solver->backend->leave(caller);
    sds_whole_close(&self->whole);
    sds_multiplier_close(&self->multiplier);
    sds_pool_free(&self->cut.mapping.pool);
    sds_pool_free(&self->input.pool);
    sds_ranks_close(&self->ranks);
    sds_pool_free_with_owner(self->pool);
}

typedef struct {
    const SDSMatrix *entries;
    const void *owned_rows;
    int64_t owned_count;
    SDSStructure structure;
    SDSBackend backend;
    const SDSTuning *tuning;
} Creation;

static SDSStatus check_arguments(const Creation *given, SDSMatrix *matrix)
{
    if (strcmp(sds_version(), SDS_VERSION) != 0)
        return sds_fail(SDS_ERROR_NOT_SUPPORTED, "libsds_mpi is of version %s, but libsds of %s",
                        SDS_VERSION, sds_version());
    SDS_TRY(sds_import_matrix(given->entries, given->structure, matrix));
    if (matrix->index_memory != SDS_HOST || matrix->value_memory != SDS_HOST)
        return sds_fail(SDS_ERROR_NOT_SUPPORTED,
                        "a matrix in device memory is not supported over MPI");
    if (given->owned_count < 0 || given->owned_count > matrix->n)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "owned_count is %" PRId64 "; it must be from 0 to n = %" PRId64,
                        given->owned_count, matrix->n);
    return SDS_OK;
}

static SDSStatus check_agreement(Ranks *ranks, const SDSMatrix *matrix, SDSStructure structure)
{
    static const char *const names[] = {"matrix.n", "matrix.view", "matrix.value_type",
                                        "matrix.base", "structure"};
    const int64_t values[] = {matrix->n, matrix->view, matrix->value_type, matrix->base, structure};
    int32_t unequal = NO_INDEX;
    SDS_TRY(sds_compare(ranks, SDS_OK, values, sizeof values / sizeof *values, &unequal));
    return unequal == NO_INDEX ? SDS_OK : refuse_unequal(names[unequal]);
}

/* The solver that holds the settings. It always has signs, so that the ranks need not ask. */
static SDSStatus create_shell(const Creation *given, SDSMatrix matrix, SDSSolver **solver)
{
    matrix.size = sizeof matrix;
    matrix.n = given->owned_count;
    matrix.nnz = 0;
    matrix.format = SDS_TRIPLETS;
    SDS_TRY(sds_create(&matrix, given->structure, given->backend, given->tuning, solver));
    (*solver)->signs = POOL_ZEROS(&(*solver)->pool, int8_t, matrix.n);
    return (*solver)->pool.status;
}

/* Once the solver has its distribution, that owns the ranks. */
static SDSStatus set_up(Ranks *ranks, const Creation *given, SDSSolver **solver)
{
    SDSMatrix matrix = {0};
    SDS_TRY(agree(ranks, check_arguments(given, &matrix)));
    SDS_TRY(check_agreement(ranks, &matrix, given->structure));
    SDS_TRY(agree(ranks, create_shell(given, matrix, solver)));
    Pool pool = {0};
    Distributed *self = POOL_ARRAY(&pool, Distributed, 1);
    const SDSStatus status = agree(ranks, pool.status);
    if (status != SDS_OK) {
        sds_pool_free(&pool);
        return status;
    }
    *self = (Distributed){.distribution = {(int32_t)matrix.n, ranks->count,
                                           sds_distributed_parameters, sds_distributed_execute,
                                           sds_distributed_multiply, update, sds_distributed_set,
                                           sds_distributed_get, sds_distributed_outcome, destroy},
                          .pool = pool,
                          .solver = *solver,
                          .ranks = *ranks};
    *ranks = (Ranks){.comm = MPI_COMM_NULL};
    (*solver)->distribution = &self->distribution;
    self->default_threads = sds_threads_of_rank(&self->ranks);
    if ((*solver)->tuning.threads == SDS_AUTOMATIC)
        (*solver)->tuning.threads = self->default_threads;
    SDS_TRY(sds_input_read(&self->input, &self->ranks, &matrix, given->owned_rows,
                           (int32_t)given->owned_count));
    if (matrix.view == SDS_FULL) { /* Only the whole pattern shows whether it is symmetric. */
        const SDSStatus symmetry = sds_whole_open(self, SDS_BACKEND_CPU, &self->whole);
        sds_whole_close(&self->whole);
        SDS_TRY(symmetry);
    }
    return agree(&self->ranks, matrix.values ? check_values(self, matrix.values) : SDS_OK);
}

SDSStatus sds_mpi_create(MPI_Comm comm, const SDSMatrix *entries, const void *owned_rows,
                         int64_t owned_count, SDSStructure structure, SDSBackend backend,
                         const SDSTuning *tuning, SDSSolver **solver)
{
    const Creation given = {entries, owned_rows, owned_count, structure, backend, tuning};
    Ranks ranks;
    SDSSolver *created = NULL;
    SDSStatus status = sds_ranks_open(&ranks, comm);
    if (status == SDS_OK)
        status = agree(&ranks, require_pointer(solver, "solver"));
    if (status == SDS_OK)
        status = set_up(&ranks, &given, &created);
    if (status != SDS_OK)
        sds_destroy(created);
    sds_ranks_close(&ranks);
    if (solver)
        *solver = status == SDS_OK ? created : NULL;
    return status;
}
