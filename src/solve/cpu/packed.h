/* A second copy of a very sparse L, by columns and without zeros, for the many sweeps of the
 * checks.
 *
 * Sweeps through small fronts spend their time on indices and on mispredicted branches. Here the
 * columns go by height in the elimination tree and then by length, so that neighbours are alike and
 * independent.
 *
 * They form groups of whole subtrees, which threads sweep side by side, and a top. A group has its
 * own stand-in for each row of the top that it touches, so every sum has a fixed order. */
#pragma once

#include "fused/factor.h"

/* Ranges of the unknowns. Each ends where the next group's begins. */
typedef struct {
    int32_t first_column, first_stand_in;
} ColumnGroup;

typedef struct PackedFactor {
    int32_t group_count; /* the top follows those, and then the ends */
    ColumnGroup *groups;
    int32_t *variable;   /* of each column, in the caller's numbering */
    int32_t *pivot;      /* of each column, in the order of elimination */
    int32_t *stands_for; /* the column of unknown n + k */

    int32_t *start; /* n + 1 */
    int32_t *row;   /* an unknown */
    int32_t *place; /* in the fused L */

    void *lower;
    void *scale, *inverse_pivots; /* by column */
    void *unknowns;               /* n, and then the stand-ins */
} PackedFactor;

typedef struct {
    void (*pack)(const FusedFactor *fused);
    void (*solve)(const FusedFactor *fused, const SolveJob *job);
} PackedKernels;

/* As the sds_matrix_add_* calls. It adds nothing unless the fronts are small enough to gain. */
SDSStatus sds_cpu_add_packed(Factor *factor);
