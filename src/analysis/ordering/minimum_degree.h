/* A greedy ordering of the minimum degree family, for weighted graphs with a halo. */
#pragma once

#include "analysis/elimination_tree.h"
#include "analysis/jobs.h"

/* Orders the vertices before `free_count`. The others are the halo: they count towards the degrees,
 * are never eliminated, and list no edges of their own. Without a halo, `ordering` may have arrays
 * for the tree. If that would take too much memory, `parent` becomes NULL and `length` is void. */
SDSStatus sds_order_by_degree(Jobs *jobs, const Graph *graph, int32_t free_count,
                              Ordering *ordering);

/* The same with no halo, for two vertices or more. It can use two workers, and gives the same order
 * with one. Each half needs cheap vertices of its own: a band or a regular mesh can get half as
 * many flops again. */
SDSStatus sds_order_by_degree_in_halves(Jobs *jobs, const Graph *graph, Ordering *ordering);
