/* A back end's memory, taken from the caller's allocator and kept within `memory_limit`. */
#pragma once

#include "runtime/memory.h"

typedef struct {
    Space space; /* for the pools that draw on the budget */
    const Space *source;
    SDSAllocator allocator; /* all zero to allocate from `source` */
    int64_t limit;          /* 0 for none */
    int64_t held;           /* by those pools */
    int64_t elsewhere;      /* held by others, yet counted against the limit */
} Budget;

/* The budget must then stay where it is. */
void sds_budget_open(Budget *budget, const Space *source, SDSAllocator allocator, int64_t limit);

/* SDS_ERROR_TOO_LARGE unless `bytes` more would fit. `what` needs them. */
SDSStatus sds_budget_check(const Budget *budget, double bytes, const char *what);
