/* The pivoted factor: the last resort of both back ends. It is computed and applied on the host, in
 * double precision whatever the value type. Its calls allocate and wait. */
#pragma once

#include "factor/factor.h"
#include "pivoting/multifrontal.h"

typedef struct {
    Factor factor; /* its D is filled by sds_pivoted_conclude */
    const FrontTree *tree;
    const Space *host_space;

    Pool matrix_pool, ldl_pool;
    HostMatrix a;
    PivotedLDL ldl;
    double *vector; /* scratch: n */
    void *staged;   /* the same, for the value type */
    int64_t null_count;
    bool keeps_null; /* the solves divide by the null pivots that are not zero */
} PivotedFactor;

/* Allocates nothing. It will factor the matrix with the shifts and signs that `fused` last had. */
void sds_pivoted_open(PivotedFactor *pivoted, const Factor *fused, const FrontTree *tree,
                      const Space *host_space);

/* Frees the host's arrays. What is in the back end's memory stays, in the factor's pool. */
void sds_pivoted_clear(PivotedFactor *pivoted);

/* Copies and scales the matrix. *info is the first column that is not finite, from 1, or 0. */
SDSStatus sds_pivoted_load(PivotedFactor *pivoted, const Factor *fused, const Matrix *matrix,
                           int64_t *info);

/* As sds_multifrontal_factorize. No pivot is null yet. */
SDSStatus sds_pivoted_factorize(PivotedFactor *pivoted, double threshold, bool may_relax);

/* Marks the null pivots if the matrix `may_be_singular`, and counts the inertia. */
SDSStatus sds_pivoted_conclude(PivotedFactor *pivoted, bool may_be_singular, SDSOutcome *outcome);

/* Sets a column in the back end's memory to one value. */
SDSStatus sds_pivoted_fill(const PivotedFactor *pivoted, void *x, double value);

/* As sds_host_matrix_residual_share, for columns in the back end's memory. */
SDSStatus sds_pivoted_residual_share(const PivotedFactor *pivoted, const void *x, const void *b,
                                     const void *scale, double *share);
