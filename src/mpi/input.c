#include "mpi/input.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int32_t count;
    bool is_listed;
} Claim;

/* A rank without rows may pass NULL in either case. */
static SDSStatus read_owned(Input *input, Ranks *ranks, const SDSMatrix *matrix, const void *rows)
{
    const Claim own = {input->owned_count, rows && input->owned_count > 0};
    const Claim *claims = sds_all_gather(ranks, &own, sizeof own);
    int64_t first = 0, total = 0;
    bool are_listed = false;
    for (int rank = 0; rank < ranks->count; rank++) {
        first += rank < ranks->rank ? claims[rank].count : 0;
        total += claims[rank].count;
        are_listed |= claims[rank].is_listed;
    }
    if (total != matrix->n)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "the ranks' owned_count add up to %" PRId64 ", but n is %" PRId64, total,
                        matrix->n);
    if (are_listed && !rows && own.count > 0)
        return sds_fail(SDS_ERROR_ARGUMENT, "owned_rows is NULL, but another rank lists its rows");
    input->owned = POOL_ARRAY(&input->pool, int32_t, own.count);
    SDS_TRY(input->pool.status);
    if (rows)
        return sds_copy_indices(matrix, rows, own.count, "owned_rows", input->owned);
    for (int32_t k = 0; k < own.count; k++)
        input->owned[k] = (int32_t)first + k;
    return SDS_OK;
}

static SDSStatus read_entries(Input *input, const SDSMatrix *matrix)
{
    const bool has_offsets = input->owned_count > 0 || matrix->nnz > 0;
    if (!matrix->rows && (matrix->format == SDS_CSR ? has_offsets : matrix->nnz > 0))
        return sds_fail(SDS_ERROR_ARGUMENT, "matrix.rows is NULL");
    if (!matrix->columns && (matrix->format == SDS_CSC ? has_offsets : matrix->nnz > 0))
        return sds_fail(SDS_ERROR_ARGUMENT, "matrix.columns is NULL");
    return sds_read_entries(matrix, input->owned_count, input->owned, &input->pool,
                            &input->entries);
}

SDSStatus sds_input_read(Input *input, Ranks *ranks, const SDSMatrix *matrix,
                         const void *owned_rows, int32_t owned_count)
{
    *input = (Input){.view = matrix->view, .nnz = matrix->nnz, .owned_count = owned_count};
    sds_reduce_integers(ranks, MPI_SUM, &input->nnz, 1);
    SDS_TRY(agree(ranks, read_owned(input, ranks, matrix, owned_rows)));
    SDS_TRY(agree(ranks, read_entries(input, matrix)));
    Pool scratch = {0};
    const SDSStatus status = sds_find_owners(input, ranks, matrix->base, &scratch, &(Owners){0});
    sds_pool_free(&scratch);
    return status;
}

/* The counts add up to n, so a row without an owner shows as another with two. */
SDSStatus sds_find_owners(const Input *input, Ranks *ranks, int32_t base, Pool *pool,
                          Owners *owners)
{
    const int32_t n = input->entries.n;
    *owners = (Owners){POOL_ARRAY(pool, int32_t, n), POOL_ARRAY(pool, int32_t, n)};
    int32_t *rows = POOL_ARRAY(pool, int32_t, n);
    int *starts = POOL_ZEROS(pool, int, ranks->count + 1);
    SDS_TRY(agree(ranks, pool->status));
    const int *counts = sds_all_gather(ranks, &input->owned_count, sizeof input->owned_count);
    for (int rank = 0; rank < ranks->count; rank++)
        starts[rank + 1] = starts[rank] + counts[rank];
    sds_note_mpi(ranks, MPI_Allgatherv(input->owned, input->owned_count, MPI_INT32_T, rows, counts,
                                       starts, MPI_INT32_T, ranks->comm));
    SDS_TRY(agree(ranks, SDS_OK));
    fill_indices(owners->rank, n, NO_INDEX);
    for (int rank = 0; rank < ranks->count; rank++)
        for (int32_t k = 0; k < counts[rank]; k++) {
            const int32_t row = rows[starts[rank] + k];
            if (owners->rank[row] != NO_INDEX)
                return sds_fail(SDS_ERROR_ARGUMENT, "row %d is owned twice: by ranks %d and %d",
                                row + base, owners->rank[row], rank);
            owners->rank[row] = rank;
            owners->place[row] = k;
        }
    sds_pool_release(pool, rows);
    return SDS_OK;
}
