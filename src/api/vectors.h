/* The checks of the caller's dense arrays. */
#pragma once

#include "api/solver.h"

/* What a call's documentation names SDSVectors's x and b. */
typedef struct {
    const char *output, *input;
    bool may_coincide;
} Roles;

/* For `count` columns of each member. A leading dimension of 0 becomes `rows`, which is not 0. */
SDSStatus sds_check_columns(const SDSSolver *solver, const char *name, const void *array,
                            int64_t rows, int64_t count, int64_t *ld);

/* The copy, v, has its leading dimensions, unless its count is 0. */
SDSStatus sds_import_vectors(const SDSSolver *solver, const SDSVectors *given, Roles roles,
                             SDSVectors *v);

/* Within a call of the batch, a member fails if its b is on the host and is not finite. */
void sds_check_finite(SDSSolver *solver, const SDSVectors *vectors);

/* The same test for `count` columns of b on the host, from `first` on. */
SDSStatus sds_require_finite(const Executor *on, const SDSVectors *v, int64_t first);
