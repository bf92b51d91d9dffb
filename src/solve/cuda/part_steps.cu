/* The steps of factor/parts.h. */
#include "matrix/cuda/rows.cuh"
#include "solve/cuda/members.cuh"

namespace
{

/* A row's spare values repeat its last column. */
template <typename real>
__global__ void take_step(const SolveArguments given)
{
    if (!is_wanted(given.job.members))
        return;
    const SolveArguments arguments = of_member<real>(given);
    const SolveJob &job = arguments.job;
    const PartStep step = arguments.step;
    const int32_t *order = arguments.tables.order;
    const int64_t columns = int64_t{plan_copies(job.count)} * TASK_COLUMNS;
    const bool is_solved = can_solve(&job);
    for (int64_t index = grid_thread(); index < int64_t{arguments.n} * TASK_COLUMNS;
         index += grid_threads()) {
        const auto k = static_cast<int32_t>(index / TASK_COLUMNS);
        const int32_t row = callers_row(&job, step, order, k);
        const bool has_pivot = k < arguments.eliminated;
        const double scale = job.scale ? static_cast<const real *>(job.scale)[order[k]] : 1;
        const double pivot =
            has_pivot && step == STEP_WEIGH ? static_cast<const real *>(job.pivots)[k] : 1;
        real *unknown = static_cast<real *>(arguments.workspace) + index;
        for (int64_t column = index % TASK_COLUMNS; column < columns; column += TASK_COLUMNS) {
            const int64_t present = column < job.count ? column : job.count - 1;
            const double value = after_step(
                &job, step,
                step == STEP_READ ? static_cast<const real *>(job.b)[present * job.ldb + row]
                                  : *unknown,
                scale, pivot, !has_pivot);
            if (step != STEP_WRITE)
                *unknown = static_cast<real>(value);
            else if (column < job.count)
                static_cast<real *>(job.x)[column * job.ldx + row] =
                    static_cast<real>(is_solved ? value : NAN);
            unknown += (arguments.n + arguments.arena_size) * TASK_COLUMNS;
        }
    }
}

} // namespace

SDSStatus sds_cuda_step_launch(const Executor *on, const SolveArguments *arguments)
{
    const int64_t members = arguments->job.members.count;
    return sds_device_check(
        launch(on->value_type == SDS_FLOAT32 ? take_step<float> : take_step<double>,
               grid_for(on, int64_t{on->n} * TASK_COLUMNS, members), BLOCK_THREADS, 0,
               arguments->job.stream, *arguments, members),
        "launch a part of the solve");
}
