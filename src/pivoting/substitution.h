/* What is done with a pivoted factor. Vectors have n values, in the caller's numbering. */
#pragma once

#include "pivoting/multifrontal.h"

/* y = P' (L D L')^-1 P y. Where a pivot is zero, or null unless `keeps_null`, D's inverse has 0. */
void sds_pivoted_substitute(const PivotedLDL *ldl, bool keeps_null, double *y);

/* Marks as null the pivots that a change of the scaled matrix by `rounding` could make zero. */
SDSStatus sds_pivoted_mark_null(PivotedLDL *ldl, double rounding, Pool *scratch);
