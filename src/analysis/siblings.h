/* Regroups the children of fronts, so that time and memory follow L.
 *
 * Siblings that are tiny, or have much the same border, merge into one front. So do roots.
 *
 * A front with few pivots joins its parent if its update is large beside L.
 *
 * If the updates of the siblings that are left are still many or large, they are summed in batches.
 * One sibling of each batch, its host, becomes the parent of the others and of an earlier batch's
 * host, and passes their sum on as its own update. A path of hosts is a lane. */
#pragma once

#include "analysis/amalgamation.h"

/* Afterwards a group need not be connected in the elimination tree, and its `border` is an upper
 * bound, and it has no anchor. New arrays come from `pool`. */
SDSStatus sds_regroup_siblings(const EliminationTree *tree, const SDSTuning *tuning, Pool *pool,
                               Grouping *grouping);
