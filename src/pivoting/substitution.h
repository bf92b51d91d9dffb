/* What is done with a pivoted factor. Vectors have n values, in the caller's numbering. */
#pragma once

#include "pivoting/multifrontal.h"

/* Multiply y by the inverses of L, D and L'. Where a pivot is zero, or null unless `keeps_null`,
 * D's inverse has 0. It leaves the Schur rows alone. */
void sds_pivoted_forward(const PivotedLDL *ldl, double *y);
void sds_pivoted_divide(const PivotedLDL *ldl, bool keeps_null, double *y);
void sds_pivoted_backward(const PivotedLDL *ldl, double *y);

/* Marks as null the pivots that a change of the scaled matrix by `rounding` could make zero. */
SDSStatus sds_pivoted_mark_null(PivotedLDL *ldl, double rounding, Pool *scratch);
