#include "runtime/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, RETURNED_BYTES = HUGE_PAGE };

struct PoolBlock {
    struct PoolBlock *next;
    void *memory;
    size_t bytes;
};

static SDSStatus out_of_host_memory(size_t bytes)
{
    return sds_fail(SDS_ERROR_MEMORY, "out of host memory: could not allocate %zu bytes", bytes);
}

static SDSStatus host_allocate(const Space *space, size_t bytes, void **memory)
{
    (void)space;
    const bool huge = bytes >= HUGE_PAGE;
    if (posix_memalign(memory, huge ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        return out_of_host_memory(bytes);
#ifdef MADV_HUGEPAGE
    if (huge) /* Only a hint: it saves page faults and TLB misses. */
        (void)madvise(*memory, bytes, MADV_HUGEPAGE);
#endif
    return SDS_OK;
}

static void host_release(const Space *space, void *memory, size_t bytes)
{
    (void)space;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (bytes >= RETURNED_BYTES) { /* malloc would keep the pages resident, beside the factor. */
        const size_t skip = -(uintptr_t)memory % page;
        (void)madvise((char *)memory + skip, (bytes - skip) / page * page, MADV_DONTNEED);
    }
    free(memory);
}

static SDSStatus host_copy(void *to, const void *from, size_t bytes, void *stream)
{
    (void)stream;
    if (bytes > 0)
        memmove(to, from, bytes);
    return SDS_OK;
}

static SDSStatus host_clear(void *memory, size_t bytes, void *stream)
{
    (void)stream;
    if (bytes > 0)
        memset(memory, 0, bytes);
    return SDS_OK;
}

static SDSStatus host_fill_with_nan(void *memory, size_t bytes, void *stream)
{
    (void)stream;
    if (bytes > 0)
        memset(memory, UINT8_MAX, bytes);
    return SDS_OK;
}

static SDSStatus host_wait(void *stream)
{
    (void)stream;
    return SDS_OK;
}

const Space sds_host_space = {
    .allocate = host_allocate,
    .release = host_release,
    .upload = host_copy,
    .download = host_copy,
    .copy = host_copy,
    .clear = host_clear,
    .fill_with_nan = host_fill_with_nan,
    .wait = host_wait,
};

static const Space *space_of(const Pool *pool)
{
    return pool->space ? pool->space : &sds_host_space;
}

/* A fault on a huge page costs as much as about a hundred on small ones, so an array may take up to
 * a quarter more in order to end with a whole one. */
static size_t with_whole_huge_pages(size_t bytes)
{
#ifdef __SANITIZE_ADDRESS__
    return bytes; /* Padding would hide an overrun. */
#else
    const size_t padding = -bytes % HUGE_PAGE;
    return padding <= bytes / 4 ? bytes + padding : bytes;
#endif
}

void *sds_pool_array(Pool *pool, int64_t count, size_t element_bytes)
{
    if (pool->status != SDS_OK)
        return NULL;
    if (count < 0 || (uint64_t)count > PTRDIFF_MAX / element_bytes) {
        pool->status =
            sds_fail(SDS_ERROR_TOO_LARGE, "an array of %" PRId64 " elements is too large", count);
        return NULL;
    }
    struct PoolBlock *block = malloc(sizeof *block);
    if (!block) {
        pool->status = out_of_host_memory(sizeof *block);
        return NULL;
    }
    const Space *space = space_of(pool);
    block->bytes = (size_t)(count > 0 ? count : 1) * element_bytes;
    if (!pool->space)
        block->bytes = with_whole_huge_pages(block->bytes);
    pool->status = space->allocate(space, block->bytes, &block->memory);
    if (pool->status != SDS_OK) {
        free(block);
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    pool->bytes += (int64_t)block->bytes;
    return block->memory;
}

void *sds_pool_zeros(Pool *pool, int64_t count, size_t element_bytes, void *stream)
{
    void *array = sds_pool_array(pool, count, element_bytes);
    if (array)
        pool->status = space_of(pool)->clear(array, (size_t)count * element_bytes, stream);
    return pool->status == SDS_OK ? array : NULL;
}

void *sds_pool_upload(Pool *pool, const void *host, int64_t count, size_t element_bytes,
                      void *stream)
{
    void *array = sds_pool_array(pool, count, element_bytes);
    if (array)
        pool->status = space_of(pool)->upload(array, host, (size_t)count * element_bytes, stream);
    return pool->status == SDS_OK ? array : NULL;
}

void sds_pool_release(Pool *pool, void *array)
{
    struct PoolBlock **link = &pool->blocks;
    while (*link && (*link)->memory != array)
        link = &(*link)->next;
    struct PoolBlock *block = *link;
    if (!block)
        return;
    *link = block->next;
    pool->bytes -= (int64_t)block->bytes;
    space_of(pool)->release(space_of(pool), block->memory, block->bytes);
    free(block);
}

SDSStatus sds_pool_settle(Pool *pool, Pool before, void *stream)
{
    const SDSStatus waited = space_of(pool)->wait(stream);
    const SDSStatus status = waited != SDS_OK ? waited : pool->status;
    while (status != SDS_OK && pool->blocks != before.blocks)
        sds_pool_release(pool, pool->blocks->memory);
    pool->status = SDS_OK;
    return status;
}

void sds_pool_free(Pool *pool)
{
    while (pool->blocks)
        sds_pool_release(pool, pool->blocks->memory);
    pool->status = SDS_OK;
}
