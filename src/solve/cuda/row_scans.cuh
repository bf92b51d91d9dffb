/* What each scan does for one row. A whole warp calls these from for_rows. */
#pragma once

#include "matrix/cuda/products.cuh"
#include "solve/search.h"
#include "solve/wear.h"

template <typename Real>
DEVICE double load_at(const void *vector, int64_t row)
{
    return static_cast<const Real *>(vector)[row];
}

template <typename Real>
DEVICE void store_at(void *vector, int64_t row, double value)
{
    static_cast<Real *>(vector)[row] = static_cast<Real>(value);
}

DEVICE double square(double value)
{
    return value * value;
}

/* Such a scan gives each row its lanes. */
DEVICE bool reduces_rows(Due scan)
{
    return scan == SCAN_MULTIPLY || scan == SCAN_RESIDUAL || scan == SCAN_CLEAR ||
           scan == SCAN_TRIAL_RESIDUAL;
}

DEVICE bool has_sums(Due scan)
{
    return scan == SCAN_DRAW || scan == SCAN_WEAR || scan == SCAN_RESIDUAL || scan == SCAN_WEIGH ||
           scan == SCAN_TRIAL_RESIDUAL;
}

template <typename Real>
DEVICE void scan_row(const WearJob &job, const Wear &wear, int64_t row, bool is_own, Sums &sums)
{
    if (wear.due == SCAN_MULTIPLY) {
        const RowSum sum =
            row_times(job.a, row, is_own, static_cast<const Real *>(job.v), terms_for(&wear));
        if (is_own)
            store_at<Real>(job.image, row, row_total(&sum));
        if (is_own && places_shifts(&job, &wear))
            place_shift(&job.a, &job.shifts, static_cast<int32_t>(row));
        return;
    }
    if (!is_own)
        return;
    const double scale = load_at<Real>(job.scale, row);
    if (wear.due == SCAN_WEAR) {
        const double v = load_at<Real>(job.v, row) - load_at<Real>(job.image, row);
        store_at<Real>(job.v, row, v);
        sums.of[SUM_X] += square(v / scale);
        return;
    }
    store_at<Real>(job.v, row, is_tested(&job, row) ? random_entry(row) * scale : 0);
    if (!job.shifts.code)
        return;
    const auto own = static_cast<int32_t>(row);
    const ShiftJob shifts = shift_job(&job);
    const ShiftedRow shifted =
        choose_row(&shifts, own,
                   is_tested(&job, row) ? diagonal_of(&job.a, sizeof(Real), own) : INFINITY, scale);
    sums.of[SUM_SHIFTED] += shifted == SHIFTED;
    sums.of[SUM_SMALL] += shifted == SMALL_UNSHIFTED;
}

template <typename Real>
DEVICE double scale_at(const SearchJob &job, int64_t row)
{
    return job.scale ? load_at<Real>(job.scale, row) : 1;
}

/* Of x, or of a trial. */
template <typename Real>
DEVICE void measure_row(const SearchJob &job, const Search &s, int64_t row, bool is_own, Sums &sums)
{
    const SearchScratch &own = job.shared;
    const bool is_trial = s.due == SCAN_TRIAL_RESIDUAL;
    const auto *x = static_cast<const Real *>(is_trial ? own.changed : job.x);
    const RowSum sum = row_times(job.a, row, is_own, x, ROUNDED_TERMS);
    if (!is_own)
        return;
    const double b = load_at<Real>(job.b, row), size = row_size(&sum, b, sizeof(Real));
    const double error = row_error(row_residual(sum, b), size), scale = scale_at<Real>(job, row);
    const bool is_unsettled = error > settled_error(&job, &s);
    const double residual = is_unsettled ? row_residual(sum, b) : 0;
    const double weight = s.is_weighed ? load_at<Real>(job.weights, row) : 0;
    const Sums part = {error,
                       {is_unsettled ? 1.0 : 0.0,
                        error > job.goal.good && error < GROSS_ERROR && b != 0 ? 1.0 : 0.0,
                        square(size * scale), square(residual * scale), square(b * scale),
                        square(size * weight), square(residual * weight), square(x[row])}};
    add_sums(&sums, &part);
    store_at<Real>(is_trial ? own.trial_residual : job.residual, row, residual);
    store_at<Real>(is_trial ? own.trial_size : own.row_size, row, size);
    if (is_trial)
        store_at<Real>(own.trial, row, x[row]);
}

/* By symmetry, the rows that hold unknown j are the columns of row j. */
template <typename Real>
DEVICE void clear_unknown(const SearchJob &job, const NoiseJob &noise, int64_t j, bool is_own)
{
    const Rows &rows = job.a.rows;
    const auto is_noise = [&](int64_t row) { return may_be_noise(&noise, sizeof(Real), row); };
    const auto meets_noise = [&](int32_t own, int64_t first, int64_t end, int step) {
        int met =
            is_fading(&noise, sizeof(Real), own) || (row_shift(&job.a, own) != 0 && is_noise(own));
        for (int64_t k = first; k < end; k += step)
            met |= is_noise(rows.column[k]) && load_at<Real>(job.a.values, rows.source[k]) != 0;
        return met;
    };
    if (reduce_row(rows, j, is_own, meets_noise,
                   [](int own, int lanes) { return lanes_largest(own, lanes); }))
        store_at<Real>(job.shared.changed, j, 0);
}

/* The scans that need no other lane. */
template <typename Real>
DEVICE void scan_alone(const SearchJob &job, const Search &s, int64_t row, Sums &sums)
{
    const SearchScratch &own = job.shared;
    if (s.due == SCAN_MOVE) {
        const double x = load_at<Real>(job.x, row);
        store_at<Real>(job.x, row, x + s.length * load_at<Real>(job.direction, row));
        store_at<Real>(own.previous, row, x);
        if (keeps_x(&job, &s))
            store_at<Real>(job.best, row, x);
    } else if (s.due == SCAN_WEIGH) {
        const double scale = scale_at<Real>(job, row);
        const double weight =
            scale / (load_at<Real>(own.row_size, row) * scale + least_size(&job, &s));
        sums.of[SUM_WEIGHTED_RESIDUAL] += square(load_at<Real>(job.residual, row) * weight);
        store_at<Real>(job.weights, row, weight);
    } else if (s.due == SCAN_BEGIN_TRIAL) {
        const double x = load_at<Real>(job.x, row), size = load_at<Real>(own.row_size, row);
        store_at<Real>(own.trial_residual, row, load_at<Real>(job.residual, row));
        store_at<Real>(own.trial_size, row, size);
        store_at<Real>(own.trial, row, x);
        store_at<Real>(own.changed, row, x);
    } else if (s.due == SCAN_SOLVE_ROWS) {
        const NoiseJob noise = noise_job(&job, &s);
        double value = 0;
        const int32_t j =
            solve_row(&job.a, sizeof(Real), &noise, static_cast<int32_t>(row), &value);
        if (j >= 0)
            store_at<Real>(own.changed, j, value);
    } else {
        store_at<Real>(job.x, row, load_at<Real>(s.due == SCAN_ACCEPT ? own.trial : job.best, row));
    }
}

template <typename Real>
DEVICE void scan_row(const SearchJob &job, const Search &s, int64_t row, bool is_own, Sums &sums)
{
    if (s.due == SCAN_RESIDUAL || s.due == SCAN_TRIAL_RESIDUAL)
        measure_row<Real>(job, s, row, is_own, sums);
    else if (s.due == SCAN_CLEAR)
        clear_unknown<Real>(job, noise_job(&job, &s), row, is_own);
    else if (is_own)
        scan_alone<Real>(job, s, row, sums);
}

/* The two kinds of state, under the same names. */

DEVICE Wear *state_of(const WearJob &job)
{
    return job.wear;
}

DEVICE Search *state_of(const SearchJob &job)
{
    return job.search;
}

DEVICE Due after_sweeps(const WearJob &)
{
    return SCAN_WEAR;
}

DEVICE Due after_sweeps(const SearchJob &)
{
    return SCAN_MOVE;
}

DEVICE void advance(const WearJob &job, Wear &wear, const Sums &sums)
{
    advance_wear(&job, &wear, &sums);
}

DEVICE void advance(const SearchJob &job, Search &s, const Sums &sums)
{
    advance_search(&job, &s, &sums);
}

/* These move on to a member's arrays, but for the scratch of the scans. */

template <typename Real>
DEVICE void to_member(WearJob &job, int64_t n)
{
    to_member<Wear>(job.wear);
    to_member<Real>(job.v, n);
    to_member<Real>(job.image, n * REFINED_COLUMNS);
    to_member<Real>(job.scale, n);
    to_member<int8_t>(job.shifts.diagonal_sign, n);
    to_member<int8_t>(job.shifts.code, n);
    to_member<Perturbation>(job.perturbation);
}

template <typename Real>
DEVICE void to_member(SearchJob &job, int64_t n)
{
    SearchScratch &own = job.shared;
    void **const vectors[] = {&own.row_size, &own.previous,       &own.trial,
                              &own.changed,  &own.trial_residual, &own.trial_size};
    for (void **vector : vectors)
        to_member<Real>(*vector, n);
    to_member_if_any<Real>(job.scale, n);
    to_member<Search>(job.search, REFINED_COLUMNS);
    to_member<Real>(job.x, job.x_step);
    to_member<Real>(job.b, job.b_step);
    to_member<Real>(job.residual, n * REFINED_COLUMNS);
    job.direction = job.residual;
    to_member_if_any<Real>(job.best, n * REFINED_COLUMNS);
    to_member_if_any<Real>(job.weights, n * REFINED_COLUMNS);
    to_member<double>(job.worst_error);
}

/* After a stall, the check has failed. */

DEVICE void give_up(const WearJob &job)
{
    *job.wear = {};
    job.wear->rate = INFINITY;
    job.record->outcome.inertia_check = SDS_UNCHECKED;
    job.record->solve_stalled = 1;
    *job.wanted = 0;
}

DEVICE void give_up(const SearchJob &job)
{
    *job.search = {};
    job.search->error = job.search->kept_error = INFINITY;
    job.record->solve_stalled = 1;
    publish_search(&job, job.search);
}
