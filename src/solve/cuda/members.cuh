/* A member's arrays, for the kernels of the solve. */
#pragma once

#include "runtime/cuda/members.cuh"
#include "solve/cuda/kernel.h"

template <typename real>
DEVICE SolveArguments of_member(SolveArguments arguments)
{
    SolveJob &job = arguments.job;
    to_member<real>(job.x, job.x_step);
    to_member<real>(job.b, job.b_step);
    to_member_if_any<real>(job.scale, arguments.n);
    to_member<real>(job.pivots, arguments.n);
    to_member<FactorRecord>(job.record);
    to_member(arguments.schedule);
    to_member<real>(arguments.factor, arguments.factor_size);
    to_member<real>(arguments.workspace, arguments.workspace_size);
    arguments.schedule.trace = {};
    return arguments;
}
