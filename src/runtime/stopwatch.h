/* Divides the time of a call among its parts, for a profile. */
#pragma once

#include "runtime/clock.h"
#include "runtime/executor.h"

/* As in SDSProfile. */
typedef enum {
    PART_SCALING,
    PART_KERNELS,
    PART_CHECKS,
    PART_REFINEMENT,
    PART_PIVOTING,
    PART_COUNT
} Part;

typedef struct Stopwatch {
    int64_t last, spent[PART_COUNT]; /* nanoseconds */
} Stopwatch;

/* If there is a stopwatch, this waits, and gives the time since the last lap to `part`. */
static inline SDSStatus lap(const Executor *on, Part part)
{
    Stopwatch *watch = on->stopwatch;
    if (!watch)
        return SDS_OK;
    SDS_TRY(on->space->wait(on->stream));
    const int64_t now = now_ns();
    watch->spent[part] += now - watch->last;
    watch->last = now;
    return SDS_OK;
}
