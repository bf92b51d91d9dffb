/* Makes the pattern of a matrix in any format, sorting its entries if they need it. */
#pragma once

#include "analysis/pattern.h"

/* Checks the offsets and indices of `matrix`, which are in host memory and whose other fields are
 * valid. On failure the pattern is empty. Free it through its pool. */
SDSStatus sds_pattern_build(const SDSMatrix *matrix, Pattern *pattern);
