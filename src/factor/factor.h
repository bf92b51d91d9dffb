/* The factor, as its users see it: D, the scaling and the signs that were applied, and the
 * operations. Each kind of factor starts with this struct, and keeps L in its own way. A batch has
 * one for each member. The first fused one owns the arrays of all, and takes the jobs for several.
 */
#pragma once

#include "factor/job.h"
#include "matrix/matrix.h"
#include "runtime/integers.h"
#include "runtime/stopwatch.h"

typedef struct Factor Factor;

typedef struct {
    SDSStatus (*factorize)(Factor *factor, const FactorJob *job); /* only for static pivots */
    SDSStatus (*solve)(const Factor *factor, const SolveJob *job);
    SDSStatus (*schur)(const Factor *factor, const SchurJob *job);
    SDSStatus (*invert)(const Factor *factor, const InverseJob *job);
    SDSStatus (*copy)(const Factor *factor, const FactorCopy *copy); /* may allocate, and waits */

    /* For a scaled factor that will serve many solves; NULL where nothing is gained. The first is
     * as the sds_matrix_add_* calls, and the second follows a factorization. */
    SDSStatus (*add_packed)(Factor *factor);
    void (*pack)(Factor *factor);
} FactorMethods;

struct Factor {
    const FactorMethods *methods;
    const Executor *on;
    const int32_t *order; /* of elimination, on the host */
    FactorRecord *record; /* the solver's */
    int32_t eliminated;   /* the columns that are no Schur rows */

    Pool pool; /* frees the factor */
    void *pivots;
    void *scale;
    bool is_scaled;
    int8_t *sign;         /* that placed the shifts; refinement needs them */
    int64_t sign_version; /* the matrix's, when they were copied */
};

/* As the sds_matrix_add_* calls. A factor needs them for a matrix with scaling or with signs. */
SDSStatus sds_factor_add_scale(Factor *factor);
SDSStatus sds_factor_add_signs(Factor *factor);

/* Makes the job of factoring the values that the matrix has loaded, and equilibrates them if asked.
 */
SDSStatus sds_factor_prepare(Factor *factor, const Matrix *matrix, Members members, bool scales,
                             bool capturing, FactorJob *job);

/* Makes that job, and runs it. */
SDSStatus sds_factor_unchecked(Factor *factor, const Matrix *matrix, Members members, bool scales,
                               bool capturing);

/* A whole solve for one member, of columns whose leading dimensions are given. */
SolveJob sds_solve_job(const Factor *factor, const SDSVectors *vectors);

/* Runs that job, on columns in the back end's memory. */
SDSStatus sds_factor_solve(const Factor *factor, const SDSVectors *vectors);

/* The failure of a call after a factorization with that `info`. */
SDSStatus sds_factor_refuse(const char *action, int64_t info, bool must_be_positive);

/* Fails if the record, which has been downloaded, shows a stall. */
SDSStatus sds_factor_check_record(const Factor *factor, const FactorRecord *record);

/* Waits. Fails if a kernel has stalled since the last call. */
SDSStatus sds_factor_outcome(const Factor *factor, SDSOutcome *outcome);

/* The job for at most `most` of its columns, from `first` on. */
static inline SolveJob some_columns(const Executor *on, const SolveJob *job, int64_t first,
                                    int64_t most)
{
    SolveJob some = *job;
    some.x = column_of(on, job->x, job->ldx, first);
    some.b = column_of(on, job->b, job->ldb, first);
    some.count = job->count - first < most ? job->count - first : most;
    return some;
}

/* The job for one of its members. */
static inline SolveJob solve_of_member(const Executor *on, const SolveJob *job, int64_t member)
{
    SolveJob own = *job;
    own.x = column_of(on, job->x, job->x_step, member);
    own.b = column_of(on, job->b, job->b_step, member);
    own.scale = part_of(on, job->scale, on->n, member);
    own.pivots = column_of(on, job->pivots, on->n, member);
    own.record += member;
    own.members = one_member();
    return own;
}

static inline FactorJob factorization_of_member(const Executor *on, const FactorJob *job,
                                                int64_t member)
{
    FactorJob own = *job;
    own.values = part_of(on, job->values, job->value_count, member);
    own.scale = part_of(on, job->scale, on->n, member);
    own.perturbation += member;
    own.pivots = column_of(on, job->pivots, on->n, member);
    own.record += member;
    own.members = one_member();
    return own;
}

static inline SDSVectors vectors_of(const SolveJob *job)
{
    const SDSVectors vectors = {sizeof vectors, job->x, job->b, job->count, job->ldx, job->ldb};
    return vectors;
}

/* The matrix with the shifts and signs that it had when it was factored. */
static inline MatrixView view_as_factored(const Factor *factor, const Matrix *matrix)
{
    MatrixView view = view_of(matrix);
    view.shifts = &factor->record->applied;
    view.shifts_step = sizeof *factor->record;
    view.sign = factor->sign;
    return view;
}

/* Completes a copy whose columns before `first` have taken `used` entries. */
static inline void end_with_identity(const FactorCopy *copy, int32_t first, int32_t n, int64_t used)
{
    for (int32_t k = first; k < n; k++, used++) {
        if (copy->start)
            copy->start[k] = used;
        if (copy->row)
            copy->row[used] = k;
        if (copy->value)
            copy->value[used] = 1;
        if (copy->d) {
            copy->d[k] = 1;
            copy->d[(int64_t)n + k] = 0;
        }
    }
    if (copy->start)
        copy->start[n] = used;
}

/* On the host, gives the duplicates and mirror images among the caller's values their sources'. */
static inline void repeat_entries(const Executor *on, const Pattern *pattern, void *entries)
{
    const int32_t *source = pattern->source_of_value;
    for (int32_t k = 0; source && k < pattern->value_count; k++)
        set_value(on, entries, k, source[k] == NO_SOURCE ? NAN : value_at(on, entries, source[k]));
}
