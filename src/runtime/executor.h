/* Where a solver's numeric work runs, and on what kind of vector. */
#pragma once

#include "runtime/device.h"
#include "runtime/threads.h"

typedef struct {
    int32_t n;
    SDSType value_type;
    const SDSTuning *tuning; /* resolved */
    const Space *space;      /* the back end's memory */
    Team *team;
    const Device *device; /* current during every call; NULL on the CPU */
    void *stream;
    struct Stopwatch *stopwatch; /* NULL except in a profile */
} Executor;

static inline size_t vector_bytes(const Executor *on)
{
    return (size_t)on->n * real_bytes(on->value_type);
}

static inline void *new_vector(const Executor *on, Pool *pool)
{
    return sds_pool_array(pool, on->n, real_bytes(on->value_type));
}

/* Column k of an array with the leading dimension `ld`. */
static inline void *column_of(const Executor *on, const void *array, int64_t ld, int64_t k)
{
    return (char *)array + (size_t)(k * ld) * real_bytes(on->value_type);
}

/* Element k of an array of values on the host. */
static inline double value_at(const Executor *on, const void *values, int64_t k)
{
    return on->value_type == SDS_FLOAT32 ? ((const float *)values)[k] : ((const double *)values)[k];
}
