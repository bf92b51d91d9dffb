/* The selected inversion of inverse/inverse.h, for a pivoted factor. */
#pragma once

#include "pivoting/multifrontal.h"

/* Writes the diagonal of A's inverse, and its entry for each source of `rows`, which is A's
 * pattern. The arrays hold the value type on the host, and either may be NULL. No pivot may be
 * zero. */
SDSStatus sds_pivoted_invert(const Executor *on, const FrontTree *tree, const PivotedLDL *ldl,
                             const FullRows *rows, const double *scale, Pool *scratch,
                             void *diagonal, void *entries);
