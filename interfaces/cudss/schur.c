#include "schur.h"

#include <stdlib.h>

static cudssStatus_t write_dense(cudssData_t data, cudssMatrix_t s, const char *from)
{
    const size_t k = (size_t)s->rows, size = bytes_of(s->value_type);
    const size_t together = (size_t)s->ld == k ? k : 1, skipped = (size_t)members_skipped(data) * k;
    for (size_t column = 0; column < k * (size_t)data->members; column += together)
        if (data->selected[column / k])
            TRY(enqueue_copy((char *)s->values + (column - skipped) * (size_t)s->ld * size,
                             from + column * k * size, together * k * size, data->memory.stream));
    return CUDSS_STATUS_SUCCESS;
}

/* Every entry of the view is stored. By symmetry, a row of S is also a column. */
static cudssStatus_t write_sparse(cudssData_t data, cudssMatrix_t s, const char *from, void *starts,
                                  void *indices)
{
    const int64_t k = s->rows, size = (int64_t)bytes_of(s->value_type);
    cudaStream_t stream = data->memory.stream;
    int64_t place = 0;
    store_number(starts, s->offset_type, 0, s->base);
    for (int64_t row = 0; row < k; row++) {
        const int64_t first = s->view == CUDSS_MVIEW_UPPER ? row : 0,
                      end = s->view == CUDSS_MVIEW_LOWER ? row + 1 : k;
        TRY(enqueue_copy((char *)s->values + place * size, from + (row * k + first) * size,
                         (size_t)((end - first) * size), stream));
        for (int64_t column = first; column < end; column++)
            store_number(indices, s->index_type, place++, (double)(column + s->base));
        store_number(starts, s->offset_type, row + 1, (double)(place + s->base));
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
    TRY(require_factors(data));
    const size_t bytes = (size_t)(s->rows * s->rows * data->members) * bytes_of(s->value_type);
    cudaStream_t stream = data->memory.stream;
    TRY(buffer_reserve(&data->memory, &data->staging, bytes));
    TRY(from_cuda(cudaMemsetAsync(data->staging.data, UINT8_MAX, bytes, stream))); /* NaN */
    const SDSStatus status = sds_get_schur(data->solver, data->staging.data, 0);
    if (!goes_to_info(data, status))
        TRY(from_sds(status));
    TRY(write_from(data, s, data->staging.data));
    return is_on_device(s->values) ? CUDSS_STATUS_SUCCESS
                                   : from_cuda(cudaStreamSynchronize(stream));
}
