/* Where a solver's numeric work runs, and on what kind of vector. */
#pragma once

#include "runtime/device.h"
#include "runtime/threads.h"

typedef struct {
    int32_t n;
    int32_t members; /* of the batch; 1 for a single matrix */
    SDSType value_type;
    const SDSTuning *tuning; /* resolved */
    const Space *space;      /* the back end's memory */
    Team *team;
    const Device *device; /* current during every call; NULL on the CPU */
    void *stream;
    struct Stopwatch *stopwatch; /* NULL except in a profile */
} Executor;

/* The members that a job is for: `count` in a row, from the one whose arrays it has. Each array of
 * a member follows the same array of the member before. */
typedef struct {
    int64_t count;
    const uint32_t *wanted;   /* in the back end's memory: 0 leaves a member alone. NULL for all. */
    const uint32_t *selected; /* the same on the host, where the host knows */
} Members;

static inline Members one_member(void)
{
    const Members one = {1, NULL, NULL};
    return one;
}

static inline bool is_selected(Members members, int64_t member)
{
    return !members.selected || members.selected[member];
}

/* A device works on all members at once, so each needs its own scratch memory. Work on one member
 * uses the first's. */
static inline int32_t scratch_copies(const Executor *on)
{
    return on->device ? on->members : 1;
}

static inline size_t vector_bytes(const Executor *on)
{
    return (size_t)on->n * real_bytes(on->value_type);
}

static inline void *new_vector(const Executor *on, Pool *pool)
{
    return sds_pool_array(pool, on->n, real_bytes(on->value_type));
}

/* `count` values for each copy. */
static inline void *new_scratch(const Executor *on, Pool *pool, int64_t count)
{
    return sds_pool_array(pool, count * scratch_copies(on), real_bytes(on->value_type));
}

/* `count` values for each member. */
static inline void *new_for_members(const Executor *on, Pool *pool, int64_t count)
{
    return sds_pool_array(pool, count, real_bytes(on->value_type) * (size_t)on->members);
}

/* Column k of an array with the leading dimension `ld`. */
static inline void *column_of(const Executor *on, const void *array, int64_t ld, int64_t k)
{
    return (char *)array + (size_t)(k * ld) * real_bytes(on->value_type);
}

/* The same for an array that may be NULL. */
static inline void *part_of(const Executor *on, const void *array, int64_t length, int64_t k)
{
    return array ? column_of(on, array, length, k) : NULL;
}

/* An array of the back end, or NULL, where the host can read it. A failure shows in the pool. */
static inline const void *reach_from_host(const Executor *on, Pool *pool, const void *array,
                                          int64_t count, size_t element_bytes)
{
    if (!on->device || !array)
        return array;
    void *copy = sds_pool_array(pool, count, element_bytes);
    if (copy)
        pool->status = on->space->download(copy, array, (size_t)count * element_bytes, on->stream);
    return copy;
}

/* Element k of an array of values on the host. */
static inline double value_at(const Executor *on, const void *values, int64_t k)
{
    return on->value_type == SDS_FLOAT32 ? ((const float *)values)[k] : ((const double *)values)[k];
}

static inline void set_value(const Executor *on, void *values, int64_t k, double value)
{
    if (on->value_type == SDS_FLOAT32)
        ((float *)values)[k] = (float)value;
    else
        ((double *)values)[k] = value;
}
