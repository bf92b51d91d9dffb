#include "factor/factor.h"

#include <inttypes.h>

SDSStatus sds_factor_add_scale(Factor *factor)
{
    const Pool before = factor->pool;
    void *scale = new_for_members(factor->on, &factor->pool, factor->on->n);
    SDS_TRY(sds_pool_settle(&factor->pool, before, factor->on->stream));
    factor->scale = scale;
    return SDS_OK;
}

SDSStatus sds_factor_add_signs(Factor *factor)
{
    const Pool before = factor->pool;
    int8_t *sign = sds_pool_zeros(&factor->pool, factor->on->n, sizeof *sign, factor->on->stream);
    SDS_TRY(sds_pool_settle(&factor->pool, before, factor->on->stream));
    factor->sign = sign;
    return SDS_OK;
}

/* A graph always copies them, since they can change between its replays. */
static SDSStatus keep_signs(Factor *factor, const Matrix *matrix, bool capturing)
{
    const Executor *on = factor->on;
    if (!matrix->sign || (factor->sign_version == matrix->sign_version && !capturing))
        return SDS_OK;
    SDS_TRY(on->space->copy(factor->sign, matrix->sign, (size_t)on->n, on->stream));
    if (!capturing)
        factor->sign_version = matrix->sign_version;
    return SDS_OK;
}

SDSStatus sds_factor_prepare(Factor *factor, const Matrix *matrix, Members members, bool scales,
                             bool capturing, FactorJob *job)
{
    MatrixView a = view_of(matrix);
    a.members = members;
    *job = (FactorJob){.values = a.values,
                       .sign = a.sign,
                       .perturbation = a.shifts,
                       .pivots = factor->pivots,
                       .record = factor->record,
                       .stream = factor->on->stream,
                       .members = members,
                       .value_count = matrix->pattern->value_count};
    factor->is_scaled = scales;
    SDS_TRY(keep_signs(factor, matrix, capturing));
    if (!scales)
        return SDS_OK;
    sds_matrix_fill_slices(matrix);
    Scaling scaling = matrix->scaling;
    job->scale = scaling.scale = factor->scale;
    job->values = scaling.values;
    SDS_TRY(matrix->operations->equilibrate(factor->on, &a, &scaling));
    return lap(factor->on, PART_SCALING);
}

SDSStatus sds_factor_unchecked(Factor *factor, const Matrix *matrix, Members members, bool scales,
                               bool capturing)
{
    FactorJob job;
    SDS_TRY(sds_factor_prepare(factor, matrix, members, scales, capturing, &job));
    SDS_TRY(factor->methods->factorize(factor, &job));
    return lap(factor->on, PART_KERNELS);
}

SolveJob sds_solve_job(const Factor *factor, const SDSVectors *vectors)
{
    return (SolveJob){.x = vectors->x,
                      .b = vectors->b,
                      .count = vectors->count,
                      .ldx = vectors->ldx,
                      .ldb = vectors->ldb,
                      .x_step = vectors->count * vectors->ldx,
                      .b_step = vectors->count * vectors->ldb,
                      .scale = factor->is_scaled ? factor->scale : NULL,
                      .pivots = factor->pivots,
                      .record = factor->record,
                      .stream = factor->on->stream,
                      .members = one_member()};
}

SDSStatus sds_factor_solve(const Factor *factor, const SDSVectors *vectors)
{
    const SolveJob job = sds_solve_job(factor, vectors);
    return factor->methods->solve(factor, &job);
}

SDSStatus sds_factor_refuse(const char *action, int64_t info, bool must_be_positive)
{
    return sds_fail(SDS_ERROR_FAILED_FACTOR,
                    "%s needs a factor, but the pivot of column %" PRId64
                    " (counted from 1) was %s or not finite",
                    action, info, must_be_positive ? "not positive" : "zero");
}

static SDSStatus report_stall(const Factor *factor, const char *kernel)
{
    return sds_fail(
        SDS_ERROR_DEVICE, "the kernel of %s stopped making progress and gave up; run it again%s",
        kernel,
        factor->on->device ? ", and raise spin_cap if the device is shared or being debugged" : "");
}

SDSStatus sds_factor_check_record(const Factor *factor, const FactorRecord *record)
{
    const Executor *on = factor->on;
    if (record->outcome.info == INFO_STALLED)
        return report_stall(factor, "the factorization");
    if (!record->solve_stalled)
        return SDS_OK;
    SDS_TRY(on->space->clear(&factor->record->solve_stalled, sizeof(int64_t), on->stream));
    return report_stall(factor, "a solve");
}

SDSStatus sds_factor_outcome(const Factor *factor, SDSOutcome *outcome)
{
    const Executor *on = factor->on;
    FactorRecord record;
    SDS_TRY(on->space->download(&record, factor->record, sizeof record, on->stream));
    SDS_TRY(sds_factor_check_record(factor, &record));
    *outcome = record.outcome;
    return SDS_OK;
}
