/* SDS over MPI: one solver whose matrix, factor and vectors are spread over ranks.
 *
 * sds_mpi_create makes the solver, and the calls of sds.h then work on it. Link with sds_mpi and
 * sds. docs/mpi.md has the method and the limits.
 *
 * These calls are collective, so every rank makes them in the same order: sds_execute and its
 * short forms, sds_multiply, sds_update, sds_set_param, sds_destroy, and sds_get_param for `perm`,
 * `perm_reorder_row`, `perm_reorder_col`, `diag`, `log_det` and `pivot_growth`. If one fails on any
 * rank, it returns the same status and message on all. The other calls are local. */
#ifndef SDS_MPI_H
#define SDS_MPI_H

#include <mpi.h>

#include "sds.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As sds_create, for all the ranks of `comm` together. It duplicates `comm`, and never initializes
 * or finalizes MPI. Destroy the solver before MPI_Finalize.
 *
 * owned_rows  The `owned_count` rows of x and b that this rank holds, in that order, with the index
 *             type and base of `entries`. Copied. Each row has one owner, and a rank may own none.
 *             If every rank passes NULL, the ranks own consecutive rows in turn.
 *             Every column of x and b has `owned_count` values, as do `pivot_sign` and `diag`.
 * entries     This rank's entries, in host memory. Any rank may give any entry, or none, and
 *             duplicates add up across ranks. `n` is the whole matrix's order, and indices are the
 *             whole matrix's. But SDS_CSR has offsets only for the owned rows, owned_count + 1 of
 *             them, and SDS_CSC for the columns of those numbers. All ranks have the same `n`,
 *             `view`, `value_type`, `base` and `structure`.
 * backend     On CUDA, a rank uses its current device.
 * tuning      By default, the ranks of a machine divide its processors among their `threads`. */
SDS_API SDSStatus sds_mpi_create(MPI_Comm comm, const SDSMatrix *entries, const void *owned_rows,
                                 int64_t owned_count, SDSStructure structure, SDSBackend backend,
                                 const SDSTuning *tuning, SDSSolver **solver);

#ifdef __cplusplus
}
#endif

#endif
