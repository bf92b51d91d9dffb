/* The CPU's ScanOperations. */
#include "matrix/cpu/products.h"
#include "solve/cpu/trials.h"
#include "solve/wear.h"

/* Sums, lane by lane. */
typedef struct {
    Doubles largest, of[SUM_COUNT];
} Tally;

static double hand_in(const ScanScratch *scratch, RowRange range, const Tally *tally)
{
    Sums *sums = &scratch->partials[range.index];
    sums->largest = largest_lane(tally->largest);
    for (int kind = 0; kind < SUM_COUNT; kind++)
        sums->of[kind] = total_of(tally->of[kind]);
    return 0;
}

/* A scan that does not read A gets the workers of one that does, which have its rows in cache. */
static void run_scan(const Executor *on, const MatrixView *a, RangeJob *scan, const void *arguments)
{
    sds_run_ranges(on, on->n, a->rows.entry_count, scan, arguments);
}

/* For a scan whose ranges each hand in a tally. */
static Sums reduce(const Executor *on, const MatrixView *a, const ScanScratch *scratch,
                   RangeJob *scan, const void *arguments)
{
    Sums total = {0};
    run_scan(on, a, scan, arguments);
    for (int32_t range = 0; range < sds_range_count(on->n); range++)
        add_sums(&total, &scratch->partials[range]);
    return total;
}

INLINE Doubles square(Doubles v)
{
    return v * v;
}

static void choose_rows(const WearJob *job, SliceWindow window, Tally *tally)
{
    const real *scale = job->scale;
    const bool is_shifted = has_deltas(&job->a);
    const ShiftJob shifts = shift_job(job);
    int32_t counts[SMALL_UNSHIFTED + 1] = {0};
    for (const Slice *slice = window.slices; slice < window.end; slice++) {
        for (int lane = 0; lane < (slice->is_long ? 1 : WIDTH); lane++) {
            const int32_t row = window.column[lane];
            const double diagonal = window.value[lane] + (is_shifted ? row_shift(&job->a, row) : 0);
            counts[choose_row(&shifts, row, is_tested(job, row) ? diagonal : INFINITY,
                              scale[row])] = 1;
        }
        window.column += (int64_t)slice->steps * WIDTH;
        window.value += (int64_t)slice->steps * WIDTH;
    }
    tally->of[SUM_SHIFTED][0] += counts[SHIFTED];
    tally->of[SUM_SMALL][0] += counts[SMALL_UNSHIFTED];
}

static double draw_range(const void *arguments, RowRange range)
{
    const WearJob job = *(const WearJob *)arguments;
    Tally tally = {0};
    for (int32_t row = range.first; row < range.end; row++)
        ((real *)job.v)[row] =
            !is_tested(&job, row) ? 0 : (real)random_entry(row) * ((const real *)job.scale)[row];
    for (int32_t w = range.first / WINDOW; job.shifts.code && w < window_count(range.end); w++)
        choose_rows(&job, job.a.rows.windows[w], &tally);
    return hand_in(&job.scratch, range, &tally);
}

INLINE void store_image(int32_t row, int count, const WearJob *job, const WindowVector *image)
{
    store_at(job->image, row, count, vector_from(image, row));
}

static double multiply_range(const void *arguments, RowRange range)
{
    const WearJob job = *(const WearJob *)arguments;
    WindowVector image;
    for (int32_t first = range.first, end = 0; first < range.end; first = end) {
        end = window_end(first, range.end);
        if (terms_for(job.wear) == EXACT_TERMS)
            sum_window(&job.a, first, job.v, EXACT_TERMS, 0, &image, NULL);
        else
            sum_window(&job.a, first, job.v, ROUNDED_TERMS, INT32_MAX, &image, NULL);
        FOR_VECTORS(first, end, store_image, &job, &image);
    }
    if (places_shifts(&job, job.wear))
        for (int32_t row = range.first; row < range.end; row++)
            place_shift(&job.a, &job.shifts, row);
    return 0;
}

INLINE void wear_rows(int32_t row, int count, const WearJob *job, Tally *tally)
{
    const Doubles v = load_at(job->v, row, count) - load_at(job->image, row, count);
    store_at(job->v, row, count, v);
    tally->of[SUM_X] += square(only(first_lanes(count), v / load_at(job->scale, row, count)));
}

static double wear_range(const void *arguments, RowRange range)
{
    const WearJob job = *(const WearJob *)arguments;
    Tally tally = {0};
    FOR_VECTORS(range.first, range.end, wear_rows, &job, &tally);
    return hand_in(&job.scratch, range, &tally);
}

static SDSStatus run_wear(const Executor *on, const WearJob *job, const Wear *start)
{
    Wear *wear = job->wear;
    if (start)
        *wear = *start;
    else if (wear->due == DUE_SWEEPS)
        wear->due = SCAN_WEAR;
    while (wear->due > DUE_SWEEPS) {
        Sums sums = {0};
        if (wear->due == SCAN_MULTIPLY)
            run_scan(on, &job->a, multiply_range, job);
        else if (wear->due == SCAN_DRAW)
            sums = reduce(on, &job->a, &job->scratch, draw_range, job);
        else
            sums = reduce(on, &job->a, &job->scratch, wear_range, job);
        advance_wear(job, wear, &sums);
    }
    return SDS_OK;
}

INLINE Doubles scale_at(const SearchJob *job, int32_t row, int count)
{
    return job->scale ? load_at(job->scale, row, count) : all_lanes(1);
}

typedef struct {
    WindowVector totals, sizes;
} WindowSums;

/* A size is finite only if its residual is. */
INLINE void measure_rows(int32_t row, int count, const SearchJob *job, const Search *s,
                         double settled, const WindowSums *sums, Tally *tally)
{
    const Choice is_row = first_lanes(count);
    const Doubles b = load_at(job->b, row, count);
    const Doubles size = only(is_row, vector_from(&sums->sizes, row) + magnitudes(b));
    Doubles residual = b - vector_from(&sums->totals, row);
    const Doubles error =
        only(is_row, either(size < INFINITY, magnitudes(residual / size), all_lanes(INFINITY)));
    const Choice is_unsettled = error > settled;
    residual = only(is_unsettled, residual);
    store_at(job->residual, row, count, residual);
    store_at(job->shared.row_size, row, count, size);

    const Doubles scale = scale_at(job, row, count);
    tally->largest = largest_of(tally->largest, error);
    tally->of[SUM_UNSETTLED] += only(is_unsettled, all_lanes(1));
    tally->of[SUM_STUBBORN] +=
        only((error > job->goal.good) & (error < GROSS_ERROR) & (b != 0), all_lanes(1));
    tally->of[SUM_SIZES] += square(size * scale);
    tally->of[SUM_RESIDUAL] += square(residual * scale);
    tally->of[SUM_B] += square(b * scale);
    tally->of[SUM_X] += square(load_at(job->x, row, count));
    if (s->is_weighed) {
        const Doubles weight = load_at(job->weights, row, count);
        tally->of[SUM_WEIGHTED_SIZES] += square(size * weight);
        tally->of[SUM_WEIGHTED_RESIDUAL] += square(residual * weight);
    }
}

static double residual_range(const void *arguments, RowRange range)
{
    const SearchJob job = *(const SearchJob *)arguments;
    const Search s = *job.search;
    const double settled = settled_error(&job, &s);
    WindowSums sums;
    Tally tally = {0};
    for (int32_t first = range.first, end = 0; first < range.end; first = end) {
        end = window_end(first, range.end);
        sum_window(&job.a, first, job.x, ROUNDED_TERMS, job.goal.most_plain, &sums.totals,
                   &sums.sizes);
        FOR_VECTORS(first, end, measure_rows, &job, &s, settled, &sums, &tally);
    }
    return hand_in(&job.scratch, range, &tally);
}

INLINE void weigh_rows(int32_t row, int count, const SearchJob *job, double floor, Tally *tally)
{
    const Doubles scale = scale_at(job, row, count);
    const Doubles weight = scale / (load_at(job->shared.row_size, row, count) * scale + floor);
    store_at(job->weights, row, count, weight);
    tally->of[SUM_WEIGHTED_RESIDUAL] +=
        square(only(first_lanes(count), load_at(job->residual, row, count) * weight));
}

static double weigh_range(const void *arguments, RowRange range)
{
    const SearchJob job = *(const SearchJob *)arguments;
    const double floor = least_size(&job, job.search);
    Tally tally = {0};
    FOR_VECTORS(range.first, range.end, weigh_rows, &job, floor, &tally);
    return hand_in(&job.scratch, range, &tally);
}

INLINE void move_rows(int32_t row, int count, const SearchJob *job, double length, bool keeps)
{
    const Doubles x = load_at(job->x, row, count);
    if (keeps)
        store_at(job->best, row, count, x);
    store_at(job->shared.previous, row, count, x);
    store_at(job->x, row, count, x + length * load_at(job->direction, row, count));
}

static double move_range(const void *arguments, RowRange range)
{
    const SearchJob job = *(const SearchJob *)arguments;
    const double length = job.search->length;
    const bool keeps = keeps_x(&job, job.search);
    FOR_VECTORS(range.first, range.end, move_rows, &job, length, keeps);
    return 0;
}

static Sums scan_for_search(const Executor *on, Searcher *self)
{
    const SearchJob *job = self->job;
    switch (job->search->due) {
    case SCAN_RESIDUAL:
        return reduce(on, &job->a, &job->scratch, residual_range, job);
    case SCAN_WEIGH:
        return reduce(on, &job->a, &job->scratch, weigh_range, job);
    case SCAN_TRIAL_RESIDUAL:
        return (Sums){.largest = measure_trial(self)};
    case SCAN_MOVE:
        run_scan(on, &job->a, move_range, job);
        break;
    case SCAN_BEGIN_TRIAL:
        begin_trial(self);
        break;
    case SCAN_CLEAR:
        clear_noise(self);
        break;
    case SCAN_SOLVE_ROWS:
        solve_rows(self);
        break;
    default:
        memcpy(job->x, job->search->due == SCAN_ACCEPT ? job->shared.trial : job->best,
               vector_bytes(on));
    }
    return (Sums){0};
}

static SDSStatus run_search(const Executor *on, const SearchJob *job, const Search *start)
{
    Search *s = job->search;
    Searcher self = {job, .search = s};
    if (start)
        *s = *start;
    else if (s->due == DUE_SWEEPS)
        s->due = SCAN_MOVE;
    while (s->due > DUE_SWEEPS) {
        const Sums sums = scan_for_search(on, &self);
        advance_search(job, s, &sums);
    }
    return SDS_OK;
}

static void reserve(const Executor *on, Pool *pool, ScanScratch *scratch)
{
    scratch->partials = POOL_ARRAY(pool, Sums, sds_range_count(on->n));
    scratch->watched = POOL_ARRAY(pool, int32_t, (int64_t)on->n + 1);
    scratch->attention = POOL_ARRAY(pool, uint8_t, on->n);
}

const ScanOperations IN_VARIANT(sds_cpu_scans) = {reserve, run_wear, run_search};
