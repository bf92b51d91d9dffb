/* Columns on their way between the caller's arrays and the back end's. */
#pragma once

#include "factor/factor.h"

/* Space's upload, download or copy. */
typedef SDSStatus Transfer(void *to, const void *from, size_t bytes, void *stream);

/* From b to x, for the members that the host knows to be selected. The columns have `rows` values.
 */
SDSStatus sds_transfer_columns(const Executor *on, Transfer *transfer, const SolveJob *job,
                               int64_t rows);

/* How many columns of each member are staged at once. A product stages its two vectors together. */
static inline int64_t staged_columns(const Executor *on)
{
    return on->members > 1 ? 2 : greater(on->tuning->solve_columns, 2);
}

typedef SDSStatus ColumnWork(void *context, const SolveJob *job);

/* Does the work on the job's columns. If they are on the host, and `staged` is not NULL, it does so
 * in place on a few at a time. */
SDSStatus sds_with_staging(const Executor *on, void *staged, const SolveJob *job, ColumnWork *work,
                           void *context);

/* The job, with x packed in `scratch`. */
static inline SolveJob into_scratch(const Executor *on, SolveJob job, void *scratch)
{
    job.x = scratch;
    job.ldx = on->n;
    job.x_step = job.count * on->n;
    return job;
}

/* The job, with b where `source` has x. */
static inline SolveJob reading_from(SolveJob job, const SolveJob *source)
{
    job.b = source->x;
    job.ldb = source->ldx;
    job.b_step = source->x_step;
    return job;
}
