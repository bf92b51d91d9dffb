/* The first and last stages of a solve: from the caller's columns to the unknowns, and back. */
#pragma once

#include <math.h>

#include "fused/cpu/front.h"
#include "solve/cpu/kernel.h"

/* A test of `scale` inside these loops would add 3% to a solve with small fronts. */
static inline void read_one(const SolveArguments *arguments, Range rows)
{
    const int32_t *order = arguments->cpu->pass.tree->order;
    const real *scale = arguments->job.scale, *b = arguments->job.b;
    real *unknowns = arguments->unknowns;
    if (scale)
        for (int64_t k = rows.begin; k < rows.end; k++)
            unknowns[k] = GATHERED(b[order[k]] * scale[order[k]]);
    else
        for (int64_t k = rows.begin; k < rows.end; k++)
            unknowns[k] = GATHERED(b[order[k]]);
}

static inline void write_one(const SolveArguments *arguments, Range rows)
{
    const int32_t *position = arguments->cpu->tables.position;
    const real *scale = arguments->job.scale, *unknowns = arguments->unknowns;
    real *x = arguments->job.x;
    if (scale)
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] = GATHERED(unknowns[position[i]] * scale[i]);
    else
        for (int64_t i = rows.begin; i < rows.end; i++)
            x[i] = GATHERED(unknowns[position[i]]);
}

/* Those of the caller's row i. It also asks for a later row's. */
INLINE real *unknowns_of(const SolveArguments *arguments, const int32_t *position, int64_t i,
                         int64_t end)
{
    enum { ROWS_AHEAD = 32 };
    real *unknowns = arguments->unknowns;
    __builtin_prefetch(unknowns + (int64_t)position[lesser(i + ROWS_AHEAD, end - 1)] * ROW_VALUES);
    return unknowns + (int64_t)position[i] * ROW_VALUES;
}

/* These two go by the caller's rows, so that each misses the cache once. A row's spare values
 * repeat its last. */
static inline void read_several(const SolveArguments *arguments, Range rows)
{
    const SolveJob job = arguments->job;
    const int32_t *position = arguments->cpu->tables.position;
    const real *scale = job.scale, *b = job.b;
    for (int64_t i = rows.begin; i < rows.end; i++) {
        real *row = unknowns_of(arguments, position, i, rows.end);
        const real weight = scale ? scale[i] : 1;
        UNROLLED
        for (int c = 0; c < ROW_VALUES; c++)
            row[c] = b[lesser(c, job.count - 1) * job.ldb + i] * weight;
    }
}

static inline void write_several(const SolveArguments *arguments, Range rows)
{
    const SolveJob job = arguments->job;
    const int32_t *position = arguments->cpu->tables.position;
    const real *scale = job.scale;
    real *x = job.x;
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const real *row = unknowns_of(arguments, position, i, rows.end);
        const real weight = scale ? scale[i] : 1;
        UNROLLED
        for (int c = 0; c < ROW_VALUES; c++)
            x[lesser(c, job.count - 1) * job.ldx + i] = row[c] * weight;
    }
}

static inline void write_nan(const SolveJob *job, Range rows)
{
    for (int64_t c = 0; c < job->count; c++)
        for (int64_t i = rows.begin; i < rows.end; i++)
            ((real *)job->x)[c * job->ldx + i] = NAN;
}

static inline void permute(const SolveArguments *arguments, Worker *worker)
{
    const int64_t n = arguments->cpu->pass.tree->n, step = arguments->cpu->pass.permutation_rows;
    for (int32_t slot = 0; (slot = sds_cpu_next_slot(worker)) != NO_SLOT;) {
        const Range rows = {slot * step, lesser((slot + 1) * step, n)};
        if (worker->stage == STAGE_READ_B)
            (ROW_VALUES > 1 ? read_several : read_one)(arguments, rows);
        else if (can_solve(&arguments->job))
            (ROW_VALUES > 1 ? write_several : write_one)(arguments, rows);
        else
            write_nan(&arguments->job, rows);
    }
}
