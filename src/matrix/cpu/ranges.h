/* A loop over the rows, shared among the team. */
#pragma once

#include "matrix/operations.h"

/* Works on the items [first, end), and returns its part of a reduction, or 0. */
typedef double RangeJob(const void *arguments, int32_t first, int32_t end);

typedef struct {
    double sum, largest;
} RangeResults;

/* How many workers a loop gets that visits about `entries` values. */
int32_t sds_range_workers(const Executor *on, int64_t entries);

/* Cuts [0, count) into ranges that depend on `count` alone, runs the job on each, and reduces the
 * results in order. */
RangeResults sds_run_ranges(const Executor *on, int32_t count, int64_t entries, RangeJob *job,
                            const void *arguments);
