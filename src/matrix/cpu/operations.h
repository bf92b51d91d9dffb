/* The CPU's MatrixOperations, under the name OPERATIONS. Needs the type `real`. */
#pragma once

#include "matrix/cpu/checks.h"
#include "matrix/cpu/values.h"

static void prepare(const Executor *on, int64_t entries)
{
    sds_team_start(on->team, sds_range_workers(on, entries));
}

const MatrixOperations OPERATIONS = {
    .prepare = prepare,
    .sum_duplicates = sum_duplicates,
    .reserve_scaling = reserve_scaling,
    .equilibrate = equilibrate,
    .multiply = multiply,
    .residual = residual,
    .clear_noise = clear_noise,
    .solve_rows = solve_rows,
    .keep_better = keep_better,
    .place_shifts = place_shifts,
    .randomize = randomize,
    .dot = dot,
    .axpy = axpy,
};
