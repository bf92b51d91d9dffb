#include "factor/factor.h"

SDSStatus sds_factor_add_scale(Factor *factor)
{
    const Pool before = factor->pool;
    void *scale = new_vector(factor->on, &factor->pool);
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

SDSStatus sds_factor_prepare(Factor *factor, const Matrix *matrix, bool scales, bool capturing,
                             FactorJob *job)
{
    const MatrixView a = view_of(matrix);
    *job = (FactorJob){.values = a.values,
                       .sign = a.sign,
                       .perturbation = a.shifts,
                       .pivots = factor->pivots,
                       .record = factor->record,
                       .stream = factor->on->stream};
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

SDSStatus sds_factor_solve(const Factor *factor, const SDSVectors *vectors, const uint32_t *wanted)
{
    const SolveJob job = {.x = vectors->x,
                          .b = vectors->b,
                          .count = vectors->count,
                          .ldx = vectors->ldx,
                          .ldb = vectors->ldb,
                          .scale = factor->is_scaled ? factor->scale : NULL,
                          .pivots = factor->pivots,
                          .record = factor->record,
                          .stream = factor->on->stream,
                          .wanted = wanted};
    return factor->methods->solve(factor, &job);
}

static SDSStatus report_stall(const Factor *factor, const char *kernel)
{
    return sds_fail(
        SDS_ERROR_DEVICE, "the kernel of %s stopped making progress and gave up; run it again%s",
        kernel,
        factor->on->device ? ", and raise spin_cap if the device is shared or being debugged" : "");
}

SDSStatus sds_factor_outcome(const Factor *factor, const char *action, SDSOutcome *outcome)
{
    const Executor *on = factor->on;
    FactorRecord record;
    SDS_TRY(on->space->download(&record, factor->record, sizeof record, on->stream));
    if (record.outcome.info == INFO_NOT_FACTORED)
        return sds_fail(SDS_ERROR_STATE,
                        "%s needs a factor, but the captured factorization has not run", action);
    if (record.outcome.info == INFO_STALLED)
        return report_stall(factor, "the factorization");
    if (record.solve_stalled) {
        SDS_TRY(on->space->clear(&factor->record->solve_stalled, sizeof(int64_t), on->stream));
        return report_stall(factor, "a solve");
    }
    *outcome = record.outcome;
    return SDS_OK;
}
