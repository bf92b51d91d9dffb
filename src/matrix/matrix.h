/* The matrix: its current values, signs and shifts, in the back end's memory. A batch has one for
 * each member, and the first owns the arrays of all.
 *
 * The sds_matrix_add_* calls each allocate what one feature needs, once. They wait, and a failure
 * changes nothing. The arrays then stay, since a captured graph may hold their addresses. */
#pragma once

#include "analysis/transposition.h"
#include "matrix/operations.h"

typedef struct {
    /* Set these first. What they point to outlives the matrix. */
    const Executor *on;
    const MatrixOperations *operations;
    const Pattern *pattern;
    const void *given; /* the caller's values */
    bool is_staged;    /* the caller's data is on the host, and the back end is not */

    Pool pool, host; /* the first is in the back end's memory */
    void *copy;      /* of the values, for staging or for summing duplicates; NULL with neither */
    bool is_loaded;  /* since `given` last changed */
    Duplicates duplicates;
    Perturbation *shifts;
    int8_t *sign;
    int64_t sign_version; /* counts the changes to `sign` */
    FullRows host_rows;
    Rows rows;
    Scaling scaling; /* but for `scale`, which is the factor's */
} Matrix;

/* `shifts` has one for each member. Close it after a failure too. */
SDSStatus sds_matrix_open(Matrix *matrix, const Perturbation *shifts);
void sds_matrix_close(Matrix *matrix);

/* `signs` is on the host, or NULL for all unknown. */
SDSStatus sds_matrix_add_signs(Matrix *matrix, const int8_t *signs);

/* For products and for scaling. */
SDSStatus sds_matrix_add_rows(Matrix *matrix);

/* Needs the rows. */
SDSStatus sds_matrix_add_scaling(Matrix *matrix, const int32_t *schur_rows, int32_t count);

/* Makes the view hold the caller's values as they are now, or will be when a graph that is being
 * captured runs. It does so for `members` matrices in a row. */
SDSStatus sds_matrix_load(Matrix *matrix, int32_t members, bool capturing);

/* Brings a member's matrix up to date with the first's. */
void sds_matrix_share(Matrix *first, int32_t member);

/* After that, for scaling and for products. Needs the rows. */
void sds_matrix_fill_slices(const Matrix *matrix);

static inline MatrixView view_of(const Matrix *matrix)
{
    return (MatrixView){.rows = matrix->rows,
                        .values = matrix->copy ? matrix->copy : matrix->given,
                        .sign = matrix->sign,
                        .shifts = matrix->shifts,
                        .shifts_step = sizeof *matrix->shifts,
                        .members = one_member()};
}
