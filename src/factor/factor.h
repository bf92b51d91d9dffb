/* The factor, as its users see it: D, the scaling and the signs that were applied, and the two
 * operations. Each kind of factor starts with this struct, and keeps L in its own way. */
#pragma once

#include "factor/job.h"
#include "matrix/matrix.h"
#include "runtime/stopwatch.h"

typedef struct Factor Factor;

typedef struct {
    SDSStatus (*factorize)(Factor *factor, const FactorJob *job); /* only for static pivots */
    SDSStatus (*solve)(const Factor *factor, const SolveJob *job);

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
SDSStatus sds_factor_prepare(Factor *factor, const Matrix *matrix, bool scales, bool capturing,
                             FactorJob *job);

/* For columns in the back end's memory, with their leading dimensions given. `wanted` is as in a
 * SolveJob. */
SDSStatus sds_factor_solve(const Factor *factor, const SDSVectors *vectors, const uint32_t *wanted);

/* Waits. Fails if no factorization has run, or if a kernel has stalled since the last call.
 * `action` names the caller's request. */
SDSStatus sds_factor_outcome(const Factor *factor, const char *action, SDSOutcome *outcome);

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

/* The matrix with the shifts and signs that it had when it was factored. */
static inline MatrixView view_as_factored(const Factor *factor, const Matrix *matrix)
{
    MatrixView view = view_of(matrix);
    view.shifts = &factor->record->applied;
    view.sign = factor->sign;
    return view;
}
