#include "matrix/cpu/slices.h"

#include "analysis/arrays.h"
#include "matrix/row_sum.h"
#include "runtime/integers.h"

/* A row with more entries off the diagonal gets a slice to itself. */
enum { LONGEST_LANE = 64 };

typedef struct {
    const Rows *rows;
    Slice *slices; /* NULL while they are only counted */
    int32_t *column, *source;
    int64_t slice_count, slot_count;
} Slicer;

static int32_t off_diagonals(const Rows *rows, int32_t row)
{
    int32_t count = 0;
    for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++)
        count += rows->column[k] != row;
    return count;
}

/* Deals a row to `lanes` lanes of the next slice, from `first` on: to one, or to all. */
static void deal_row(const Slicer *s, int32_t row, int first, int lanes, int32_t steps)
{
    const Rows *rows = s->rows;
    int32_t *column = s->column + s->slot_count + first,
            *source = s->source + s->slot_count + first;
    const int stride = WIDTH / lanes;
    for (int64_t slot = 0; slot < (int64_t)steps * WIDTH; slot += stride) {
        column[slot] = row;
        source[slot] = NO_INDEX;
    }
    int64_t next = WIDTH;
    for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++) {
        const int64_t slot = rows->column[k] == row ? 0 : next;
        column[slot] = rows->column[k];
        source[slot] = rows->source[k];
        next += slot > 0 ? stride : 0;
    }
}

/* For `count` rows, the last of which is the longest, with `length` entries off the diagonal. */
static void add_slice(Slicer *s, const int32_t *rows, int32_t count, int32_t length)
{
    const bool is_long = length > LONGEST_LANE;
    const int lanes = is_long ? WIDTH : 1;
    const int32_t steps = 1 + (is_long ? (length - 1) / WIDTH + 1 : length);
    if (s->slices) {
        for (int lane = 0; lane < WIDTH; lane += lanes)
            deal_row(s, rows[lesser(lane, count - 1)], lane, lanes, steps);
        s->slices[s->slice_count] = (Slice){steps, .is_long = is_long};
    }
    s->slice_count++;
    s->slot_count += (int64_t)steps * WIDTH;
}

static void slice_window(Slicer *s, int32_t first, int32_t end)
{
    int32_t length[WINDOW] = {0}, sorted[WINDOW] = {0}, start[LONGEST_LANE + 3] = {0};
    for (int32_t row = first; row < end; row++) {
        length[row - first] = off_diagonals(s->rows, row);
        start[lesser(length[row - first], LONGEST_LANE + 1) + 1]++;
    }
    counts_to_cursors(start, LONGEST_LANE + 2);
    for (int32_t row = first; row < end; row++)
        sorted[start[lesser(length[row - first], LONGEST_LANE + 1) + 1]++] = row;
    const int32_t short_rows = start[LONGEST_LANE + 1];
    for (int32_t k = 0, count = 0; k < end - first; k += count) {
        count = k < short_rows ? (int32_t)lesser(WIDTH, short_rows - k) : 1;
        add_slice(s, sorted + k, count, length[sorted[k + count - 1] - first]);
    }
}

typedef struct {
    Slicer *of_range;     /* as it stands before the range, and then after it */
    SliceWindow *windows; /* NULL while they are only counted */
    real *value;
} Slicing;

static double slice_range(const void *arguments, RowRange range)
{
    const Slicing *job = arguments;
    Slicer s = job->of_range[range.index];
    for (int32_t first = range.first, end = 0; first < range.end; first = end) {
        const Slicer before = s;
        end = window_end(first, range.end);
        slice_window(&s, first, end);
        if (job->windows)
            job->windows[first / WINDOW] =
                (SliceWindow){s.slices + before.slice_count, s.slices + s.slice_count,
                              s.column + before.slot_count, s.source + before.slot_count,
                              job->value + before.slot_count};
    }
    job->of_range[range.index] = s;
    return 0;
}

void sds_cpu_slice_rows(const Executor *on, Pool *pool, Rows *rows)
{
    const int32_t ranges = sds_range_count(on->n);
    Slicer of_range[PARTIAL_COUNT], all = {.rows = rows};
    for (int32_t range = 0; range < ranges; range++)
        of_range[range] = all;
    Slicing job = {.of_range = of_range};
    sds_run_ranges(on, on->n, rows->entry_count, slice_range, &job);
    for (int32_t range = 0; range < ranges; range++) {
        all.slice_count += of_range[range].slice_count;
        all.slot_count += of_range[range].slot_count;
    }
    job.value = POOL_ARRAY(pool, real, all.slot_count);
    job.windows = POOL_ARRAY(pool, SliceWindow, window_count(on->n));
    all.slices = POOL_ARRAY(pool, Slice, all.slice_count);
    all.column = POOL_ARRAY(pool, int32_t, all.slot_count);
    all.source = POOL_ARRAY(pool, int32_t, all.slot_count);
    if (pool->status != SDS_OK)
        return;
    for (int32_t range = ranges - 1; range >= 0; range--) {
        all.slice_count -= of_range[range].slice_count;
        all.slot_count -= of_range[range].slot_count;
        of_range[range] = all;
    }
    sds_run_ranges(on, on->n, rows->entry_count, slice_range, &job);
    rows->windows = job.windows;
    sds_team_start(on->team, sds_range_workers(on, on->n + rows->entry_count + rows->value_count));
}

static double fill_range(const void *arguments, RowRange range)
{
    static const real nothing = 0; /* Padding reads the first value, so there must be one. */
    const MatrixView *a = arguments;
    const real *given = a->rows.value_count > 0 ? a->values : &nothing;
    const SliceWindow *first = &a->rows.windows[range.first / WINDOW];
    const int32_t *source = first->source;
    real *value = first->value;
    const Slice *end = a->rows.windows[window_count(range.end) - 1].end;
    for (Slice *slice = first->slices; slice < end; slice++) {
        Doubles largest = all_lanes(least_entry(sizeof(real)));
        for (int32_t k = slice->steps; k > 0; k--, source += WIDTH, value += WIDTH) {
            Integers place;
            memcpy(&place, source, sizeof place);
            const Integers is_entry = place >= 0, read = place & is_entry;
            const Doubles entries = only(__builtin_convertvector(is_entry, Choice),
                                         gather(given, (const int32_t *)&read));
            store_reals(value, WIDTH, entries);
            largest = largest_of(largest, magnitudes(entries));
        }
        if (slice->is_long)
            largest = all_lanes(largest_lane(largest));
        store_reals(slice->floor, WIDTH, largest * least_unknown(sizeof(real)));
    }
    return 0;
}

void sds_cpu_fill_slices(const Executor *on, const MatrixView *a)
{
    if (on->n > 0)
        sds_run_ranges(on, on->n, a->rows.entry_count, fill_range, a);
}
