/* The caller's indices, in any format, as checked coordinates. All are in host memory. */
#pragma once

#include "runtime/memory.h"

/* 0-based, in the order of the caller's values. */
typedef struct {
    int32_t n, count;
    int32_t *row, *column;
} Entries;

static inline int64_t index_at(const SDSMatrix *matrix, const void *array, int64_t place)
{
    return matrix->index_type == SDS_INT64 ? ((const int64_t *)array)[place]
                                           : ((const int32_t *)array)[place];
}

static inline bool reads_upper(SDSView view)
{
    return view == SDS_UPPER || view == SDS_UPPER_PART;
}

static inline bool stores_one_triangle(SDSView view)
{
    return view == SDS_LOWER || view == SDS_UPPER;
}

/* The arrays come from `pool`. Any offsets are for so many rows or columns: those that `line`
 * lists, or the first ones if it is NULL. */
SDSStatus sds_read_entries(const SDSMatrix *matrix, int32_t lines, const int32_t *line, Pool *pool,
                           Entries *entries);

/* Two of its steps. Messages speak of the array `name`. */
SDSStatus sds_check_offsets(const SDSMatrix *matrix, int32_t lines, const void *offsets,
                            const char *name);
SDSStatus sds_copy_indices(const SDSMatrix *matrix, const void *given, int64_t count,
                           const char *name, int32_t *indices);
