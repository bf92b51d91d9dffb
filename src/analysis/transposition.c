#include "analysis/transposition.h"

#include <string.h>

#include "analysis/arrays.h"

/* A pattern has under 2^31 entries, so its two triangles together have under 2^32. */
typedef uint32_t Cursor;

typedef struct {
    const Pattern *pattern;
    Pool scratch;
    int32_t bands;
    Cursor *cursors; /* for each band and bucket: a count, and then the next slot */
    int64_t *start;  /* of each bucket */

    FullRows full;
    bool with_sources; /* and with the diagonal */

    const int32_t *position;
    RowEntry *entries;
    Cursor *column_counts; /* laid out like the cursors */
} Sort;

/* Bands have about the same number of entries. */
static int32_t first_line(const Sort *sort, int32_t band)
{
    const Pattern *pattern = sort->pattern;
    const int64_t entry = (int64_t)pattern_entries(pattern) * band / sort->bands;
    return band < sort->bands ? count_below(pattern->start, pattern->n, (int32_t)entry)
                              : pattern->n;
}

static Cursor *of_band(const Sort *sort, Cursor *array, int32_t band)
{
    return array + (int64_t)band * sort->pattern->n;
}

static Cursor *clear_band(const Sort *sort, Cursor *array, int32_t band)
{
    return memset(of_band(sort, array, band), 0, (size_t)sort->pattern->n * sizeof *array);
}

/* More bands than a line has entries would spend most of their time on the cursors. */
static SDSStatus open_sort(const Crew *crew, Pool *pool, Sort *sort)
{
    const int64_t n = sort->pattern->n;
    sort->bands = (int32_t)lesser(crew->workers, 1 + pattern_entries(sort->pattern) / (n + 1));
    sort->start = POOL_ARRAY(pool, int64_t, n + 1);
    SDS_TRY(pool->status);
    sort->cursors = POOL_ARRAY(&sort->scratch, Cursor, sort->bands * n);
    return sort->scratch.status;
}

static SDSStatus count_buckets(const Crew *crew, Sort *sort, PartJob *count)
{
    const int64_t n = sort->pattern->n, end = sort->bands * n;
    SDS_TRY(sds_run_parts(crew, sort->bands, 1, count, sort));
    Cursor total = 0;
    for (int64_t bucket = 0; bucket < n; bucket++) {
        sort->start[bucket] = total;
        for (int64_t i = bucket; i < end; i += n) {
            const Cursor size = sort->cursors[i];
            sort->cursors[i] = total;
            total += size;
        }
    }
    sort->start[n] = total;
    return SDS_OK;
}

static void count_full(void *context, LoopPart band)
{
    const Sort *sort = context;
    const Pattern pattern = *sort->pattern;
    Cursor *counts = clear_band(sort, sort->cursors, band.index);
    for (int32_t line = first_line(sort, band.first), end = first_line(sort, band.end); line < end;
         line++)
        counts[line] += pattern.start[line + 1] - pattern.start[line] -
                        has_diagonal(&pattern, line) * (2 - sort->with_sources);
    const int32_t end = pattern.start[first_line(sort, band.end)];
    for (int32_t e = pattern.start[first_line(sort, band.first)]; e < end; e++)
        counts[pattern.index[e]]++;
}

static inline __attribute__((always_inline)) void mirror_lines(const Sort *sort, LoopPart band,
                                                               const bool with_sources)
{
    const Pattern pattern = *sort->pattern;
    const FullRows full = sort->full;
    Cursor *cursors = of_band(sort, sort->cursors, band.index);
    for (int32_t line = first_line(sort, band.first), end = first_line(sort, band.end);
         line < end && may_continue(band, line, 0); line++) {
        Cursor own = cursors[line];
        for (int32_t e = pattern.start[line], last = pattern.start[line + 1]; e < last; e++) {
            const int32_t index = pattern.index[e];
            if (with_sources)
                full.source[own] = source_of_entry(&pattern, e);
            if (with_sources || index != line)
                full.column[own++] = index;
            if (index == line)
                continue;
            const Cursor slot = cursors[index]++;
            full.column[slot] = line;
            if (with_sources)
                full.source[slot] = source_of_entry(&pattern, e);
        }
        cursors[line] = own;
    }
}

static void fill_full(void *context, LoopPart band)
{
    const Sort *sort = context;
    if (sort->with_sources)
        mirror_lines(sort, band, true);
    else
        mirror_lines(sort, band, false);
}

static SDSStatus mirror(const Crew *crew, Pool *pool, Sort *sort)
{
    SDS_TRY(open_sort(crew, pool, sort));
    SDS_TRY(count_buckets(crew, sort, count_full));
    const int64_t total = sort->start[sort->pattern->n];
    sort->full = (FullRows){sort->start, POOL_ARRAY(pool, int32_t, total), NULL};
    if (sort->with_sources)
        sort->full.source = POOL_ARRAY(pool, int32_t, total);
    SDS_TRY(pool->status);
    return sds_run_parts(crew, sort->bands, 1, fill_full, sort);
}

SDSStatus sds_full_rows(const Crew *crew, const Pattern *pattern, Pool *pool, FullRows *rows)
{
    Sort sort = {pattern, .with_sources = true};
    const SDSStatus status = mirror(crew, pool, &sort);
    sds_pool_free(&sort.scratch);
    *rows = sort.full;
    return status;
}

SDSStatus sds_graph_of_pattern(const Crew *crew, const Pattern *pattern, Pool *pool, Graph *graph)
{
    Sort sort = {pattern, .with_sources = false};
    const SDSStatus status = mirror(crew, pool, &sort);
    sds_pool_free(&sort.scratch);
    *graph = (Graph){pattern->n, sort.full.start, sort.full.column, NULL};
    return status;
}

static void count_permuted(void *context, LoopPart band)
{
    const Sort *sort = context;
    const Pattern pattern = *sort->pattern;
    const int32_t *position = sort->position;
    Cursor *in_row = clear_band(sort, sort->cursors, band.index);
    Cursor *in_column = clear_band(sort, sort->column_counts, band.index);
    for (int32_t line = first_line(sort, band.first), end = first_line(sort, band.end);
         line < end && may_continue(band, line, 0); line++) {
        const int32_t one = position[line];
        for (int32_t e = pattern.start[line], last = pattern.start[line + 1]; e < last; e++) {
            const int32_t other = position[pattern.index[e]];
            in_row[greater(one, other)]++;
            in_column[lesser(one, other)]++;
        }
    }
}

static void fill_permuted(void *context, LoopPart band)
{
    const Sort *sort = context;
    const Pattern pattern = *sort->pattern;
    const int32_t *position = sort->position;
    RowEntry *entries = sort->entries;
    Cursor *cursors = of_band(sort, sort->cursors, band.index);
    for (int32_t line = first_line(sort, band.first), end = first_line(sort, band.end);
         line < end && may_continue(band, line, 0); line++) {
        const int32_t one = position[line];
        for (int32_t e = pattern.start[line], last = pattern.start[line + 1]; e < last; e++) {
            const int32_t other = position[pattern.index[e]];
            entries[cursors[greater(one, other)]++] =
                (RowEntry){(int32_t)lesser(one, other), source_of_entry(&pattern, e)};
        }
    }
}

static SDSStatus permute(const Crew *crew, Pool *pool, Sort *sort, int32_t *column_sizes)
{
    const int32_t n = sort->pattern->n;
    SDS_TRY(open_sort(crew, pool, sort));
    sort->column_counts = POOL_ARRAY(&sort->scratch, Cursor, (int64_t)sort->bands * n);
    SDS_TRY(sort->scratch.status);
    SDS_TRY(count_buckets(crew, sort, count_permuted));
    sort->entries = POOL_ARRAY(pool, RowEntry, sort->start[n]);
    SDS_TRY(pool->status);
    for (int32_t band = 0; band < sort->bands; band++) {
        const Cursor *counts = of_band(sort, sort->column_counts, band);
        for (int32_t column = 0; column < n; column++)
            column_sizes[column] += (int32_t)counts[column];
    }
    return sds_run_parts(crew, sort->bands, 1, fill_permuted, sort);
}

SDSStatus sds_permuted_rows(const Crew *crew, const Pattern *pattern, const int32_t *position,
                            Pool *pool, PermutedRows *rows, int32_t *column_sizes)
{
    Sort sort = {pattern, .position = position};
    const SDSStatus status = permute(crew, pool, &sort, column_sizes);
    sds_pool_free(&sort.scratch);
    *rows = (PermutedRows){sort.start, sort.entries};
    return status;
}
