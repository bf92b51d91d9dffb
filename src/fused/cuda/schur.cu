/* From the assembled Schur rows, which are never scaled, to the caller's dense matrix. */
#include "fused/cuda/kernel.h"
#include "matrix/cuda/rows.cuh"

namespace
{

template <typename real>
__global__ void write_schur(SchurArguments arguments)
{
    SchurJob &job = arguments.job;
    const int32_t rows = arguments.rows;
    if (!is_wanted(job.members))
        return;
    to_member<real>(job.s, job.ld * rows);
    to_member<real>(arguments.packed, arguments.factor_size);
    to_member<FactorRecord>(arguments.record);
    const bool is_valid = is_unperturbed(arguments.record);
    for (int64_t entry = grid_thread(); entry < int64_t{rows} * rows; entry += grid_threads()) {
        const auto i = static_cast<int32_t>(entry % rows), j = static_cast<int32_t>(entry / rows);
        double value =
            static_cast<const real *>(arguments.packed)[packed_index(rows, max(i, j), min(i, j))];
        if (i == j)
            value += callers_shift(&arguments.record->applied,
                                   arguments.sign ? arguments.sign[arguments.order[i]] : 0);
        if (job.ld > 0 || i >= j)
            static_cast<real *>(job.s)[schur_place(job.ld, i, j)] =
                static_cast<real>(is_valid ? value : NAN);
    }
}

} // namespace

SDSStatus sds_cuda_schur_launch(const Executor *on, const SchurArguments *arguments)
{
    return launch_threads(on, int64_t{arguments->rows} * arguments->rows,
                          on->value_type == SDS_FLOAT32 ? write_schur<float> : write_schur<double>,
                          *arguments, "copy the Schur complement", arguments->job.members.count);
}
