/* The rows of each front, and where the matrix's entries go. */
#pragma once

#include "analysis/crew.h"
#include "analysis/fronts.h"

/* Fills the tree from `border` to `entry_source`. Until then, `border_start` leaves room for at
 * least each border. */
SDSStatus sds_fill_fronts(const Crew *crew, const Pattern *pattern, FrontTree *tree);
