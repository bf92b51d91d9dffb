/* The pivoted factor: the last resort of both back ends. It is computed and applied on the host, in
 * double precision whatever the value type. Its calls allocate and wait. */
#pragma once

#include "factor/factor.h"
#include "pivoting/multifrontal.h"

typedef struct {
    Factor factor; /* its D is filled by sds_pivoted_conclude */
    const FrontTree *tree;
    const Matrix *matrix;
    const Space *host_space;

    Pool matrix_pool, ldl_pool;
    HostMatrix a;
    PivotedLDL ldl;
    double *vector; /* scratch: n */
    void *staged;   /* the same, for the value type */
    int64_t null_count;
    bool keeps_null; /* the solves divide by the null pivots that are not zero */
} PivotedFactor;
