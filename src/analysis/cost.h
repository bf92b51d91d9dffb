/* A rough model of what fronts cost, in nanoseconds: enough to compare two trees or two orders. */
#pragma once

#include <stdbool.h>

#include "runtime/integers.h"

/* On the critical path, with workers to spare. Each pivot waits for the one before it, and each
 * level of the tree for a synchronization, which is dearer where several workers share the front.
 */
enum { PIVOT_LATENCY = 200, WHOLE_FRONT_LATENCY = 3000, SPLIT_FRONT_LATENCY = 10000 };

/* What a split front spends on a child's update, and on each of its rows. */
enum { CHILD_LATENCY = 1000, CHILD_ROW_LATENCY = 10 };

/* On one core, for a front, an entry of L, an entry of an update and a flop. */
static const double FRONT_TIME = 100, ENTRY_TIME = 1, UPDATE_TIME = 0.7, FLOP_TIME = 0.03;

/* Writing one entry of an update and adding it to the parent takes about as long as this many flops
 * of a large front. */
enum { FLOPS_PER_UPDATE_ENTRY = 32 };

static inline int64_t front_latency(int32_t pivots, bool whole)
{
    return (int64_t)pivots * PIVOT_LATENCY + (whole ? WHOLE_FRONT_LATENCY : SPLIT_FRONT_LATENCY);
}

/* The entries in a front's columns of L, with the diagonal. */
static inline int64_t front_entries(int32_t pivots, int32_t border)
{
    return (int64_t)pivots * ((int64_t)pivots + 1) / 2 + (int64_t)pivots * border;
}

/* The sum of the squared lengths of those columns. */
static inline double front_flops(int32_t pivots, int32_t border)
{
    const double p = pivots, b = border;
    return p * b * (b + p + 1) + p * (p + 1) * (2 * p + 1) / 6;
}

static inline double front_work(int32_t pivots, int32_t border)
{
    return FRONT_TIME + ENTRY_TIME * (double)front_entries(pivots, border) +
           UPDATE_TIME * (double)front_entries(border, 0) + FLOP_TIME * front_flops(pivots, border);
}
