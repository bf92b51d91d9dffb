/* cudssDataGet. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "schur.h"

enum { ESTIMATES = 16 };

/* One call. A size of 0 asks only for the size. */
typedef struct {
    cudssData_t data;
    void *value;
    size_t bytes, *written;
    void *scratch;
} Request;

static cudssStatus_t give(const Request *request, const void *from, size_t bytes)
{
    if (request->written)
        *request->written = bytes;
    if (bytes == 0 || (request->bytes == 0 && request->written))
        return CUDSS_STATUS_SUCCESS;
    if (!request->value || request->bytes < bytes)
        return FAIL(INVALID_VALUE, "the result needs a buffer of %zu bytes, not %zu", bytes,
                    request->value ? request->bytes : 0);
    if (is_on_device(request->value))
        return copy_now(request->value, from, bytes, request->data->memory.stream);
    memcpy(request->value, from, bytes);
    return CUDSS_STATUS_SUCCESS;
}

/* One or two numbers. */
static cudssStatus_t give_counts(const Request *request, const int64_t *counts, size_t length,
                                 cudaDataType_t type)
{
    const int32_t narrow[] = {(int32_t)counts[0], (int32_t)counts[length - 1]};
    if (type == CUDA_R_64I)
        return give(request, counts, length * sizeof *counts);
    if (narrow[0] != counts[0] || narrow[1] != counts[length - 1])
        return FAIL(INVALID_VALUE, "the result does not fit in 32 bits");
    return give(request, narrow, length * sizeof *narrow);
}

/* Into the request's scratch. */
static cudssStatus_t read_array(Request *request, const char *name, cudaDataType_t type,
                                int64_t count)
{
    free(request->scratch);
    TRY(host_allocate(&request->scratch, (size_t)count, bytes_of(type)));
    return from_sds(
        sds_get_param(request->data->solver, name, sds_type(type), request->scratch, count));
}

static cudssStatus_t give_count(Request *request, const char *name, cudaDataType_t type)
{
    TRY(read_array(request, name, CUDA_R_64I, 1));
    return give_counts(request, request->scratch, 1, type);
}

/* The first `length` of each selected member's `stride` numbers, added up or at their largest. */
static cudssStatus_t give_total(Request *request, const char *name, size_t length, int64_t stride,
                                bool adds, cudaDataType_t type)
{
    cudssData_t data = request->data;
    int64_t totals[2] = {0};
    TRY(read_array(request, name, CUDA_R_64I, stride * data->members));
    for (int32_t member = 0; member < data->members; member++)
        for (size_t k = 0; data->selected[member] && k < length; k++) {
            const int64_t own = ((int64_t *)request->scratch + member * stride)[k];
            totals[k] = adds ? totals[k] + own : own > totals[k] ? own : totals[k];
        }
    return give_counts(request, totals, length, type);
}

static cudssStatus_t give_info(Request *request)
{
    int info = 0;
    TRY(read_info(request->data, &info));
    return give(request, &info, sizeof info);
}

/* A batch's members in turn; or with an index or room for one, the first that is selected. */
static cudssStatus_t give_vectors(const Request *request, cudaDataType_t type)
{
    cudssData_t data = request->data;
    const size_t bytes = (size_t)data->matrix.rows * bytes_of(type);
    if (request->bytes != bytes && data->index < 0)
        return give(request, request->scratch, bytes * (size_t)data->members);
    size_t member = 0;
    while (member + 1 < (size_t)data->members && !data->selected[member])
        member++;
    return give(request, (char *)request->scratch + member * bytes, bytes);
}

/* Cholesky's factor has the roots of D. */
static cudssStatus_t give_diagonal(Request *request)
{
    const struct cudssMatrix *a = &request->data->matrix;
    const int64_t count = a->rows * request->data->members;
    TRY(read_array(request, "diag", a->value_type, count));
    for (int64_t k = 0; is_cholesky(a) && k < count; k++)
        store_number(request->scratch, a->value_type, k,
                     sqrt(real_at(request->scratch, a->value_type, k)));
    return give_vectors(request, a->value_type);
}

/* No matching or scaling shows in any result. */
static cudssStatus_t give_identity(Request *request, bool is_scaling)
{
    const struct cudssMatrix *a = &request->data->matrix;
    const cudaDataType_t type = is_scaling ? a->value_type : a->index_type;
    TRY(host_allocate(&request->scratch, (size_t)a->rows, bytes_of(type)));
    for (int64_t k = 0; k < a->rows; k++)
        store_number(request->scratch, type, k, is_scaling ? 1 : (double)(k + a->base));
    return give(request, request->scratch, (size_t)a->rows * bytes_of(type));
}

/* The bytes on the device, lasting and at their peak; the same on the host; and the two that
 * cuDSS's hybrid mode would need, which SDS does not have. From 1.0 on, the next says that they
 * are final. */
static cudssStatus_t estimate_memory(cudssData_t data, int64_t estimates[ESTIMATES])
{
    int64_t held[2];
    TRY(from_sds(sds_get_param(data->solver, "memory_estimates", SDS_INT64, held, 2)));
    estimates[0] = estimates[1] = estimates[4] = held[1] + (int64_t)data->values.bytes;
    estimates[2] = estimates[3] = estimates[5] = held[0];
#if ABI >= 10
    estimates[6] = CUDSS_MEMORY_ESTIMATE_STATE_FINAL;
#endif
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t give_schur_complement(const Request *request)
{
    if (request->written)
        *request->written = sizeof(cudssMatrix_t);
    if (request->written && request->bytes == 0)
        return CUDSS_STATUS_SUCCESS;
    if (!request->value || request->bytes != sizeof(cudssMatrix_t))
        return FAIL(INVALID_VALUE, "CUDSS_DATA_SCHUR_MATRIX takes the address of a cudssMatrix_t");
    return write_schur_complement(request->data, *(cudssMatrix_t *)request->value);
}

static cudssStatus_t give_from_solver(Request *request, cudssDataParam_t which)
{
    cudssData_t data = request->data;
    const cudaDataType_t index = data->matrix.index_type;
    const int64_t n = data->matrix.rows, k = data->schur_rows;
    int64_t estimates[ESTIMATES] = {0};
    switch (which) {
    case CUDSS_DATA_LU_NNZ:
        return give_count(request, "lu_nnz", CUDA_R_64I);
    case CUDSS_DATA_NSUPERPANELS:
        return give_count(request, "nsuperpanels", index);
    case CUDSS_DATA_NPIVOTS:
        return give_total(request, "npivots", 1, 1, true, index);
    case CUDSS_DATA_INERTIA:
        return give_total(request, "inertia", 2, 3, true, index);
    case CUDSS_DATA_PERM_REORDER_ROW:
    case CUDSS_DATA_PERM_REORDER_COL:
        TRY(read_array(request, "perm", index, n));
        return give(request, request->scratch, (size_t)n * bytes_of(index));
    case CUDSS_DATA_PERM_ROW:
    case CUDSS_DATA_PERM_COL:
        TRY(read_array(request, "perm_row", index, n * data->members));
        return give_vectors(request, index);
    case CUDSS_DATA_PERM_MATCHING:
    case CUDSS_DATA_SCALE_ROW:
    case CUDSS_DATA_SCALE_COL:
        return give_identity(request, which != CUDSS_DATA_PERM_MATCHING);
    case CUDSS_DATA_DIAG:
        return give_diagonal(request);
    case CUDSS_DATA_MEMORY_ESTIMATES:
    case CUDSS_DATA_HYBRID_DEVICE_MEMORY_MIN:
        TRY(estimate_memory(data, estimates));
        return give(request, estimates,
                    which == CUDSS_DATA_MEMORY_ESTIMATES ? sizeof estimates : sizeof *estimates);
    case CUDSS_DATA_SCHUR_SHAPE:
        return give(request, (int64_t[]){k, k, k * k}, 3 * sizeof k);
    case CUDSS_DATA_SCHUR_MATRIX:
        return give_schur_complement(request);
#if ABI >= 8
    case CUDSS_DATA_IR_N_STEPS:
        return give_total(request, "ir_steps_taken", 1, 1, false, CUDA_R_32I);
    case CUDSS_DATA_FLOPS:
        return give_count(request, "flops", CUDA_R_64I);
#endif
    default:
        return FAIL(NOT_SUPPORTED,
                    "SDS has no data parameter %d: it keeps no partition tree or communicator",
                    (int)which);
    }
}

static cudssStatus_t answer(Request *request, cudssDataParam_t which)
{
    cudssData_t data = request->data;
    switch (which) {
    case CUDSS_DATA_INFO:
        return give_info(request);
    case CUDSS_DATA_USER_PERM:
        return give(request, data->user_perm.data, data->user_perm.bytes);
    case CUDSS_DATA_USER_SCHUR_INDICES:
        return give(request, data->schur_marks.data, data->schur_marks.bytes);
#if ABI >= 8
    case CUDSS_DATA_UBATCH_MASK:
        return give(request, data->mask.data, data->mask.bytes);
#endif
    default:
        TRY(data_require_solver(data));
        TRY(select_members(data));
        return give_from_solver(request, which);
    }
}

cudssStatus_t cudssDataGet(cudssHandle_t handle, cudssData_t data, cudssDataParam_t which,
                           void *value, size_t bytes, size_t *written)
{
    ENTER();
    REQUIRE(handle);
    REQUIRE(data);
    TRY(data_follow_stream(data, handle));
    Request request = {data, value, bytes, written, NULL};
    const cudssStatus_t status = answer(&request, which);
    free(request.scratch);
    return status;
}
