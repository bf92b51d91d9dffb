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
    int32_t *column_start;
    int32_t pieces;
    int32_t band_of[MOST_PARTS]; /* each piece */
} Sort;

/* Of one of so many pieces with about the same number of entries. */
static int32_t first_line(const Pattern *pattern, int32_t piece, int32_t pieces)
{
    const int64_t entry = (int64_t)pattern_entries(pattern) * piece / pieces;
    return piece < pieces ? count_below(pattern->start, pattern->n, (int32_t)entry) : pattern->n;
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

static int64_t sum_bands(const Sort *sort, Cursor *counts, LoopPart part)
{
    Cursor sum = 0;
    for (int32_t band = 0; band < sort->bands; band++)
        for (int32_t bucket = part.first; bucket < part.end; bucket++)
            sum += of_band(sort, counts, band)[bucket];
    return sum;
}

static int64_t measure_buckets(void *context, LoopPart part)
{
    const Sort *sort = context;
    return sum_bands(sort, sort->cursors, part);
}

static int64_t place_buckets(void *context, LoopPart part, int64_t start)
{
    const Sort *sort = context;
    const int64_t n = sort->pattern->n, end = sort->bands * n;
    for (int64_t bucket = part.first; bucket < part.end; bucket++) {
        sort->start[bucket] = start;
        for (int64_t i = bucket; i < end; i += n) {
            const Cursor size = sort->cursors[i];
            sort->cursors[i] = (Cursor)start;
            start += size;
        }
    }
    return start;
}

static SDSStatus set_cursors(const Crew *crew, Sort *sort)
{
    const int32_t n = sort->pattern->n;
    return sds_share_prefix_sum(crew, n, (PrefixSum){measure_buckets, place_buckets, sort},
                                &sort->start[n]);
}

static void count_full(void *context, LoopPart band)
{
    const Sort *sort = context;
    const Pattern pattern = *sort->pattern;
    Cursor *counts = clear_band(sort, sort->cursors, band.index);
    const int32_t first = first_line(&pattern, band.first, sort->bands);
    const int32_t end = first_line(&pattern, band.end, sort->bands);
    for (int32_t line = first; line < end; line++)
        counts[line] += pattern.start[line + 1] - pattern.start[line] -
                        has_diagonal(&pattern, line) * (2 - sort->with_sources);
    for (int32_t e = pattern.start[first], last = pattern.start[end]; e < last; e++)
        counts[pattern.index[e]]++;
}

static inline __attribute__((always_inline)) void mirror_lines(const Sort *sort, LoopPart band,
                                                               const bool with_sources)
{
    const Pattern pattern = *sort->pattern;
    const FullRows full = sort->full;
    const int64_t prefetched = end_of_prefetching(pattern_entries(&pattern));
    Cursor *cursors = of_band(sort, sort->cursors, band.index);
    const int32_t end = first_line(&pattern, band.end, sort->bands);
    for (int32_t line = first_line(&pattern, band.first, sort->bands);
         line < end && may_continue(band, line, 0); line++) {
        Cursor own = cursors[line];
        for (int32_t e = pattern.start[line], last = pattern.start[line + 1]; e < last; e++) {
            const int32_t index = pattern.index[e];
            if (e < prefetched) {
                const Cursor soon = cursors[pattern.index[e + NEAR_AHEAD]];
                __builtin_prefetch(&cursors[pattern.index[e + MIDDLE_AHEAD]]);
                __builtin_prefetch(&full.column[soon], 1);
                if (with_sources)
                    __builtin_prefetch(&full.source[soon], 1);
            }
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
    SDS_TRY(sds_run_parts(crew, sort->bands, 1, count_full, sort));
    SDS_TRY(set_cursors(crew, sort));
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

static void clear_counts(void *context, LoopPart band)
{
    const Sort *sort = context;
    clear_band(sort, sort->cursors, band.index);
    clear_band(sort, sort->column_counts, band.index);
}

/* A band is the pieces that one worker has had time for, since what a line costs depends on where
 * the order scatters it. */
static void count_permuted(void *context, LoopPart piece)
{
    Sort *sort = context;
    const Pattern pattern = *sort->pattern;
    const int32_t *position = sort->position;
    const int32_t band = sort->band_of[piece.index] = piece.worker;
    Cursor *in_row = of_band(sort, sort->cursors, band);
    Cursor *in_column = of_band(sort, sort->column_counts, band);
    const int32_t end = first_line(&pattern, piece.end, sort->pieces);
    for (int32_t line = first_line(&pattern, piece.first, sort->pieces);
         line < end && may_continue(piece, line, 0); line++) {
        const int32_t one = position[line];
        for (int32_t e = pattern.start[line], last = pattern.start[line + 1]; e < last; e++) {
            const int32_t other = position[pattern.index[e]];
            in_row[greater(one, other)]++;
            in_column[lesser(one, other)]++;
        }
    }
}

static int64_t measure_columns(void *context, LoopPart part)
{
    const Sort *sort = context;
    return sum_bands(sort, sort->column_counts, part);
}

static int64_t place_columns(void *context, LoopPart part, int64_t start)
{
    const Sort *sort = context;
    const int64_t n = sort->pattern->n, end = sort->bands * n;
    for (int64_t column = part.first; column < part.end; column++) {
        sort->column_start[column] = (int32_t)start;
        for (int64_t i = column; i < end; i += n)
            start += sort->column_counts[i];
    }
    return start;
}

static void fill_piece(const Sort *sort, LoopPart band, int32_t piece)
{
    const Pattern pattern = *sort->pattern;
    const int32_t *position = sort->position;
    RowEntry *entries = sort->entries;
    const int64_t prefetched = end_of_prefetching(pattern_entries(&pattern));
    Cursor *cursors = of_band(sort, sort->cursors, band.index);
    const int32_t end = first_line(&pattern, piece + 1, sort->pieces);
    for (int32_t line = first_line(&pattern, piece, sort->pieces);
         line < end && may_continue(band, line, 0); line++) {
        const int32_t one = position[line];
        for (int32_t e = pattern.start[line], last = pattern.start[line + 1]; e < last; e++) {
            const int32_t other = position[pattern.index[e]];
            if (e < prefetched) {
                const int32_t *index = &pattern.index[e];
                __builtin_prefetch(&position[index[FAR_AHEAD]]);
                __builtin_prefetch(&cursors[position[index[MIDDLE_AHEAD]]]);
                __builtin_prefetch(&entries[cursors[position[index[NEAR_AHEAD]]]], 1);
            }
            entries[cursors[greater(one, other)]++] =
                (RowEntry){(int32_t)lesser(one, other), source_of_entry(&pattern, e)};
        }
    }
}

static void fill_permuted(void *context, LoopPart band)
{
    const Sort *sort = context;
    for (int32_t piece = 0; piece < sort->pieces; piece++)
        if (sort->band_of[piece] == band.index)
            fill_piece(sort, band, piece);
}

static SDSStatus permute(const Crew *crew, Pool *pool, Sort *sort)
{
    const int32_t n = sort->pattern->n;
    SDS_TRY(open_sort(crew, pool, sort));
    sort->entries = POOL_ARRAY(pool, RowEntry, pattern_entries(sort->pattern));
    SDS_TRY(pool->status);
    sort->column_counts = POOL_ARRAY(&sort->scratch, Cursor, (int64_t)sort->bands * n);
    SDS_TRY(sort->scratch.status);
    Crew counters = *crew;
    counters.workers = sort->bands;
    sort->pieces = part_count(&counters, pattern_entries(sort->pattern));
    SDS_TRY(sds_run_parts(crew, sort->bands, 1, clear_counts, sort));
    SDS_TRY(sds_run_parts(&counters, sort->pieces, 1, count_permuted, sort));
    SDS_TRY(set_cursors(crew, sort));
    int64_t total = 0;
    SDS_TRY(
        sds_share_prefix_sum(crew, n, (PrefixSum){measure_columns, place_columns, sort}, &total));
    return sds_run_parts(crew, sort->bands, 1, fill_permuted, sort);
}

SDSStatus sds_permuted_rows(const Crew *crew, const Pattern *pattern, const int32_t *position,
                            Pool *pool, PermutedRows *rows, int32_t *column_start)
{
    Sort sort = {pattern, .position = position, .column_start = column_start};
    const SDSStatus status = permute(crew, pool, &sort);
    sds_pool_free(&sort.scratch);
    *rows = (PermutedRows){sort.start, sort.entries};
    return status;
}
