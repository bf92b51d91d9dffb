#include "runtime/budget.h"

#include <inttypes.h>

#include "runtime/integers.h"

SDSStatus sds_budget_check(const Budget *budget, double bytes, const char *what)
{
    const int64_t left = greater(budget->limit - budget->held - budget->elsewhere, 0);
    if (budget->limit == 0 || bytes <= (double)left)
        return SDS_OK;
    return sds_fail(SDS_ERROR_TOO_LARGE,
                    "%s needs at least %.0f more bytes of %s memory, but memory_limit leaves "
                    "%" PRId64 " of its %" PRId64,
                    what, bytes, budget->source == &sds_host_space ? "host" : "device", left,
                    budget->limit);
}

static SDSStatus allocate(const Space *space, size_t bytes, void **memory)
{
    Budget *budget = space->context;
    const SDSAllocator *allocator = &budget->allocator;
    SDS_TRY(sds_budget_check(budget, (double)bytes, "the workspace"));
    if (!allocator->allocate)
        SDS_TRY(budget->source->allocate(budget->source, bytes, memory));
    else if (!(*memory = allocator->allocate(allocator->context, bytes)))
        return sds_fail(SDS_ERROR_MEMORY,
                        "out of device memory: the caller's allocator refused %zu bytes", bytes);
    budget->held += (int64_t)bytes;
    return SDS_OK;
}

static void release(const Space *space, void *memory, size_t bytes)
{
    Budget *budget = space->context;
    if (budget->allocator.release)
        budget->allocator.release(budget->allocator.context, memory);
    else
        budget->source->release(budget->source, memory, bytes);
    budget->held -= (int64_t)bytes;
}

void sds_budget_open(Budget *budget, const Space *source, SDSAllocator allocator, int64_t limit)
{
    *budget = (Budget){.space = *source, .source = source, .allocator = allocator, .limit = limit};
    budget->space.allocate = allocate;
    budget->space.release = release;
    budget->space.context = budget;
}
