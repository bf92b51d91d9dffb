/* A loop over the rows, shared among the team. */
#pragma once

#include "matrix/operations.h"

/* Every range starts at a multiple of this. */
enum { WINDOW = 256 };

typedef struct {
    int32_t first, end;
    int32_t index; /* under PARTIAL_COUNT */
} RowRange;

/* Works on a range of items, and returns its part of a sum, or 0. */
typedef double RangeJob(const void *arguments, RowRange range);

/* How many workers a loop gets that visits about `entries` values. */
int32_t sds_range_workers(const Executor *on, int64_t entries);

typedef void ItemJob(void *context, int32_t item);

/* Runs the job on each item of [0, count). A worker starts with the same stretch of them in every
 * call, so it finds their data in its own cache. Then it helps the others. */
void sds_run_items(const Executor *on, int32_t count, int64_t entries, ItemJob *job, void *context);

/* Into how many ranges a loop over `count` items is cut. */
int32_t sds_range_count(int32_t count);

/* Runs the job on each range of [0, count), and adds the results in order. */
double sds_run_ranges(const Executor *on, int32_t count, int64_t entries, RangeJob *job,
                      const void *arguments);
