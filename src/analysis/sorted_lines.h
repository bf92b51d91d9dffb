/* Most callers have compressed rows or columns whose indices ascend, which need no sorting. */
#pragma once

#include "analysis/pattern.h"

/* Fills an empty pattern of the matrix's size. If a line does not ascend, or the entries contradict
 * the view, *is_done is false and the pattern's arrays are void. */
SDSStatus sds_copy_sorted_lines(const SDSMatrix *matrix, Pool *scratch, Pattern *pattern,
                                bool *is_done);
