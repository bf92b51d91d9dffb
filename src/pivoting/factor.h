/* The making of a pivoted factor, and its solves. */
#pragma once

#include "pivoting/state.h"

/* Allocates nothing. It will factor the matrix with the shifts and signs that `fused` last had. */
void sds_pivoted_open(PivotedFactor *pivoted, const Factor *fused, const Matrix *matrix,
                      const FrontTree *tree, const Space *host_space);

/* Frees the host's arrays. What is in the back end's memory stays, in the factor's pool. */
void sds_pivoted_clear(PivotedFactor *pivoted);

/* Copies and scales the matrix. *info is the first column that is not finite, from 1, or 0.
 * A strict factor is for results that cannot be refined. */
SDSStatus sds_pivoted_load(PivotedFactor *pivoted, const Factor *fused, bool is_strict,
                           int64_t *info);

/* Gives the back end the host's scaling again, after another load has replaced it. */
SDSStatus sds_pivoted_send_scale(const PivotedFactor *pivoted);

/* As sds_multifrontal_factorize. No pivot is null yet. */
SDSStatus sds_pivoted_factorize(PivotedFactor *pivoted, double threshold, bool may_relax);

/* Marks the null pivots if the matrix `may_be_singular`, and counts the inertia. */
SDSStatus sds_pivoted_conclude(PivotedFactor *pivoted, bool may_be_singular, SDSOutcome *outcome);

/* Sets a column in the back end's memory to one value. */
SDSStatus sds_pivoted_fill(const PivotedFactor *pivoted, void *x, double value);

/* As sds_host_matrix_residual_share, for columns in the back end's memory. shares[0] is in this
 * factor's scale. shares[1] is in `other_scale`, or is 0 if there is none. */
SDSStatus sds_pivoted_residual_shares(const PivotedFactor *pivoted, const void *x, const void *b,
                                      const void *other_scale, double shares[2]);
