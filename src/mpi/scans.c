/* A share's ScanOperations. A scan may first fold the rows over the ranks, and then visits those
 * that this rank owns. Its sums are the same on every rank, and so is what comes next. */
#include <string.h>

#include "matrix/cpu/ranges.h"
#include "mpi/share.h"

typedef struct Scan Scan;
typedef void RowVisit(const Scan *scan, int32_t row, Sums *sums);

struct Scan {
    const Executor *on;
    const Share *share;
    const ScanScratch *scratch;
    const WearJob *wear;
    const SearchJob *job;
    Fold totals;
    RowVisit *visit;
};

static double visit_range(const void *arguments, RowRange range)
{
    const Scan *scan = arguments;
    Sums sums = {0};
    for (int32_t row = range.first; row < range.end; row++)
        if (!is_ghost(scan->share, row))
            scan->visit(scan, row, &sums);
    scan->scratch->partials[range.index] = sums;
    return 0;
}

static void visit_rows(Scan scan, RowVisit *visit)
{
    scan.visit = visit;
    sds_run_ranges(scan.on, scan.on->n,
                   scan.totals.rule ? scan.share->product.rows.entry_count : scan.on->n,
                   visit_range, &scan);
}

static Sums sum_rows(Scan scan, RowVisit *visit)
{
    Sums own = {0}, whole = {0};
    visit_rows(scan, visit);
    for (int32_t range = 0; range < sds_range_count(scan.on->n); range++)
        add_sums(&own, &scan.scratch->partials[range]);
    const Sums *all = sds_all_gather(scan.share->ranks, &own, sizeof own);
    for (int rank = 0; rank < scan.share->ranks->count; rank++)
        add_sums(&whole, &all[rank]);
    return whole;
}

static double square(double value)
{
    return value * value;
}

static void draw(const Scan *scan, int32_t row, Sums *sums)
{
    const WearJob *job = scan->wear;
    const Rows *rows = &job->a.rows;
    const int64_t first = rows->start[row];
    const bool is_stored = first < rows->start[row + 1] && rows->column[first] == row;
    const double stored = is_stored ? scan->share->product.entries[first] : 0;
    const double scale = value_at(scan->on, job->scale, row);
    const ShiftJob shifts = shift_job(job);
    const ShiftedRow choice = choose_row(&shifts, row, stored + row_shift(&job->a, row), scale);
    sums->of[SUM_SHIFTED] += choice == SHIFTED;
    sums->of[SUM_SMALL] += choice == SMALL_UNSHIFTED;
    set_value(scan->on, job->v, row, random_entry(scan->share->callers_row[row]) * scale);
}

/* The sum of their diagonal signs, and the last of them. */
static RowSum neighbours_of(const void *context, int32_t row)
{
    const Scan *scan = context;
    const Rows *rows = &scan->wear->a.rows;
    RowSum sum = {0};
    for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++) {
        sum.sum += scan->wear->shifts.diagonal_sign[rows->column[k]];
        sum.largest = larger(sum.largest, scan->share->callers_row[rows->column[k]]);
    }
    return sum;
}

/* As place_shift. */
static void place(const Scan *scan, int32_t row, Sums *sums)
{
    (void)sums;
    const MatrixView *a = &scan->wear->a;
    const ShiftJob *job = &scan->wear->shifts;
    int direction = job->code[row] == SHIFTED ? own_sign(a, job->diagonal_sign, row) : 0;
    if (job->code[row] == SHIFTED && direction == 0) {
        const RowSum neighbours = folded(&scan->totals, row);
        direction = sign_among((int32_t)neighbours.sum,
                               neighbours.largest <= scan->share->callers_row[row]);
    }
    job->code[row] = sign_code(a->sign[row], direction);
}

static void store_image(const Scan *scan, int32_t row, Sums *sums)
{
    (void)sums;
    const RowSum sum = folded(&scan->totals, row);
    set_value(scan->on, scan->wear->image, row, row_total(&sum));
}

static void multiply(Scan scan)
{
    const WearJob *job = scan.wear;
    const Product *product = &scan.share->product;
    const Terms terms = terms_for(job->wear);
    const Factors factors = {product, &job->a, job->v, terms, terms == EXACT_TERMS ? 0 : INT32_MAX};
    scan.totals = sds_product_sums(&factors);
    visit_rows(scan, store_image);
    if (!places_shifts(job, job->wear))
        return;
    gather_ghosts(product, job->shifts.diagonal_sign, sizeof(int8_t));
    scan.totals = sds_product_fold(product, neighbours_of, &scan);
    visit_rows(scan, place);
    gather_ghosts(product, job->shifts.code, sizeof(int8_t));
}

static void wear_away(const Scan *scan, int32_t row, Sums *sums)
{
    const WearJob *job = scan->wear;
    const double v = value_at(scan->on, job->v, row) - value_at(scan->on, job->image, row);
    set_value(scan->on, job->v, row, v);
    sums->of[SUM_X] += square(v / value_at(scan->on, job->scale, row));
}

static SDSStatus run_wear(const Executor *on, const WearJob *job, const Wear *start)
{
    const Scan scan = {on, share_on(on), &job->scratch, .wear = job};
    Wear *wear = job->wear;
    if (start)
        *wear = *start;
    else if (wear->due == DUE_SWEEPS)
        wear->due = SCAN_WEAR;
    while (wear->due > DUE_SWEEPS) {
        Sums sums = {0};
        if (wear->due == SCAN_MULTIPLY)
            multiply(scan);
        else
            sums = sum_rows(scan, wear->due == SCAN_DRAW ? draw : wear_away);
        advance_wear(job, wear, &sums);
    }
    return SDS_OK;
}

static double scale_at(const Scan *scan, int32_t row)
{
    return scan->job->scale ? value_at(scan->on, scan->job->scale, row) : 1;
}

static void measure(const Scan *scan, int32_t row, Sums *sums)
{
    const Executor *on = scan->on;
    const SearchJob *job = scan->job;
    const double b = value_at(on, job->b, row), scale = scale_at(scan, row);
    const RowSum sum = folded(&scan->totals, row);
    const double size = row_size(&sum, b, real_bytes(on->value_type));
    const double found = row_residual(sum, b), error = row_error(found, size);
    const bool is_unsettled = error > settled_error(job, job->search);
    const double residual = is_unsettled ? found : 0;
    set_value(on, job->residual, row, residual);
    set_value(on, job->shared.row_size, row, size);
    sums->largest = larger(sums->largest, error);
    sums->of[SUM_UNSETTLED] += is_unsettled;
    sums->of[SUM_STUBBORN] += error > job->goal.good && error < GROSS_ERROR && b != 0;
    sums->of[SUM_SIZES] += square(size * scale);
    sums->of[SUM_RESIDUAL] += square(residual * scale);
    sums->of[SUM_B] += square(b * scale);
    sums->of[SUM_X] += square(value_at(on, job->x, row));
    if (job->search->is_weighed) {
        const double weight = value_at(on, job->weights, row);
        sums->of[SUM_WEIGHTED_SIZES] += square(size * weight);
        sums->of[SUM_WEIGHTED_RESIDUAL] += square(residual * weight);
    }
}

static void weigh(const Scan *scan, int32_t row, Sums *sums)
{
    const SearchJob *job = scan->job;
    const double scale = scale_at(scan, row), size = value_at(scan->on, job->shared.row_size, row);
    const double weight = scale / (size * scale + least_size(job, job->search));
    set_value(scan->on, job->weights, row, weight);
    sums->of[SUM_WEIGHTED_RESIDUAL] += square(value_at(scan->on, job->residual, row) * weight);
}

static void move(const Scan *scan, int32_t row, Sums *sums)
{
    (void)sums;
    const Executor *on = scan->on;
    const SearchJob *job = scan->job;
    const double x = value_at(on, job->x, row);
    if (keeps_x(job, job->search))
        set_value(on, job->best, row, x);
    set_value(on, job->shared.previous, row, x);
    set_value(on, job->x, row, x + job->search->length * value_at(on, job->direction, row));
}

static void measure_trial(const Scan *scan, int32_t row, Sums *sums)
{
    const SearchScratch *own = &scan->job->shared;
    const double b = value_at(scan->on, scan->job->b, row);
    const RowSum sum = folded(&scan->totals, row);
    const double size = row_size(&sum, b, real_bytes(scan->on->value_type));
    const double residual = row_residual(sum, b);
    set_value(scan->on, own->trial_residual, row, residual);
    set_value(scan->on, own->trial_size, row, size);
    sums->largest = larger(sums->largest, row_error(residual, size));
}

static void mark_noise(const Scan *scan, int32_t row, Sums *sums)
{
    (void)sums;
    const NoiseJob noise = noise_job(scan->job, scan->job->search);
    set_value(scan->on, scan->job->shared.changed, row,
              may_be_noise(&noise, real_bytes(scan->on->value_type), row));
}

/* By symmetry, an unknown is in a marked row if its own row has a term with a mark. */
static void clear_noise(const Scan *scan, int32_t row, Sums *sums)
{
    (void)sums;
    const NoiseJob noise = noise_job(scan->job, scan->job->search);
    if (folded(&scan->totals, row).magnitude > 0 ||
        is_fading(&noise, real_bytes(scan->on->value_type), row))
        set_value(scan->on, scan->job->shared.trial, row, 0);
}

/* A new value, and the number of parts that propose one. */
static RowSum proposal_for(const void *context, int32_t row)
{
    const Scan *scan = context;
    const double value = value_at(scan->on, scan->job->shared.changed, row);
    return isnan(value) ? (RowSum){0} : (RowSum){value, .magnitude = 1};
}

static void take_proposal(const Scan *scan, int32_t row, Sums *sums)
{
    (void)sums;
    const RowSum proposal = folded(&scan->totals, row);
    if (proposal.magnitude == 1)
        set_value(scan->on, scan->job->shared.trial, row, proposal.sum);
}

/* Only the rows that lie whole in one part are solved, but perhaps for a ghost. */
static void solve_rows(Scan scan)
{
    const SearchJob *job = scan.job;
    const SearchScratch *own = &job->shared;
    const Product *product = &scan.share->product;
    const size_t bytes = real_bytes(scan.on->value_type);
    const NoiseJob noise = noise_job(job, job->search);
    gather_ghosts(product, own->trial, bytes);
    gather_ghosts(product, own->trial_residual, bytes);
    gather_ghosts(product, own->trial_size, bytes);
    (void)scan.on->space->fill_with_nan(own->changed, vector_bytes(scan.on), NULL);
    for (int32_t row = 0; row < scan.on->n; row++) {
        double value = 0;
        const int32_t unknown =
            product->is_shared[row] ? -1 : solve_row(&job->a, bytes, &noise, row, &value);
        if (unknown >= 0)
            set_value(scan.on, own->changed, unknown, value);
    }
    scan.totals = sds_product_fold(product, proposal_for, &scan);
    visit_rows(scan, take_proposal);
}

/* With the terms of A x as the totals. */
static Sums sum_with_product(Scan scan, void *x, RowVisit *visit)
{
    const Factors factors = {&scan.share->product, &scan.job->a, x, ROUNDED_TERMS,
                             scan.job->goal.most_plain};
    scan.totals = sds_product_sums(&factors);
    return sum_rows(scan, visit);
}

static Sums scan_for_search(Scan scan)
{
    const SearchJob *job = scan.job;
    const SearchScratch *own = &job->shared;
    const size_t bytes = vector_bytes(scan.on);
    switch (job->search->due) {
    case SCAN_RESIDUAL:
        return sum_with_product(scan, job->x, measure);
    case SCAN_WEIGH:
        return sum_rows(scan, weigh);
    case SCAN_TRIAL_RESIDUAL:
        return sum_with_product(scan, own->trial, measure_trial);
    case SCAN_MOVE:
        visit_rows(scan, move);
        break;
    case SCAN_BEGIN_TRIAL:
        memcpy(own->trial, job->x, bytes);
        memcpy(own->trial_residual, job->residual, bytes);
        memcpy(own->trial_size, own->row_size, bytes);
        break;
    case SCAN_CLEAR:
        visit_rows(scan, mark_noise);
        return sum_with_product(scan, own->changed, clear_noise);
    case SCAN_SOLVE_ROWS:
        solve_rows(scan);
        break;
    default:
        memcpy(job->x, job->search->due == SCAN_ACCEPT ? own->trial : job->best, bytes);
    }
    return (Sums){0};
}

static SDSStatus run_search(const Executor *on, const SearchJob *given, const Search *start)
{
    SearchJob job = *given;
    job.n = share_on(on)->n;
    Search *s = job.search;
    if (start)
        *s = *start;
    else if (s->due == DUE_SWEEPS)
        s->due = SCAN_MOVE;
    while (s->due > DUE_SWEEPS) {
        const Sums sums = scan_for_search((Scan){on, share_on(on), &job.scratch, .job = &job});
        advance_search(&job, s, &sums);
    }
    return SDS_OK;
}

static void reserve(const Executor *on, Pool *pool, ScanScratch *scratch)
{
    scratch->partials = POOL_ARRAY(pool, Sums, sds_range_count(on->n));
}

const ScanOperations sds_share_scans = {reserve, run_wear, run_search};
