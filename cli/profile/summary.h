/* The sums of a profile: tasks by their kind, and fronts by their size. */
#pragma once

#include "profile/profile.h"

/* Fills in the sums and the limits, from the traces and the ceilings. */
Status summarize(Profile *profile);

/* Nanoseconds of a trace. */
typedef struct {
    int64_t start, end;
} Stretch;

/* Where to show a task's part of the span: at its end, but not before the part that precedes it. */
Stretch next_critical_stretch(Stretch previous, const SDSTask *task);

/* The classes hold fronts of up to 8, 16, 32, ... rows, and the last holds the rest. */
int32_t size_class(int32_t rows);
int32_t fewest_rows(int32_t size);
Words size_range(int32_t size);
