#include "batch/batch.h"

#include <stdio.h>
#include <string.h>

#include "solve/staging.h"

static SDSStatus allocate(Batch *batch)
{
    const Executor *on = batch->on;
    const int64_t count = on->members;
    Pool *host = &batch->host;
    batch->matrices = POOL_ZEROS(host, Matrix, count);
    batch->factors = POOL_ZEROS(host, FusedFactor, count);
    batch->pending = POOL_ARRAY(host, uint32_t, count);
    batch->records = POOL_ZEROS(host, FactorRecord, count);
    batch->statuses = POOL_ZEROS(host, int64_t, count);
    if (scratch_copies(on) > 1) {
        batch->tests = POOL_ZEROS(host, Wear, count);
        batch->searches = POOL_ZEROS(host, Search, count * REFINED_COLUMNS);
        batch->calls = POOL_ZEROS(host, Call, count);
        batch->sent_selected =
            sds_pool_upload(&batch->pool, batch->selected, count, sizeof(uint32_t), on->stream);
        batch->sent_pending = POOL_ARRAY(&batch->pool, uint32_t, count);
    }
    batch->states = POOL_ZEROS(host, SolveState, count);
    SDS_TRY(host->status);
    return batch->pool.status;
}

SDSStatus sds_batch_open(Batch *batch, const BatchParts *parts)
{
    const Executor *on = batch->on = parts->matrix.on;
    batch->pool.space = on->space;
    batch->selected = parts->selected;
    SDS_TRY(allocate(batch));
    batch->matrices[0] = parts->matrix;
    SDS_TRY(sds_matrix_open(batch->matrices, parts->shifts));
    SDS_TRY(sds_fused_open(batch->factors, parts->methods, parts->work, parts->records));
    void *staged = parts->matrix.is_staged
                       ? new_for_members(on, &batch->pool, staged_columns(on) * on->n)
                       : NULL;
    SDS_TRY(batch->pool.status);
    sds_batch_share(batch);
    for (int32_t member = 0; member < on->members; member++) {
        SolveState *state = &batch->states[member];
        sds_solve_open(state, &batch->matrices[member], parts->scans,
                       &batch->factors[member].factor,
                       parts->work->passes[PASS_FACTORIZATION]->tree, parts->host_space);
        state->staged = staged;
        state->checks.outcome.info = batch->records[member].outcome.info = INFO_NOT_FACTORED;
    }
    return SDS_OK;
}

void sds_batch_close(Batch *batch)
{
    if (batch->states) {
        for (int32_t member = 0; member < batch->on->members; member++)
            sds_solve_close(&batch->states[member]);
        sds_pool_free(&batch->factors->factor.pool);
        sds_matrix_close(batch->matrices);
    }
    sds_pool_free(&batch->pool);
    sds_pool_free(&batch->host);
}

void sds_batch_share(Batch *batch)
{
    for (int32_t member = 1; member < batch->on->members; member++) {
        SolveState *state = &batch->states[member];
        sds_matrix_share(batch->matrices, member);
        sds_fused_share(batch->factors, member);
        state->arrays = batch->states->arrays;
        state->vectors = batch->states->vectors;
        if (state->vectors.error)
            state->vectors.error += member;
    }
}

static size_t mask_bytes(const Batch *batch)
{
    return (size_t)batch->on->members * sizeof *batch->selected;
}

SDSStatus sds_batch_send_mask(const Batch *batch, const uint32_t *mask)
{
    const Executor *on = batch->on;
    return batch->sent_selected
               ? on->space->upload(batch->sent_selected, mask, mask_bytes(batch), on->stream)
               : SDS_OK;
}

SDSStatus sds_batch_pending(const Batch *batch, Members *members)
{
    const Executor *on = batch->on;
    *members = selected_members(batch);
    if (memcmp(batch->pending, batch->selected, mask_bytes(batch)) == 0)
        return SDS_OK;
    *members = (Members){on->members, batch->sent_pending, batch->pending};
    return batch->sent_pending ? on->space->upload(batch->sent_pending, batch->pending,
                                                   mask_bytes(batch), on->stream)
                               : SDS_OK;
}

/* A graph loads them all, since the mask can change between its replays. */
SDSStatus sds_batch_load(Batch *batch, bool capturing)
{
    int32_t first = 0, end = batch->on->members;
    while (!capturing && first < end && !batch->selected[first])
        first++;
    while (!capturing && first < end && !batch->selected[end - 1])
        end--;
    if (first < end)
        SDS_TRY(sds_matrix_load(batch->matrices + first, end - first, capturing));
    for (int32_t member = first; !capturing && member < end; member++)
        batch->matrices[member].is_loaded = batch->selected[member];
    return SDS_OK;
}

SDSStatus sds_batch_download(Batch *batch)
{
    const Executor *on = batch->on;
    SDS_TRY(on->space->download(batch->records, batch->factors->factor.record,
                                (size_t)on->members * sizeof *batch->records, on->stream));
    SDSStatus status = SDS_OK;
    for (int32_t member = 0; member < on->members; member++) {
        const SDSStatus own =
            sds_factor_check_record(&batch->factors[member].factor, &batch->records[member]);
        status = own != SDS_OK && batch->selected[member] ? own : status;
    }
    return status;
}

SDSStatus sds_batch_fetch(Batch *batch, const char *action)
{
    if (can_pivot(batch->states)) {
        for (int32_t member = 0; member < batch->on->members; member++)
            batch->records[member].outcome = batch->states[member].checks.outcome;
        return SDS_OK;
    }
    SDS_TRY(sds_batch_download(batch));
    for (int32_t member = 0; member < batch->on->members; member++)
        if (batch->records[member].outcome.info != INFO_NOT_FACTORED)
            return SDS_OK;
    return sds_fail(SDS_ERROR_STATE,
                    "%s needs a factor, but the captured factorization has not run, or ubatch_mask "
                    "selected no member",
                    action);
}

SDSStatus sds_batch_require_success(const Batch *batch, int32_t member, const char *action)
{
    const int64_t info = batch->records[member].outcome.info;
    if (info == 0)
        return SDS_OK;
    if (info == INFO_NOT_FACTORED)
        return sds_fail(SDS_ERROR_STATE,
                        "%s needs a factor, but no factorization has selected the member, or its "
                        "last one returned an error",
                        action);
    const Pass *pass = batch->factors->work->passes[PASS_FACTORIZATION];
    return sds_factor_refuse(action, info, pass->must_be_positive);
}

void sds_batch_begin(Batch *batch)
{
    batch->first_failed = batch->on->members;
    memset(batch->statuses, 0, (size_t)batch->on->members * sizeof *batch->statuses);
}

void sds_batch_note(Batch *batch, int32_t member, SDSStatus status)
{
    if (status == SDS_OK || batch->statuses[member] != SDS_OK)
        return;
    batch->statuses[member] = status;
    if (member < batch->first_failed) {
        batch->first_failed = member;
        (void)snprintf(batch->message, sizeof batch->message, "%s", sds_error_message());
    }
}

SDSStatus sds_batch_end(const Batch *batch)
{
    if (batch->first_failed == batch->on->members)
        return SDS_OK;
    if (batch->on->members > 1)
        sds_set_message("member %d of the batch (counted from 0): %s", batch->first_failed,
                        batch->message);
    return (SDSStatus)batch->statuses[batch->first_failed];
}

SDSStatus sds_batch_fill_with_nan(const Batch *batch, const SolveJob *job, int64_t rows,
                                  int32_t member)
{
    const Executor *on = batch->on;
    const Space *space = batch->matrices->is_staged ? &sds_host_space : on->space;
    for (int64_t k = 0; k < job->count; k++)
        SDS_TRY(space->fill_with_nan(column_of(on, job->x, 1, member * job->x_step + k * job->ldx),
                                     (size_t)rows * real_bytes(on->value_type), on->stream));
    return SDS_OK;
}
