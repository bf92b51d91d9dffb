/* The values on their way to the factorization: summed and scaled. */
#pragma once

#include "matrix/cuda/rows.cuh"
#include "matrix/ruiz.h"
#include "runtime/integers.h"

template <typename Real>
struct Summation {
    Duplicates duplicates;
    Real *values;
};

template <typename Real>
__global__ void sum_duplicates_kernel(Summation<Real> job)
{
    const int32_t *start = job.duplicates.start, *source = job.duplicates.source;
    to_member<Real>(job.values, job.duplicates.value_count);
    for (int64_t d = grid_thread(); d < job.duplicates.count; d += grid_threads()) {
        double sum = 0;
        for (int32_t k = start[d]; k < start[d + 1]; k++)
            sum += job.values[source[k]];
        job.values[source[start[d]]] = static_cast<Real>(sum);
    }
}

template <typename Real>
static SDSStatus sum_duplicates(const Executor *on, const Duplicates *duplicates, void *values,
                                int32_t members)
{
    const Summation<Real> job = {*duplicates, static_cast<Real *>(values)};
    return launch_threads(on, duplicates->count, sum_duplicates_kernel<Real>, job,
                          "sum the duplicate entries", members);
}

/* Equilibration is one launch of up to RUIZ_SWEEPS + 1 passes, the last of which scales the values.
 * A pass has a task for each slice of the rows, and waits for the whole pass before it. */
struct Equilibration {
    MatrixView a;
    Scaling scaling;
    int32_t n, slices;
};

/* More would only queue at the counters. */
constexpr int MOST_SLICES = 512;

/* A sweep's counters: its finished slices, and whether any scale changed. */
enum { FINISHED, CHANGED, COUNTERS_PER_SWEEP };

/* The two arrays of powers take turns. */
DEVICE int16_t *powers_before(const Scaling *scaling, int32_t sweep)
{
    return sweep % 2 == 0 ? scaling->powers[0] : scaling->powers[1];
}

/* Returns whether this thread changed a scale. */
template <typename Real>
DEVICE bool sweep_slice(const Equilibration &job, int32_t sweep, int32_t slice)
{
    const Rows &rows = job.a.rows;
    const auto *values = static_cast<const Real *>(job.a.values);
    const int16_t *powers = powers_before(&job.scaling, sweep);
    const auto counts = [&](int64_t row) {
        return !job.scaling.is_schur_row || !job.scaling.is_schur_row[row];
    };
    const auto reach_of = [&](int32_t, int64_t first, int64_t end, int step) {
        int32_t reach = NO_EXPONENT;
        for (int64_t k = first; k < end; k += step) {
            const int32_t exponent =
                exponent_of(values[rows.source[k]]) + (sweep == 0 ? 0 : powers[rows.column[k]]);
            reach = exponent > reach && counts(rows.column[k]) ? exponent : reach;
        }
        return reach;
    };
    bool changed = false;
    for_rows(job.n, rows.lane_bits, slice, job.slices, [&](int64_t row, bool is_own) {
        const bool active = is_own && (sweep == 0 || !job.scaling.settled[row]);
        const int32_t reach = reduce_row(rows, row, active, reach_of, [](int32_t own, int lanes) {
            return lanes_largest(own, lanes);
        });
        if (!active)
            return;
        const int32_t power = sweep == 0 ? 0 : powers[row];
        const int32_t shift = exponent_of(row_shift(&job.a, static_cast<int32_t>(row)));
        const int32_t next =
            counts(row) ? next_power(power, reach, shift, power_limit(sizeof(Real))) : 0;
        powers_before(&job.scaling, sweep + 1)[row] = static_cast<int16_t>(next);
        job.scaling.settled[row] = sweep > 0 && next == power;
        changed |= next != power;
    });
    return changed;
}

template <typename Real>
DEVICE void scale_slice(const Equilibration &job, int32_t slice)
{
    const Rows &rows = job.a.rows;
    const auto *values = static_cast<const Real *>(job.a.values);
    auto *scale = static_cast<Real *>(job.scaling.scale);
    auto *scaled = static_cast<Real *>(job.scaling.values);
    const int16_t *powers = powers_before(&job.scaling, RUIZ_SWEEPS);
    const auto scale_entries = [&](int32_t row, int64_t first, int64_t end, int step) {
        for (int64_t k = first; k < end && rows.column[k] <= row; k += step)
            scaled[rows.source[k]] =
                values[rows.source[k]] *
                static_cast<Real>(power_of_two(powers[row] + powers[rows.column[k]]));
        return 0;
    };
    for_rows(job.n, rows.lane_bits, slice, job.slices, [&](int64_t row, bool is_own) {
        reduce_row(rows, row, is_own, scale_entries, [](int nothing, int) { return nothing; });
        if (is_own)
            scale[row] = static_cast<Real>(power_of_two(powers[row]));
    });
}

/* Once a sweep has changed nothing, both arrays of powers are final. The first sweep does not
 * count, since it fills only one of them. */
DEVICE bool follows_last_sweep(const Worker &worker, int32_t pass)
{
    const bool goes_on =
        pass < 2 ||
        load_relaxed(worker.counters + ptrdiff_t{pass - 1} * COUNTERS_PER_SWEEP + CHANGED) > 0;
    return __ballot_sync(ALL_LANES, goes_on) == 0;
}

/* Returns the number of passes, as far as it knows. */
template <typename Real>
DEVICE int32_t run_task(const Equilibration &job, const Worker &worker, int32_t pass, int32_t slice)
{
    const int32_t own = pass * COUNTERS_PER_SWEEP;
    if (pass > 0)
        block_await(worker, own - COUNTERS_PER_SWEEP + FINISHED, job.slices);
    if (follows_last_sweep(worker, pass - 1))
        return pass;
    const bool is_last = pass == RUIZ_SWEEPS || follows_last_sweep(worker, pass);
    if (is_last)
        scale_slice<Real>(job, slice);
    else if (__ballot_sync(ALL_LANES, sweep_slice<Real>(job, pass, slice)) != 0 &&
             lane_index() == 0)
        atomicOr(worker.counters + own + CHANGED, 1U);
    if (pass < RUIZ_SWEEPS)
        block_signal(worker, own + FINISHED);
    return is_last ? pass + 1 : RUIZ_SWEEPS + 1;
}

/* After a stall the last block does everything again by itself, which needs no waiting. */
template <typename Real>
DEVICE void equilibrate_alone(Equilibration job)
{
    job.slices = 1;
    for (int32_t sweep = 0; sweep < RUIZ_SWEEPS; sweep++) {
        sweep_slice<Real>(job, sweep, 0);
        __syncthreads();
    }
    scale_slice<Real>(job, 0);
}

template <typename Real>
__global__ void equilibrate_kernel(Equilibration job)
{
    if (!is_wanted(job.a.members))
        return;
    Scaling &scaling = job.scaling;
    view_member<Real>(job.a);
    to_member<Real>(scaling.scale, job.n);
    to_member<Real>(scaling.values, job.a.rows.value_count);
    to_member<int16_t>(scaling.powers[0], job.n);
    to_member<int16_t>(scaling.powers[1], job.n);
    to_member<uint8_t>(scaling.settled, job.n);
    to_member(scaling.schedule);
    uint32_t &slot = shared_memory<uint32_t>();
    const Worker worker = join_schedule(job.scaling.schedule);
    /* Each block draws one ticket past the last pass, and there are no more blocks than slices. So
     * none waits for a pass that never runs. */
    for (int32_t passes = RUIZ_SWEEPS + 1, pass = 0; pass < passes;) {
        const uint32_t task = draw_ticket(worker, slot), slices = job.slices;
        pass = static_cast<int32_t>(min(task / slices, uint32_t{RUIZ_SWEEPS + 1}));
        if (pass < passes)
            passes = run_task<Real>(job, worker, pass, static_cast<int32_t>(task % slices));
    }
    if (leave_schedule(worker, slot) == Exit::LAST_AFTER_STALL)
        equilibrate_alone<Real>(job);
}

static void reserve_scaling(const Executor *on, const Rows *, Pool *pool, Scaling *scaling)
{
    scaling->powers[1] = POOL_ARRAY(pool, int16_t, int64_t{on->n} * on->members);
    scaling->schedule = sds_schedule_create(on, pool, RUIZ_SWEEPS * COUNTERS_PER_SWEEP);
}

template <typename Real>
static SDSStatus equilibrate(const Executor *on, const MatrixView *a, const Scaling *scaling)
{
    const Equilibration job = {
        *a, *scaling, on->n,
        grid_for(on, lesser(row_threads(on, a->rows), int64_t{MOST_SLICES} * BLOCK_THREADS),
                 a->members.count)};
    return sds_device_check(launch(equilibrate_kernel<Real>, job.slices, BLOCK_THREADS,
                                   sizeof(uint32_t), on->stream, job, a->members.count),
                            "scale the matrix");
}
