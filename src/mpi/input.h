/* What the caller has given this rank: some entries of A, and some rows of the vectors. */
#pragma once

#include "analysis/arrays.h"
#include "analysis/entries.h"
#include "mpi/ranks.h"

typedef struct {
    Pool pool;
    Entries entries; /* with the whole matrix's n */
    SDSView view;
    int64_t nnz; /* of all ranks */
    int32_t owned_count;
    int32_t *owned;
} Input;

/* Collective. The matrix's fields are valid, and `owned_count` is at most its n. */
SDSStatus sds_input_read(Input *input, Ranks *ranks, const SDSMatrix *matrix,
                         const void *owned_rows, int32_t owned_count);

/* For every row of the matrix: its owner, and its place among that rank's rows. */
typedef struct {
    int32_t *rank, *place;
} Owners;

/* Collective. The arrays come from `pool`. */
SDSStatus sds_find_owners(const Input *input, Ranks *ranks, int32_t base, Pool *pool,
                          Owners *owners);

/* Whether the view reads an entry. */
static inline bool is_read(const Input *input, int32_t entry)
{
    const int32_t row = input->entries.row[entry], column = input->entries.column[entry];
    return reads_upper(input->view) ? row <= column : row >= column;
}
