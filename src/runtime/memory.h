/* Pools: arrays that are freed together, in host or device memory. */
#pragma once

#include <stdbool.h>

#include "runtime/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a back end's arrays live. Copies are ordered on `stream`, which the host ignores. */
typedef struct Space {
    SDSStatus (*allocate)(const struct Space *space, size_t bytes, void **memory);
    void (*release)(const struct Space *space, void *memory, size_t bytes);
    /* The host's array is free again when these two return. */
    SDSStatus (*upload)(void *to, const void *host, size_t bytes, void *stream);
    SDSStatus (*download)(void *host, const void *from, size_t bytes, void *stream);
    SDSStatus (*copy)(void *to, const void *from, size_t bytes, void *stream);
    SDSStatus (*clear)(void *memory, size_t bytes, void *stream);
    SDSStatus (*fill_with_nan)(void *memory, size_t bytes, void *stream); /* of either type */
    SDSStatus (*wait)(void *stream);
    void *context; /* for `allocate` and `release` */
} Space;

/* Host memory, aligned to a cache line. */
extern const Space sds_host_space;

/* A zeroed Pool is an empty pool of host memory.
 *
 * Failure is sticky: once an allocation fails, it and all later ones give NULL, and `status` and
 * the message say why. So allocate a group of arrays, then check `status` once. */
typedef struct {
    const Space *space; /* NULL for the host */
    struct PoolBlock *blocks;
    int64_t bytes; /* held now */
    SDSStatus status;
} Pool;

/* An array of `count` elements, not initialised; valid even when count is 0. */
void *sds_pool_array(Pool *pool, int64_t count, size_t element_bytes);

/* The same, cleared on `stream`. */
void *sds_pool_zeros(Pool *pool, int64_t count, size_t element_bytes, void *stream);

/* A copy of a host array, made on `stream`. */
void *sds_pool_upload(Pool *pool, const void *host, int64_t count, size_t element_bytes,
                      void *stream);

/* Frees one array early. Accepts NULL. */
void sds_pool_release(Pool *pool, void *array);

/* Ends a group of allocations that began when the pool was `before`, and waits for their uploads.
 * After a failure, which it returns, the pool is as it was then. */
SDSStatus sds_pool_settle(Pool *pool, Pool before, void *stream);

/* Frees every array and forgets any failure; the pool can be used again. */
void sds_pool_free(Pool *pool);

/* The same for a pool that lies in one of its own arrays. */
static inline void sds_pool_free_with_owner(Pool pool)
{
    sds_pool_free(&pool);
}

/* For SDS_FLOAT64 and SDS_FLOAT32. */
static inline size_t real_bytes(SDSType type)
{
    return type == SDS_FLOAT32 ? sizeof(float) : sizeof(double);
}

#define POOL_ARRAY(pool, type, count) ((type *)sds_pool_array(pool, count, sizeof(type)))
#define POOL_ZEROS(pool, type, count) ((type *)sds_pool_zeros(pool, count, sizeof(type), NULL))

#ifdef __cplusplus
}
#endif
