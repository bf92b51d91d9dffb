/* A solver for the client's pattern, with the settings that its analysis reads. */
#include <inttypes.h>
#include <stdlib.h>

#include "phases.h"

static cudssStatus_t check_matrix(cudssMatrix_t a)
{
    if (a->format != CUDSS_MFORMAT_CSR || a->rows != a->columns)
        return FAIL(INVALID_VALUE, "the system's matrix must be sparse and square");
    if (a->value_type != CUDA_R_64F && a->value_type != CUDA_R_32F)
        return FAIL(NOT_SUPPORTED, "SDS takes real values, CUDA_R_64F or CUDA_R_32F, and no "
                                   "complex ones");
    if (a->type == CUDSS_MTYPE_GENERAL)
        return FAIL(NOT_SUPPORTED, "SDS has no LU: it takes only the symmetric matrix types");
    if (a->rows > INT32_MAX || a->nnz > INT32_MAX)
        return FAIL(NOT_SUPPORTED, "SDS takes fewer than 2^31 rows and entries");
    if (!a->starts || (!a->indices && a->nnz > 0))
        return FAIL(INVALID_VALUE, "the matrix's offsets or indices are NULL");
    if (a->ends && a->ends != (char *)a->starts + bytes_of(a->offset_type))
        return FAIL(NOT_SUPPORTED, "SDS takes CSR with three arrays: rowEnd must be NULL");
    return CUDSS_STATUS_SUCCESS;
}

/* Offsets and indices may differ in their types and their memories, which for SDS they cannot. */
static cudssStatus_t fetch_wide(int64_t **wide, const void *from, cudaDataType_t type,
                                int64_t count, cudaStream_t stream)
{
    TRY(host_allocate(wide, (size_t)count, sizeof **wide));
    Integers copy = {0};
    TRY(integers_copy(&copy, from, (size_t)count * bytes_of(type), stream));
    for (int64_t k = 0; k < count; k++)
        (*wide)[k] = integer_at(copy, count, k);
    free(copy.data);
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t create_from_pattern(cudssData_t data, cudssMatrix_t a)
{
    int64_t *offsets = NULL, *indices = NULL;
    cudaStream_t stream = data->memory.stream;
    cudssStatus_t status = fetch_wide(&offsets, a->starts, a->offset_type, a->rows + 1, stream);
    status = status ? status : fetch_wide(&indices, a->indices, a->index_type, a->nnz, stream);
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = a->rows,
                              .nnz = a->nnz,
                              .rows = offsets,
                              .columns = indices,
                              .format = SDS_CSR,
                              .view = (SDSView[]){[CUDSS_MVIEW_FULL] = SDS_FULL,
                                                  [CUDSS_MVIEW_LOWER] = SDS_LOWER_PART,
                                                  [CUDSS_MVIEW_UPPER] = SDS_UPPER_PART}[a->view],
                              .index_type = SDS_INT64,
                              .value_type = sds_type(a->value_type),
                              .base = a->base == CUDSS_BASE_ONE,
                              .value_memory = SDS_DEVICE};
    if (!status) /* The checks are a setting, since the pivot type may change later. */
        status = from_sds(sds_create(&matrix, is_cholesky(a) ? SDS_SPD : SDS_SYMMETRIC,
                                     SDS_BACKEND_CUDA, NULL, &data->solver));
    free(offsets);
    free(indices);
    return status;
}

/* cuDSS's other orderings are for LU. */
static const char *ordering_for(int algorithm)
{
#if ABI >= 8
    return algorithm == CUDSS_REORDERING_ALG_AMD                 ? "amd"
           : algorithm == CUDSS_REORDERING_ALG_NESTED_DISSECTION ? "nd"
           : algorithm == CUDSS_REORDERING_ALG_NONE              ? "natural"
                                                                 : "auto";
#else
    return algorithm == CUDSS_ALG_3 ? "amd" : "auto";
#endif
}

static cudssStatus_t choose_ordering(cudssConfig_t config, cudssData_t data)
{
    const int64_t n = data->matrix.rows;
    const Integers order = data->user_perm;
    if (order.bytes == 0)
        return from_sds(sds_set_param(data->solver, "reordering_alg", SDS_TEXT,
                                      ordering_for(SETTING(config, REORDERING_ALG)), 0));
    TRY(integers_require(order, n, "CUDSS_DATA_USER_PERM"));
    const SDSType type = order.bytes == (size_t)n * sizeof(int32_t) ? SDS_INT32 : SDS_INT64;
    return from_sds(sds_set_param(data->solver, "user_perm", type, order.data, n));
}

static cudssStatus_t choose_schur_rows(cudssData_t data)
{
    const int64_t n = data->matrix.rows;
    int64_t *rows = NULL;
    TRY(integers_require(data->schur_marks, n, "CUDSS_DATA_USER_SCHUR_INDICES"));
    TRY(host_allocate(&rows, (size_t)n, sizeof *rows));
    for (int64_t row = 0; row < n; row++)
        if (integer_at(data->schur_marks, n, row))
            rows[data->schur_rows++] = row + data->matrix.base;
    const SDSStatus status =
        sds_set_param(data->solver, "schur_rows", SDS_INT64, rows, data->schur_rows);
    free(rows);
    return from_sds(status);
}

int is_interrupted(void *data)
{
    const int32_t *flag = ((cudssData_t)data)->interrupt;
    return flag && __atomic_load_n(flag, __ATOMIC_ACQUIRE);
}

static cudssStatus_t set_up(cudssHandle_t handle, cudssConfig_t config, cudssData_t data,
                            cudssMatrix_t a)
{
    data->matrix = *a;
    data->members = SETTING(config, UBATCH_SIZE);
    data->index = -1;
    data->memory.handler = handle->device_memory;
    TRY(create_from_pattern(data, a));
    TRY(data_follow_stream(data, handle));
    TRY(data_set_number(data, "ubatch_size", data->members));
    TRY(host_allocate(&data->selected, (size_t)data->members, sizeof *data->selected));
    TRY(host_allocate(&data->states, (size_t)data->members, sizeof *data->states));
    for (int32_t member = 0; member < data->members; member++)
        data->selected[member] = 1;

    const SDSAllocator allocator = {sizeof allocator, device_memory_allocate, device_memory_release,
                                    &data->memory};
    TRY(from_sds(sds_set_allocator(data->solver, &allocator)));
    TRY(from_sds(sds_set_interrupt(data->solver, is_interrupted, data)));
    if (SETTING(config, HOST_NTHREADS) > 0)
        TRY(data_set_number(data, "threads", SETTING(config, HOST_NTHREADS)));
    TRY(choose_ordering(config, data));
    if (SETTING(config, SCHUR_MODE))
        TRY(choose_schur_rows(data));

    const size_t bytes = (size_t)a->nnz * (size_t)data->members * bytes_of(a->value_type);
    TRY(buffer_reserve(&data->memory, &data->values, bytes));
    log_line(LOG_INFO, "SDS %s takes a matrix of order %" PRId64 " with %" PRId64 " entries",
             sds_version(), a->rows, a->nnz);
    return from_sds(sds_update(data->solver, data->values.data));
}

cudssStatus_t create_solver(cudssHandle_t handle, cudssConfig_t config, cudssData_t data,
                            cudssMatrix_t a)
{
    REQUIRE(a);
    TRY(check_matrix(a));
    data_forget_solver(data);
    const cudssStatus_t status = set_up(handle, config, data, a);
    if (status)
        data_forget_solver(data);
    return status;
}
