/* The device memory in which a traced launch times its tasks; trace.cuh fills it. */
#pragma once

#include <stdint.h>

enum { WHOLE_TICKET = -1, LIBRARY_FRONT = -2 };

/* One ticket of a block, or one piece of a bundle. Times are as in a Stamp. */
typedef struct {
    unsigned long long start, end, resumed, waiting;
    uint32_t ticket;
    int32_t piece; /* or one of the above */
    int32_t warp;  /* counted through the launch; a block's first */
    int32_t is_open;
} TaskRecord;

/* All NULL with tracing off. `open` starts as zeros, and a call needs `length` cleared. */
typedef struct {
    TaskRecord *open; /* for each block, one for each of its warps and then its own */
    TaskRecord *log;  /* a warp's records are in the order in which they closed */
    uint32_t *length;
} ScheduleTrace;
