/* A solver's life: its matrix, the caller's hooks, and its end. */
#include "analysis/pattern_building.h"
#include "api/checks.h"
#include "api/members.h"
#include "tuning/tuning.h"

static SDSStatus choose_backend(SDSSolver *solver, const SDSMatrix *matrix, SDSBackend wanted)
{
    const bool on_device = matrix->index_memory == SDS_DEVICE || matrix->value_memory == SDS_DEVICE;
    if (on_device && wanted == SDS_BACKEND_CPU)
        return sds_fail(SDS_ERROR_NOT_SUPPORTED,
                        "the CPU back end cannot read a matrix in device memory");
    if (on_device && wanted == SDS_BACKEND_AUTO)
        wanted = SDS_BACKEND_CUDA;
    SDS_TRY(sds_backend_choose(wanted, &solver->backend, &solver->device));
    solver->chose_backend = wanted == SDS_BACKEND_AUTO;
    return SDS_OK;
}

/* Checks one of the matrix's index arrays. One on the device is replaced by a copy in `pool`. */
static SDSStatus fetch_indices(const SDSSolver *solver, const SDSMatrix *matrix, Pool *pool,
                               const char *name, bool holds_offsets, const void **array)
{
    const int64_t count = holds_offsets ? matrix->n + 1 : matrix->nnz;
    if (count == 0)
        return SDS_OK;
    SDS_TRY(sds_require_array(solver, *array, name, matrix->index_memory));
    if (matrix->index_memory == SDS_HOST)
        return SDS_OK;

    SDS_TRY(sds_require_no_capture(solver, "reading a pattern from device memory"));
    const size_t index_bytes = matrix->index_type == SDS_INT32 ? sizeof(int32_t) : sizeof(int64_t);
    const void *on_device = *array;
    void *copy = sds_pool_array(pool, count, index_bytes);
    SDS_TRY(pool->status);
    *array = copy;
    return solver->backend->space->download(copy, on_device, (size_t)count * index_bytes, NULL);
}

static SDSStatus read_matrix(SDSSolver *solver, SDSMatrix matrix, Pool *scratch)
{
    if (matrix.values && matrix.nnz > 0)
        SDS_TRY(sds_require_array(solver, matrix.values, "matrix.values", matrix.value_memory));
    SDS_TRY(fetch_indices(solver, &matrix, scratch, "matrix.rows", matrix.format == SDS_CSR,
                          &matrix.rows));
    SDS_TRY(fetch_indices(solver, &matrix, scratch, "matrix.columns", matrix.format == SDS_CSC,
                          &matrix.columns));
    matrix.index_memory = SDS_HOST;
    return sds_pattern_build(&matrix, &solver->pattern);
}

static SDSStatus set_up(SDSSolver *solver, const SDSMatrix *matrix, SDSBackend backend,
                        const SDSTuning *tuning)
{
    solver->value_type = matrix->value_type;
    solver->value_memory = matrix->value_memory;
    solver->base = matrix->base;
    solver->values = matrix->values;
    SDS_TRY(sds_tuning_import(tuning, &solver->tuning));
    SDS_TRY(choose_backend(solver, matrix, backend));
    SDS_TRY(sds_members_resize(solver, 1));

    Pool scratch = {0};
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, read_matrix(solver, *matrix, &scratch));
    sds_pool_free(&scratch);
    return status;
}

SDSStatus sds_create(const SDSMatrix *matrix, SDSStructure structure, SDSBackend backend,
                     const SDSTuning *tuning, SDSSolver **solver)
{
    SDS_TRY(require_pointer(solver, "solver"));
    *solver = NULL;
    SDSMatrix checked;
    SDS_TRY(sds_import_matrix(matrix, structure, &checked));

    Pool pool = {0};
    SDSSolver *created = POOL_ARRAY(&pool, SDSSolver, 1);
    if (!created)
        return pool.status;
    *created =
        (SDSSolver){.pool = pool,
                    .structure = structure,
                    .settings = {.deterministic_mode = 1, .checked = structure == SDS_INDEFINITE}};
    SDSStatus status = SDS_OK;
    IN_DEFAULT_ENVIRONMENT(status = set_up(created, &checked, backend, tuning));
    if (status == SDS_OK)
        *solver = created;
    else
        sds_destroy(created);
    return status;
}

/* It goes ahead even if the device is lost. */
static void release_analysis(SDSSolver *solver)
{
    CallerState caller;
    const bool entered = solver->backend->enter(&solver->device, &caller) == SDS_OK;
    sds_forget_analysis(solver);
    if (entered)
        solver->backend->leave(caller);
}

void sds_destroy(SDSSolver *solver)
{
    if (!solver)
        return;
    if (solver->distribution)
        solver->distribution->destroy(solver);
    if (solver->analysis)
        IN_DEFAULT_ENVIRONMENT(release_analysis(solver));
    sds_pool_free(&solver->reordering.pool);
    sds_pool_free(&solver->members.pool);
    sds_pool_free(&solver->pattern.pool);
    sds_pool_free_with_owner(solver->pool);
}

SDSStatus sds_update(SDSSolver *solver, const void *values)
{
    SDS_TRY(require_pointer(solver, "solver"));
    if (solver->distribution)
        return solver->distribution->update(solver, values);
    SDSStatus status = SDS_OK;
    if (solver->pattern.value_count > 0)
        ON_SOLVERS_DEVICE(solver, status,
                          sds_require_array(solver, values, "values", solver->value_memory));
    SDS_TRY(status);
    solver->values = values;
    if (solver->analysis) {
        Matrix *matrices = solver->analysis->batch.matrices;
        matrices->given = values;
        for (int32_t member = 0; member < solver->members.count; member++) {
            matrices[member].is_loaded = false;
            if (member > 0)
                sds_matrix_share(matrices, member);
        }
    }
    return SDS_OK;
}

SDSStatus sds_set_allocator(SDSSolver *solver, const SDSAllocator *allocator)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDSAllocator copy = {0};
    if (allocator) {
        SDS_TRY(sds_require_size(allocator, "allocator", "SDSAllocator",
                                 offsetof(SDSAllocator, context)));
        sds_import_struct(&copy, sizeof copy, allocator);
        if (!copy.allocate || !copy.release)
            return sds_fail(SDS_ERROR_ARGUMENT, "allocator.%s is NULL",
                            copy.allocate ? "release" : "allocate");
    }
    solver->allocator = copy;
    return SDS_OK;
}

SDSStatus sds_set_interrupt(SDSSolver *solver, int (*interrupted)(void *context), void *context)
{
    SDS_TRY(require_pointer(solver, "solver"));
    solver->interrupted = interrupted;
    solver->interrupt_context = context;
    return SDS_OK;
}

static SDSStatus export_defaults(SDSBackend backend, SDSTuning *tuning)
{
    const Backend *chosen = NULL;
    Device device;
    SDS_TRY(sds_backend_choose(backend, &chosen, &device));
    SDSTuning defaults;
    SDS_TRY(sds_tuning_import(NULL, &defaults));
    sds_tuning_fill(&defaults, device_or_null(chosen, &device));
    return sds_tuning_export(&defaults, tuning);
}

SDSStatus sds_default_tuning(SDSBackend backend, SDSTuning *tuning)
{
    SDS_TRY(require_pointer(tuning, "tuning"));
    SDSStatus status = SDS_OK;
    IN_DEFAULT_ENVIRONMENT(status = export_defaults(backend, tuning));
    return status;
}

SDSStatus sds_resolve_tuning(const SDSSolver *solver, SDSTuning *tuning)
{
    SDS_TRY(require_pointer(solver, "solver"));
    SDS_TRY(require_pointer(tuning, "tuning"));
    if (solver->analysis)
        return sds_tuning_export(&solver->analysis->tuning, tuning);
    SDSTuning resolved = solver->tuning;
    IN_DEFAULT_ENVIRONMENT(
        sds_tuning_resolve(&resolved, device_or_null(solver->backend, &solver->device)));
    return sds_tuning_export(&resolved, tuning);
}
