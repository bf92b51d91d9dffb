#include "schur.h"

#include <stdlib.h>

static cudssStatus_t write_dense(cudssData_t data, cudssMatrix_t s, const char *from)
{
    const size_t k = (size_t)s->rows, size = bytes_of(s->value_type);
    for (size_t column = 0; column < k * (size_t)data->members; column++)
        if (data->selected[column / k])
            TRY(enqueue_copy((char *)s->values + column * (size_t)s->ld * size,
                             from + column * k * size, k * size, data->memory.stream));
    return CUDSS_STATUS_SUCCESS;
}

static void store(void *array, cudaDataType_t type, int64_t place, int64_t value)
{
    if (type == CUDA_R_64I)
        ((int64_t *)array)[place] = value;
    else
        ((int32_t *)array)[place] = (int32_t)value;
}

/* Every entry of the view is stored. By symmetry, a row of S is also a column. */
static cudssStatus_t write_sparse(cudssData_t data, cudssMatrix_t s, const char *from, void *starts,
                                  void *indices)
{
    const int64_t k = s->rows, size = (int64_t)bytes_of(s->value_type);
    cudaStream_t stream = data->memory.stream;
    int64_t place = 0;
    store(starts, s->offset_type, 0, s->base);
    for (int64_t row = 0; row < k; row++) {
        const int64_t first = s->view == CUDSS_MVIEW_UPPER ? row : 0,
                      end = s->view == CUDSS_MVIEW_LOWER ? row + 1 : k;
        TRY(enqueue_copy((char *)s->values + place * size, from + (row * k + first) * size,
                         (size_t)((end - first) * size), stream));
        for (int64_t column = first; column < end; column++)
            store(indices, s->index_type, place++, column + s->base);
        store(starts, s->offset_type, row + 1, place + s->base);
    }
    TRY(copy_now(s->starts, starts, (size_t)(k + 1) * bytes_of(s->offset_type), stream));
    return copy_now(s->indices, indices, (size_t)place * bytes_of(s->index_type), stream);
}

static cudssStatus_t check_target(cudssData_t data, cudssMatrix_t s)
{
    const int64_t k = data->schur_rows;
    if (!s || s->rows != k || s->columns != k || s->value_type != data->matrix.value_type ||
        !s->values)
        return FAIL(INVALID_VALUE,
                    "the Schur complement needs a matrix of order %d, with the system's value type",
                    data->schur_rows);
    if (s->format == CUDSS_MFORMAT_DENSE)
        return CUDSS_STATUS_SUCCESS;
    if (data->members > 1)
        return FAIL(NOT_SUPPORTED, "the Schur complements of a batch must be dense");
    if (!s->starts || !s->indices ||
        s->nnz < (s->view == CUDSS_MVIEW_FULL ? k * k : k * (k + 1) / 2))
        return FAIL(INVALID_VALUE, "the sparse Schur complement needs room for every entry");
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t write_from(cudssData_t data, cudssMatrix_t s, const char *from)
{
    if (s->format == CUDSS_MFORMAT_DENSE)
        return write_dense(data, s, from);
    const size_t k = (size_t)s->rows;
    int64_t *integers = NULL;
    TRY(host_allocate(&integers, k + 1 + k * k, sizeof *integers));
    const cudssStatus_t status = write_sparse(data, s, from, integers, integers + k + 1);
    free(integers);
    return status;
}

cudssStatus_t write_schur_complement(cudssData_t data, cudssMatrix_t s)
{
    TRY(check_target(data, s));
    if (s->format == CUDSS_MFORMAT_DENSE && is_on_device(s->values))
        return from_sds(sds_get_schur(data->solver, s->values, s->ld));
    const size_t entries = (size_t)(s->rows * s->rows) * (size_t)data->members;
    TRY(buffer_reserve(&data->memory, &data->staging, entries * bytes_of(s->value_type)));
    TRY(from_sds(sds_get_schur(data->solver, data->staging.data, 0)));
    TRY(write_from(data, s, data->staging.data));
    return from_cuda(cudaStreamSynchronize(data->memory.stream));
}
