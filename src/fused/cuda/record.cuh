/* From the tally to the factorization's record. */
#pragma once

#include "fused/cuda/pivots.cuh"

/* After a failure only the pivots before it count, so one block counts those again. */
template <typename real>
DEVICE void recount(const Factorizer<real> &self, int good)
{
    const FactorArguments &arguments = self.arguments;
    __syncthreads();
    if (thread_index() == 0)
        arguments.tally->negative = arguments.tally->replaced = 0;
    __syncthreads();
    uint32_t negative = 0, replaced = 0;
    for (int64_t i = thread_index(); i < good; i += blockDim.x) {
        negative += static_cast<const real *>(arguments.job.pivots)[i] < 0;
        replaced += self.perturbs && arguments.replaced[i];
    }
    atomicAdd(&arguments.tally->negative, negative);
    atomicAdd(&arguments.tally->replaced, replaced);
}

/* One block writes the record once all other work is done, and clears the tally for next time. */
template <typename real>
DEVICE void write_record(const Factorizer<real> &self)
{
    const FactorArguments &arguments = self.arguments;
    PivotTally &tally = *arguments.tally;
    __syncthreads();
    const bool stalled = tally.stalled != 0;
    const int n = arguments.eliminated,
              good = stalled ? 0 : n - static_cast<int>(tally.failed_from_end);
    if (good < n)
        recount(self, good);
    __syncthreads();
    if (thread_index() != 0)
        return;
    const int64_t info = stalled ? INFO_STALLED : good < n ? arguments.tables.order[good] + 1 : 0;
    const int64_t negative = load_relaxed(&tally.negative),
                  replaced = load_relaxed(&tally.replaced);
    arguments.job.record->outcome = {info,     good - negative, negative,     n - good,
                                     replaced, SDS_UNCHECKED,   SDS_UNCHECKED};
    arguments.job.record->applied = *arguments.job.perturbation;
    tally = {};
}
