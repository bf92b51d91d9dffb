#include "analysis/pattern_building.h"

#include "analysis/arrays.h"
#include "analysis/entries.h"
#include "analysis/sorted_lines.h"

/* A lower triangle by rows, sorted by column and then by source. */
typedef struct {
    int32_t *start, *column, *source;
} Triangle;

static Entries transposed(Entries entries)
{
    return (Entries){entries.n, entries.count, entries.column, entries.row};
}

/* Sorts the entries on and below the diagonal, by two stable counting sorts. */
static SDSStatus sort_lower(Entries entries, Pool *pool, Triangle *lower)
{
    const int32_t *row = entries.row, *column = entries.column;
    lower->start = POOL_ZEROS(pool, int32_t, (int64_t)entries.n + 1);
    int32_t *column_start = POOL_ZEROS(pool, int32_t, (int64_t)entries.n + 1);
    SDS_TRY(pool->status);
    for (int32_t place = 0; place < entries.count; place++) {
        lower->start[row[place] + 1] += row[place] >= column[place];
        column_start[column[place] + 1] += row[place] >= column[place];
    }
    const int32_t count = counts_to_cursors(lower->start, entries.n);
    counts_to_cursors(column_start, entries.n);

    lower->column = POOL_ARRAY(pool, int32_t, count);
    lower->source = POOL_ARRAY(pool, int32_t, count);
    int32_t *by_column = POOL_ARRAY(pool, int32_t, count);
    SDS_TRY(pool->status);
    for (int32_t place = 0; place < entries.count; place++)
        if (row[place] >= column[place])
            by_column[column_start[column[place] + 1]++] = place;
    for (int32_t k = 0; k < count; k++) {
        const int32_t place = by_column[k], slot = lower->start[row[place] + 1]++;
        lower->column[slot] = column[place];
        lower->source[slot] = place;
    }
    sds_pool_release(pool, by_column);
    sds_pool_release(pool, column_start);
    return SDS_OK;
}

/* Where the entries of `row` that share a position with the one at `slot` end. */
static int32_t end_of_position(const Triangle *triangle, int32_t row, int32_t slot)
{
    int32_t end = slot + 1;
    while (end < triangle->start[row + 1] && triangle->column[end] == triangle->column[slot])
        end++;
    return end;
}

/* The source of the first entry whose position only one of the triangles has, or -1. */
static int32_t first_unmatched(int32_t n, const Triangle *one, const Triangle *other)
{
    for (int32_t row = 0; row < n; row++) {
        int32_t a = one->start[row], b = other->start[row];
        while (a < one->start[row + 1] || b < other->start[row + 1]) {
            const int32_t column_a = a < one->start[row + 1] ? one->column[a] : n;
            const int32_t column_b = b < other->start[row + 1] ? other->column[b] : n;
            if (column_a != column_b)
                return column_a < column_b ? one->source[a] : other->source[b];
            a = end_of_position(one, row, a);
            b = end_of_position(other, row, b);
        }
    }
    return -1;
}

static SDSStatus check_symmetry(Entries entries, const Triangle *lower, const Triangle *upper,
                                int32_t base)
{
    const int32_t lone = first_unmatched(entries.n, lower, upper);
    if (lone < 0)
        return SDS_OK;
    const int32_t row = entries.row[lone] + base, column = entries.column[lone] + base;
    const char *advice = lower->start[entries.n] == entries.count
                             ? "; only the lower triangle has entries: use SDS_LOWER"
                         : upper->start[entries.n] == entries.count
                             ? "; only the upper triangle has entries: use SDS_UPPER"
                             : "";
    return sds_fail(SDS_ERROR_ARGUMENT,
                    "the view is SDS_FULL, but the pattern is not symmetric: entry %d is at row %d "
                    "and column %d, and none is at row %d and column %d%s",
                    lone, row, column, column, row, advice);
}

static void trace_values(int32_t n, const Triangle *triangle, const Triangle *lower,
                         int32_t *source_of_value)
{
    for (int32_t row = 0; row < n; row++)
        for (int32_t slot = triangle->start[row], first = lower->start[row];
             slot < triangle->start[row + 1]; slot++) {
            const int32_t end = lower->start[row + 1], column = triangle->column[slot];
            while (first < end && lower->column[first] < column)
                first++;
            source_of_value[triangle->source[slot]] =
                first < end && lower->column[first] == column ? lower->source[first] : NO_SOURCE;
        }
}

/* Keeps the first entry of each position, in place. */
static SDSStatus separate_duplicates(const Triangle *lower, Pattern *pattern)
{
    int32_t positions = 0, sources = 0, kept = 0;
    for (int32_t row = 0; row < pattern->n; row++) {
        for (int32_t slot = lower->start[row], end; slot < lower->start[row + 1]; slot = end) {
            end = end_of_position(lower, row, slot);
            positions += end - slot > 1;
            sources += end - slot > 1 ? end - slot : 0;
        }
    }
    pattern->duplicate_start = POOL_ZEROS(&pattern->pool, int32_t, positions + 1);
    pattern->duplicate_source = POOL_ARRAY(&pattern->pool, int32_t, sources);
    SDS_TRY(pattern->pool.status);
    for (int32_t row = 0, slot = 0, listed = 0; row < pattern->n; lower->start[++row] = kept) {
        for (int32_t end; slot < lower->start[row + 1]; slot = end) {
            end = end_of_position(lower, row, slot);
            for (int32_t k = slot; end - slot > 1 && k < end; k++)
                pattern->duplicate_source[listed++] = lower->source[k];
            if (end - slot > 1)
                pattern->duplicate_start[++pattern->duplicate_count] = listed;
            lower->column[kept] = lower->column[slot];
            lower->source[kept++] = lower->source[slot];
        }
    }
    pattern->start = lower->start;
    pattern->index = lower->column;
    pattern->source = lower->source;
    return SDS_OK;
}

static SDSStatus sort_entries(const SDSMatrix *matrix, Pool *scratch, Pattern *pattern)
{
    Entries entries;
    Triangle lower, upper;
    SDS_TRY(sds_read_entries(matrix, (int32_t)matrix->n, NULL, scratch, &entries));
    entries = reads_upper(matrix->view) ? transposed(entries) : entries;
    SDS_TRY(sort_lower(entries, &pattern->pool, &lower));
    int32_t *sources = POOL_ARRAY(&pattern->pool, int32_t, entries.count);
    SDS_TRY(pattern->pool.status);
    trace_values(entries.n, &lower, &lower, sources);
    if (!stores_one_triangle(matrix->view)) {
        SDS_TRY(sort_lower(transposed(entries), scratch, &upper));
        if (matrix->view == SDS_FULL)
            SDS_TRY(check_symmetry(entries, &lower, &upper, matrix->base));
        trace_values(entries.n, &upper, &lower, sources);
    }
    SDS_TRY(separate_duplicates(&lower, pattern));
    if (pattern_entries(pattern) < entries.count)
        pattern->source_of_value = sources;
    else
        sds_pool_release(&pattern->pool, sources);
    return SDS_OK;
}

static SDSStatus build(const SDSMatrix *matrix, Pool *scratch, Pattern *pattern)
{
    bool is_done = false;
    if (matrix->format != SDS_TRIPLETS && matrix->n > 0)
        SDS_TRY(sds_copy_sorted_lines(matrix, scratch, pattern, &is_done));
    if (is_done)
        return SDS_OK;
    sds_pool_free(&pattern->pool);
    *pattern = (Pattern){.n = pattern->n, .value_count = pattern->value_count};
    return sort_entries(matrix, scratch, pattern);
}

SDSStatus sds_pattern_build(const SDSMatrix *matrix, Pattern *pattern)
{
    Pool scratch = {0};
    *pattern = (Pattern){.n = (int32_t)matrix->n, .value_count = (int32_t)matrix->nnz};
    const SDSStatus status = build(matrix, &scratch, pattern);
    sds_pool_free(&scratch);
    if (status != SDS_OK) {
        sds_pool_free(&pattern->pool);
        *pattern = (Pattern){0};
    }
    return status;
}
