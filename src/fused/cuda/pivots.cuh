/* What a warp does with a pivot, and how it accounts for it. */
#pragma once

#include "fused/cuda/kernel.h"
#include "fused/pivot.h"
#include "profile/marks.h"
#include "runtime/cuda/schedule.cuh"

/* A number's sign, exponent and leading digits. Tests of these spare the FP64 units, of which most
 * GPUs have few. */
DEVICE uint32_t upper_word(double value)
{
    return __double2hiint(value);
}

DEVICE uint32_t upper_word(float value)
{
    return __float_as_uint(value);
}

constexpr uint32_t SIGN_BIT = 1U << 31;

/* Up to this size, a number and its reciprocal are both far from the ends of the range. */
template <typename real>
constexpr real ORDINARY_SIZE = sizeof(real) == sizeof(double) ? 0x1p1000 : 0x1p120;

/* What a thread carries through the whole launch. */
template <typename real>
struct Factorizer {
    const FactorArguments &arguments;
    Worker worker;
    uint32_t least_word, ordinary_words; /* the upper words of ordinary sizes */
    bool perturbs;
    uint32_t *negative; /* where it counts the pivots that are */

    __device__ real pivot_epsilon() const
    {
        return perturbs ? static_cast<real>(arguments.job.perturbation->pivot_epsilon) : 0;
    }
    /* Then it is not replaced, and it fails only by its sign. */
    __device__ bool is_ordinary(real pivot) const
    {
        return (upper_word(pivot) & ~SIGN_BIT) - least_word < ordinary_words;
    }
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
DEVICE Factorizer<real> start_factorizer(const FactorArguments &arguments, const Worker &worker,
                                         uint32_t *negative)
{
    const Perturbation perturbation = *arguments.job.perturbation;
    const bool perturbs = shifts_diagonal(&perturbation) || perturbation.pivot_epsilon > 0;
    const uint32_t epsilon = upper_word(static_cast<real>(perturbation.pivot_epsilon)) & ~SIGN_BIT;
    const uint32_t end = upper_word(ORDINARY_SIZE<real>);
    const uint32_t least = min(max(epsilon + 1, upper_word(1 / ORDINARY_SIZE<real>)), end);
    return {arguments, worker, least, end - least, perturbs, negative};
}

/* Lane j looks after the j-th pivot. */
template <typename real>
struct LanePivot {
    real value; /* its shift until it is eliminated, then its entry of D */
    int sign, replaced;
};

template <typename real>
DEVICE LanePivot<real> prepare_pivot(const Factorizer<real> &self, int index, bool is_pivot)
{
    LanePivot<real> pivot = {0, 0, 0};
    if (self.perturbs && is_pivot) {
        const FactorJob &job = self.arguments.job;
        const int32_t column = self.arguments.tables.order[index];
        const double scale = job.scale ? static_cast<const real *>(job.scale)[column] : 1;
        pivot.sign = job.sign ? job.sign[column] : 0;
        pivot.value = static_cast<real>(diagonal_shift(job.perturbation, pivot.sign, scale));
    }
    return pivot;
}

/* For an ordinary pivot. One step of third order leaves an error of little over half a unit. */
DEVICE double quick_reciprocal(double pivot)
{
    const double rough = rough_reciprocal(pivot), error = __fma_rn(-pivot, rough, 1);
    return __fma_rn(rough, __fma_rn(error, error, error), rough);
}

DEVICE float quick_reciprocal(float pivot)
{
    return 1 / pivot;
}

/* Every lane passes pivot j, and gets the reciprocal of that or of its replacement. */
template <typename real>
DEVICE real take_pivot(const Factorizer<real> &self, real pivot, int j, LanePivot<real> &mine)
{
    real reciprocal = COUNTED(quick_reciprocal(pivot));
    if (__builtin_expect(!self.is_ordinary(pivot), 0)) {
        const real epsilon = self.pivot_epsilon();
        if (fabs(pivot) < epsilon) {
            pivot = __shfl_sync(ALL_LANES,
                                static_cast<real>(replacement_pivot(epsilon, mine.sign, pivot)), j);
            if (lane_index() == j)
                mine.replaced = 1;
        }
        reciprocal = 1 / pivot;
    }
    if (lane_index() == j)
        mine.value = pivot;
    return reciprocal;
}

template <typename real>
DEVICE void record_pivot(const Factorizer<real> &self, int first_pivot, int count,
                         const LanePivot<real> &mine)
{
    if (lane_index() >= count)
        return;
    const FactorArguments &arguments = self.arguments;
    const int index = first_pivot + lane_index();
    static_cast<real *>(arguments.job.pivots)[index] = mine.value;
    if (self.perturbs)
        arguments.replaced[index] = mine.replaced;
    const bool is_negative = upper_word(mine.value) & SIGN_BIT;
    if (is_negative)
        atomicAdd(self.negative, 1U);
    if (mine.replaced)
        atomicAdd(&arguments.tally->replaced, 1U);
    if (self.is_ordinary(mine.value) && !(is_negative && arguments.must_be_positive))
        return;
    if (pivot_failed(mine.value, 1 / mine.value, arguments.must_be_positive))
        atomicMax(&arguments.tally->failed_from_end,
                  static_cast<uint32_t>(arguments.eliminated - index));
}
