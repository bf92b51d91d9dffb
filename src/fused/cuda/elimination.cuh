/* One warp eliminates up to 32 pivots, with a row in each lane's registers. */
#pragma once

#include "fused/cuda/kernel.h"
#include "fused/pivot.h"
#include "profile/marks.h"
#include "runtime/cuda/schedule.cuh"

/* What a thread carries through the whole launch. */
template <typename real>
struct Factorizer {
    const FactorArguments &arguments;
    Worker worker;
    real pivot_epsilon;
    bool perturbs;
    uint32_t negative, replaced; /* among the pivots that this thread has recorded */

    __device__ const real *values() const
    {
        return static_cast<const real *>(arguments.job.values);
    }
    __device__ real *factor() const
    {
        return static_cast<real *>(arguments.factor);
    }
    __device__ real *arena() const
    {
        return static_cast<real *>(arguments.arena);
    }
};

template <typename real>
DEVICE Factorizer<real> start_factorizer(const FactorArguments &arguments, const Worker &worker)
{
    const Perturbation perturbation = *arguments.job.perturbation;
    const bool perturbs = shifts_diagonal(&perturbation) || perturbation.pivot_epsilon > 0;
    return {arguments, worker, static_cast<real>(perturbation.pivot_epsilon), perturbs, 0, 0};
}

/* Lane j looks after the j-th pivot. */
template <typename real>
struct LanePivot {
    real value; /* its shift until it is eliminated, then its entry of D */
    int sign;
    bool replaced;
};

/* Two buffers, used in turn, through which a column reaches every lane. */
template <typename real>
struct alignas(16) Broadcast {
    real column[2][WARP];
};

template <typename real>
DEVICE LanePivot<real> prepare_pivot(const Factorizer<real> &self, int index, bool is_pivot)
{
    LanePivot<real> pivot = {0, 0, false};
    if (self.perturbs && is_pivot) {
        const FactorJob &job = self.arguments.job;
        const int32_t column = self.arguments.tables.order[index];
        const double scale = job.scale ? static_cast<const real *>(job.scale)[column] : 1;
        pivot.sign = job.sign ? job.sign[column] : 0;
        pivot.value = static_cast<real>(diagonal_shift(job.perturbation, pivot.sign, scale));
    }
    return pivot;
}

/* Eliminates pivot j, and returns this lane's entry of the panel's column j.
 *
 * `row` holds the lane's row from column j on, and moves up by one, so that no register is indexed
 * by a variable. Once a lane has been the pivot it starts again from a row of the identity. The
 * same column operations then turn that into its row of inverse(L)', at no extra cost. */
template <typename real, int WIDTH>
DEVICE real eliminate_column(const Factorizer<real> &self, real (&row)[WIDTH], int j,
                             LanePivot<real> &mine, Broadcast<real> &broadcast)
{
    const int lane = lane_index();
    real *column = broadcast.column[j % 2];
    real entry = row[0];
    column[(lane - j) & (WARP - 1)] = entry;
    real pivot = __shfl_sync(ALL_LANES, entry + mine.value, j);
    __syncwarp();
    if (fabs(pivot) < self.pivot_epsilon) {
        const double replacement = replacement_pivot(self.pivot_epsilon, mine.sign, pivot);
        pivot = __shfl_sync(ALL_LANES, static_cast<real>(replacement), j);
        mine.replaced |= lane == j;
    }
    if (lane == j) {
        mine.value = pivot;
        entry = 1;
#pragma unroll
        for (int c = 1; c < WIDTH; c++)
            row[c] = 0;
    }
    const real multiplier = COUNTED(entry * COUNTED(1 / pivot));
#pragma unroll
    for (int c = 1; c < WIDTH; c++)
        row[c - 1] = fma(-multiplier, column[c], row[c]);
    return lane > j ? multiplier : lane == j ? pivot : entry;
}

template <typename real>
DEVICE void record_pivot(Factorizer<real> &self, int first_pivot, int count,
                         const LanePivot<real> &mine)
{
    if (lane_index() >= count)
        return;
    const FactorArguments &arguments = self.arguments;
    const int index = first_pivot + lane_index();
    static_cast<real *>(arguments.job.pivots)[index] = mine.value;
    if (self.pivot_epsilon > 0)
        arguments.replaced[index] = mine.replaced;
    self.negative += mine.value < 0;
    self.replaced += mine.replaced;
    if (pivot_failed(mine.value, COUNTED(1 / mine.value), arguments.must_be_positive))
        atomicMax(&arguments.tally->failed_from_end, static_cast<uint32_t>(arguments.n - index));
}
