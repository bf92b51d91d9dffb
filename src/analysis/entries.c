#include "analysis/entries.h"

#include <inttypes.h>

SDSStatus sds_check_offsets(const SDSMatrix *matrix, int32_t lines, const void *offsets,
                            const char *name)
{
    int64_t previous = index_at(matrix, offsets, 0);
    if (previous != matrix->base)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "the first offset, %s[0], is %" PRId64 ", but the base is %d", name,
                        previous, matrix->base);
    for (int64_t i = 1; i <= lines; i++) {
        const int64_t offset = index_at(matrix, offsets, i);
        if (offset < previous)
            return sds_fail(SDS_ERROR_ARGUMENT,
                            "the offsets decrease: %s[%" PRId64 "] is %" PRId64 ", after %" PRId64,
                            name, i, offset, previous);
        previous = offset;
    }
    if (previous != matrix->nnz + matrix->base)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "the last offset, %s[%d], is %" PRId64
                        ", but nnz plus the base is %" PRId64,
                        name, lines, previous, matrix->nnz + matrix->base);
    return SDS_OK;
}

static SDSStatus expand_offsets(const SDSMatrix *matrix, int32_t lines, const int32_t *line,
                                const void *offsets, const char *name, int32_t *indices)
{
    if (lines == 0 && matrix->nnz == 0 && !offsets)
        return SDS_OK;
    SDS_TRY(sds_check_offsets(matrix, lines, offsets, name));
    int64_t place = 0;
    for (int32_t i = 0; i < lines; i++) {
        const int64_t end = index_at(matrix, offsets, i + 1) - matrix->base;
        while (place < end)
            indices[place++] = line ? line[i] : i;
    }
    return SDS_OK;
}

/* An index out of range makes one of two differences negative. The loop must vectorize. */
static bool copy_within_range(SDSMatrix matrix, const void *given, int64_t count, int32_t *indices)
{
    uint64_t signs = 0;
    for (int64_t place = 0; place < count; place++) {
        const uint64_t index = (uint64_t)index_at(&matrix, given, place) - matrix.base;
        signs |= index | (matrix.n - 1 - index);
        indices[place] = (int32_t)index;
    }
    return signs <= INT64_MAX;
}

SDSStatus sds_copy_indices(const SDSMatrix *matrix, const void *given, int64_t count,
                           const char *name, int32_t *indices)
{
    if (copy_within_range(*matrix, given, count, indices))
        return SDS_OK;
    const int64_t first = matrix->base, last = matrix->n - 1 + matrix->base;
    for (int64_t place = 0;; place++) {
        const int64_t index = index_at(matrix, given, place);
        if (index < first || index > last)
            return sds_fail(SDS_ERROR_ARGUMENT,
                            "the index %s[%" PRId64 "] is %" PRId64 ", outside the range %" PRId64
                            " to %" PRId64 " (n is %" PRId64 " and the base is %d)",
                            name, place, index, first, last, matrix->n, matrix->base);
    }
}

/* The first entry with row < column, or -1. */
static int32_t first_above_diagonal(int32_t count, const int32_t *row, const int32_t *column)
{
    for (int32_t place = 0; place < count; place++)
        if (row[place] < column[place])
            return place;
    return -1;
}

static SDSStatus check_view(const SDSMatrix *matrix, const Entries *entries)
{
    if (!stores_one_triangle(matrix->view))
        return SDS_OK;
    const int32_t above = first_above_diagonal(entries->count, entries->row, entries->column);
    const int32_t below = first_above_diagonal(entries->count, entries->column, entries->row);
    const bool lower = matrix->view == SDS_LOWER;
    const int32_t outside = lower ? above : below;
    if (outside < 0)
        return SDS_OK;
    const char *advice = above >= 0 && below >= 0 ? "both triangles have entries: use SDS_FULL"
                         : lower ? "only the upper triangle has entries: use SDS_UPPER"
                                 : "only the lower triangle has entries: use SDS_LOWER";
    return sds_fail(SDS_ERROR_ARGUMENT,
                    "entry %d, at row %d and column %d, is %s the diagonal, but the view is %s; %s",
                    outside, entries->row[outside] + matrix->base,
                    entries->column[outside] + matrix->base, lower ? "above" : "below",
                    lower ? "SDS_LOWER" : "SDS_UPPER", advice);
}

SDSStatus sds_read_entries(const SDSMatrix *matrix, int32_t lines, const int32_t *line, Pool *pool,
                           Entries *entries)
{
    *entries = (Entries){.n = (int32_t)matrix->n, .count = (int32_t)matrix->nnz};
    entries->row = POOL_ARRAY(pool, int32_t, entries->count);
    entries->column = POOL_ARRAY(pool, int32_t, entries->count);
    SDS_TRY(pool->status);
    SDS_TRY(matrix->format == SDS_CSR
                ? expand_offsets(matrix, lines, line, matrix->rows, "rows", entries->row)
                : sds_copy_indices(matrix, matrix->rows, matrix->nnz, "rows", entries->row));
    SDS_TRY(
        matrix->format == SDS_CSC
            ? expand_offsets(matrix, lines, line, matrix->columns, "columns", entries->column)
            : sds_copy_indices(matrix, matrix->columns, matrix->nnz, "columns", entries->column));
    return check_view(matrix, entries);
}
