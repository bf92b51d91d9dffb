/* A cudssData_t's life, and what the client sets in it. */
#include "data.h"

#include <inttypes.h>
#include <stdlib.h>

cudssStatus_t data_follow_stream(cudssData_t data, cudssHandle_t handle)
{
    data->memory.stream = handle->stream;
    return data->solver
               ? from_sds(sds_set_param(data->solver, "stream", SDS_POINTER, &handle->stream, 1))
               : CUDSS_STATUS_SUCCESS;
}

void data_forget_solver(cudssData_t data)
{
    sds_destroy(data->solver);
    buffer_release(&data->memory, &data->values);
    buffer_release(&data->memory, &data->staging);
    free(data->selected);
    free(data->states);
    *data = (struct cudssData){data->user_perm, data->schur_marks, data->mask,
                               data->interrupt, data->memory,      .info = data->info};
}

cudssStatus_t data_require_solver(cudssData_t data)
{
    return data->solver ? CUDSS_STATUS_SUCCESS
                        : FAIL(INVALID_VALUE, "the matrix has not been analysed");
}

cudssStatus_t data_set_number(cudssData_t data, const char *name, double value)
{
    return from_sds(sds_set_param(data->solver, name, SDS_FLOAT64, &value, 1));
}

cudssStatus_t integers_copy(Integers *copy, const void *from, size_t bytes, cudaStream_t stream)
{
    Integers fresh = {NULL, from ? bytes : 0};
    TRY(host_allocate(&fresh.data, fresh.bytes, 1));
    const cudssStatus_t status = copy_now(fresh.data, from, fresh.bytes, stream);
    free(status ? fresh.data : copy->data);
    *copy = status ? *copy : fresh;
    return status;
}

cudssStatus_t integers_require(Integers integers, int64_t count, const char *name)
{
    if (integers.bytes == (size_t)count * sizeof(int32_t) ||
        integers.bytes == (size_t)count * sizeof(int64_t))
        return CUDSS_STATUS_SUCCESS;
    return FAIL(INVALID_VALUE, "%s has %zu bytes, but must have %" PRId64 " integers", name,
                integers.bytes, count);
}

int64_t integer_at(Integers integers, int64_t count, int64_t place)
{
    return integers.bytes == (size_t)count * sizeof(int32_t) ? ((int32_t *)integers.data)[place]
                                                             : ((int64_t *)integers.data)[place];
}

cudssStatus_t cudssDataCreate(cudssHandle_t handle, cudssData_t *data)
{
    ENTER();
    REQUIRE(handle);
    REQUIRE(data);
    return host_allocate(data, 1, sizeof **data);
}

cudssStatus_t cudssDataDestroy(cudssHandle_t handle, cudssData_t data)
{
    ENTER();
    if (!data)
        return CUDSS_STATUS_SUCCESS;
    REQUIRE(handle);
    /* Only a handler needs the stream, which other clients may have destroyed: cudaFree waits. */
    (void)data_follow_stream(data,
                             data->memory.handler.device_free ? handle : &(struct cudssContext){0});
    data_forget_solver(data);
    free(data->user_perm.data);
    free(data->schur_marks.data);
    free(data->mask.data);
    free(data);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssDataSet(cudssHandle_t handle, cudssData_t data, cudssDataParam_t which,
                           IN void *value, size_t bytes)
{
    ENTER();
    REQUIRE(handle);
    REQUIRE(data);
    switch (which) {
    case CUDSS_DATA_INFO:
        if (!value || bytes != sizeof(int))
            return FAIL(INVALID_VALUE, "CUDSS_DATA_INFO is an int");
        data->info = *(const int *)value;
        for (int32_t member = 0; member < data->members; member++)
            data->states[member].has_news = data->states[member].solve_has_failed = false;
        return CUDSS_STATUS_SUCCESS;
    case CUDSS_DATA_USER_PERM:
        return integers_copy(&data->user_perm, value, bytes, handle->stream);
    case CUDSS_DATA_USER_SCHUR_INDICES:
        return integers_copy(&data->schur_marks, value, bytes, handle->stream);
    case CUDSS_DATA_USER_HOST_INTERRUPT:
        data->interrupt = value;
        return CUDSS_STATUS_SUCCESS;
#if ABI >= 8
    case CUDSS_DATA_UBATCH_MASK:
        return integers_copy(&data->mask, value, bytes, handle->stream);
    case CUDSS_DATA_USER_ND_PARTITION_TREE:
#else
    case CUDSS_DATA_USER_ELIMINATION_TREE:
#endif
        return CUDSS_STATUS_SUCCESS; /* SDS finds the tree from the permutation. */
    default:
        return FAIL(NOT_SUPPORTED, "SDS cannot set the data parameter %d", (int)which);
    }
}
