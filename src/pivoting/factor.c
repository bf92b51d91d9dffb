#include "pivoting/factor.h"

#include <float.h>

#include "factor/parts.h"
#include "matrix/ruiz.h"
#include "pivoting/matching.h"
#include "pivoting/results.h"
#include "pivoting/substitution.h"

/* What rounding can do to the scaled matrix: the factorization's, or that of floats as entries.
 * On 12,000 small singular matrices, all values from 1e-13 to 1e-8 counted every zero rightly. */
static const double DOUBLE_ROUNDING = 1e-12, FLOAT_ROUNDING = FLT_EPSILON;

static SDSStatus fetch(const PivotedFactor *pivoted, double *to, const void *from)
{
    const Executor *on = pivoted->factor.on;
    SDS_TRY(on->space->download(pivoted->staged, from, vector_bytes(on), on->stream));
    for (int32_t i = 0; i < on->n; i++)
        to[i] = value_at(on, pivoted->staged, i);
    return SDS_OK;
}

static SDSStatus send(const PivotedFactor *pivoted, void *to, const double *from)
{
    const Executor *on = pivoted->factor.on;
    float *narrow = on->value_type == SDS_FLOAT32 ? pivoted->staged : NULL;
    for (int32_t i = 0; narrow && i < on->n; i++)
        narrow[i] = (float)from[i];
    return on->space->upload(to, narrow ? (const void *)narrow : from, vector_bytes(on),
                             on->stream);
}

/* Multiplies by S, or divides. */
static void weigh(const PivotedFactor *pivoted, bool divides, double *y)
{
    for (int32_t i = 0; i < pivoted->a.n; i++)
        y[i] = divides ? y[i] / pivoted->a.scale[i] : y[i] * pivoted->a.scale[i];
}

/* In the caller's numbering, with the weights of factor/parts.h. */
static void substitute(const PivotedFactor *pivoted, const SolveJob *job, double *y)
{
    const PivotedLDL *ldl = &pivoted->ldl;
    const bool forward = takes_part(job, SDS_PHASE_FORWARD),
               diagonal = takes_part(job, SDS_PHASE_DIAGONAL),
               backward = takes_part(job, SDS_PHASE_BACKWARD);
    if (forward || diagonal)
        weigh(pivoted, false, y);
    if (forward)
        sds_pivoted_forward(ldl, y);
    if (diagonal)
        sds_pivoted_divide(ldl, pivoted->keeps_null, y);
    for (int32_t k = ldl->eliminated; diagonal && k < ldl->n; k++) {
        const double scale = pivoted->a.scale[ldl->order[k]];
        y[ldl->order[k]] = job->parts == 0 ? 0 : y[ldl->order[k]] / scale / scale;
    }
    if (forward && !diagonal)
        weigh(pivoted, true, y);
    if (backward && !diagonal)
        weigh(pivoted, true, y);
    if (backward)
        sds_pivoted_backward(ldl, y);
    if (backward || diagonal)
        weigh(pivoted, false, y);
}

static SDSStatus solve(const Factor *factor, const SolveJob *job)
{
    const PivotedFactor *pivoted = (const PivotedFactor *)factor;
    const Executor *on = factor->on;
    const int32_t *order = pivoted->ldl.order;
    double *y = pivoted->vector;
    for (int64_t column = 0; column < job->count; column++) {
        SDS_TRY(on->space->download(pivoted->staged, column_of(on, job->b, job->ldb, column),
                                    vector_bytes(on), on->stream));
        for (int32_t k = 0; k < on->n; k++)
            y[order[k]] = value_at(on, pivoted->staged, callers_row(job, STEP_READ, order, k));
        substitute(pivoted, job, y);
        for (int32_t k = 0; k < on->n; k++)
            set_value(on, pivoted->staged, callers_row(job, STEP_WRITE, order, k), y[order[k]]);
        SDS_TRY(on->space->upload(column_of(on, job->x, job->ldx, column), pivoted->staged,
                                  vector_bytes(on), on->stream));
    }
    return SDS_OK;
}

void sds_pivoted_open(PivotedFactor *pivoted, const Factor *fused, const Matrix *matrix,
                      const FrontTree *tree, const Space *host_space)
{
    static const FactorMethods methods = {.solve = solve,
                                          .schur = sds_pivoted_schur,
                                          .invert = sds_pivoted_inverse,
                                          .copy = sds_pivoted_copy};
    *pivoted = (PivotedFactor){.factor = {&methods, fused->on, .record = fused->record,
                                          .eliminated = fused->eliminated,
                                          .pool.space = fused->on->space, .is_scaled = true},
                               .tree = tree,
                               .matrix = matrix,
                               .host_space = host_space,
                               .matrix_pool.space = host_space,
                               .ldl_pool.space = host_space};
}

void sds_pivoted_clear(PivotedFactor *pivoted)
{
    sds_pool_free(&pivoted->matrix_pool);
    sds_pool_free(&pivoted->ldl_pool);
}

static SDSStatus add_vectors(Factor *factor)
{
    const Pool before = factor->pool;
    void *pivots = new_vector(factor->on, &factor->pool);
    void *scale = new_vector(factor->on, &factor->pool);
    SDS_TRY(sds_pool_settle(&factor->pool, before, factor->on->stream));
    factor->pivots = pivots;
    factor->scale = scale;
    return SDS_OK;
}

static const int32_t *powers_of(const Factor *factor, Pool *scratch)
{
    const Executor *on = factor->on;
    const void *scale =
        reach_from_host(on, scratch, factor->scale, on->n, real_bytes(on->value_type));
    int32_t *powers = POOL_ARRAY(scratch, int32_t, on->n);
    for (int32_t row = 0; scratch->status == SDS_OK && row < on->n; row++)
        powers[row] = ilogb(value_at(on, scale, row));
    return powers;
}

/* Only the block that is eliminated needs a good scaling. A fit to all entries undoes any units,
 * but it can lift a negligible entry to a pivot, whose rounding only refinement removes. So a
 * strict factor stays near the fused one's equilibration. */
static SDSStatus scale_matrix(PivotedFactor *pivoted, const Factor *fused, bool is_strict,
                              Pool *scratch)
{
    const int32_t *start = is_strict ? powers_of(fused, scratch) : NULL;
    SDS_TRY(scratch->status);
    const FrontTree *tree = pivoted->tree;
    HostMatrix block;
    SDS_TRY(sds_host_matrix_without(&pivoted->a, tree->order + eliminated_columns(tree),
                                    tree->schur_rows, scratch, &block));
    return sds_scale_by_matching(&pivoted->a, &block, start,
                                 power_limit(real_bytes(pivoted->factor.on->value_type)),
                                 &pivoted->matrix_pool);
}

SDSStatus sds_pivoted_load(PivotedFactor *pivoted, const Factor *fused, bool is_strict,
                           int64_t *info)
{
    const Matrix *matrix = pivoted->matrix;
    Factor *factor = &pivoted->factor;
    Pool *pool = &pivoted->matrix_pool;
    if (!factor->pivots)
        SDS_TRY(add_vectors(factor));
    pivoted->vector = POOL_ARRAY(pool, double, factor->on->n);
    pivoted->staged = new_vector(factor->on, pool);
    const MatrixView a = view_as_factored(fused, matrix);
    SDS_TRY(sds_host_matrix_fetch(matrix, &a, pool, &pivoted->a));
    *info = sds_host_matrix_bad_row(&pivoted->a);
    if (*info != 0)
        return SDS_OK;
    Pool scratch = {.space = pivoted->host_space};
    const SDSStatus status = scale_matrix(pivoted, fused, is_strict, &scratch);
    sds_pool_free(&scratch);
    SDS_TRY(status);
    return sds_pivoted_send_scale(pivoted);
}

SDSStatus sds_pivoted_send_scale(const PivotedFactor *pivoted)
{
    return send(pivoted, pivoted->factor.scale, pivoted->a.scale);
}

SDSStatus sds_pivoted_factorize(PivotedFactor *pivoted, double threshold, bool may_relax)
{
    sds_pool_free(&pivoted->ldl_pool);
    pivoted->keeps_null = false;
    return sds_multifrontal_factorize(pivoted->factor.on, pivoted->tree, &pivoted->a, threshold,
                                      may_relax, &pivoted->ldl_pool, &pivoted->ldl);
}

/* D as a Factor has it: a 2 x 2 block gives its eigenvalues, and the null pivots come last. */
static SDSStatus list_pivots(PivotedFactor *pivoted, SDSOutcome *outcome)
{
    const PivotedLDL *ldl = &pivoted->ldl;
    int32_t *order = sds_pool_upload(&pivoted->ldl_pool, ldl->order, ldl->n, sizeof *order, NULL);
    SDS_TRY(pivoted->ldl_pool.status);
    *outcome = (SDSOutcome){0};
    for (int32_t k = 0; k < ldl->eliminated; k++) {
        const Pivot *pivot = &ldl->pivots[k];
        const Pivot *block = k > 0 && pivot[-1].below != 0 ? pivot - 1 : pivot;
        double value = pivot->diagonal;
        if (block->below != 0)
            value = (block[0].diagonal + block[1].diagonal) / 2 +
                    (pivot == block ? 1 : -1) *
                        hypot((block[0].diagonal - block[1].diagonal) / 2, block->below);
        const int64_t place = pivot->is_null ? ldl->eliminated - 1 - outcome->zero
                                             : outcome->positive + outcome->negative;
        order[place] = ldl->order[k];
        pivoted->vector[place] = value;
        ++*(pivot->is_null ? &outcome->zero : value > 0 ? &outcome->positive : &outcome->negative);
    }
    pivoted->factor.order = order;
    pivoted->null_count = outcome->zero;
    return send(pivoted, pivoted->factor.pivots, pivoted->vector);
}

SDSStatus sds_pivoted_conclude(PivotedFactor *pivoted, bool may_be_singular, SDSOutcome *outcome)
{
    if (may_be_singular) {
        const bool is_float = pivoted->factor.on->value_type == SDS_FLOAT32;
        Pool scratch = {.space = pivoted->host_space};
        const SDSStatus status = sds_pivoted_mark_null(
            &pivoted->ldl, is_float ? FLOAT_ROUNDING : DOUBLE_ROUNDING, &scratch);
        sds_pool_free(&scratch);
        SDS_TRY(status);
    }
    return list_pivots(pivoted, outcome);
}

SDSStatus sds_pivoted_fill(const PivotedFactor *pivoted, void *x, double value)
{
    for (int32_t i = 0; i < pivoted->a.n; i++)
        pivoted->vector[i] = value;
    return send(pivoted, x, pivoted->vector);
}

static SDSStatus find_shares(const PivotedFactor *pivoted, const void *x, const void *b,
                             const void *other_scale, Pool *scratch, double shares[2])
{
    const HostMatrix *a = &pivoted->a;
    double *near_b = POOL_ARRAY(scratch, double, a->n), *weight = POOL_ARRAY(scratch, double, a->n);
    SDS_TRY(scratch->status);
    SDS_TRY(fetch(pivoted, pivoted->vector, x));
    SDS_TRY(fetch(pivoted, near_b, b));
    BlockResidual residual;
    SDS_TRY(sds_host_matrix_residual(a, pivoted->vector, near_b, scratch, &residual));
    shares[0] = sds_host_matrix_residual_share(a, &residual, a->scale, pivoted->vector);
    shares[1] = 0;
    if (other_scale) {
        SDS_TRY(fetch(pivoted, weight, other_scale));
        shares[1] = sds_host_matrix_residual_share(a, &residual, weight, pivoted->vector);
    }
    return SDS_OK;
}

SDSStatus sds_pivoted_residual_shares(const PivotedFactor *pivoted, const void *x, const void *b,
                                      const void *other_scale, double shares[2])
{
    Pool scratch = {.space = pivoted->host_space};
    const SDSStatus status = find_shares(pivoted, x, b, other_scale, &scratch, shares);
    sds_pool_free(&scratch);
    return status;
}
