#include "solve/staging.h"

/* Columns that adjoin in both arrays go in one piece. */
SDSStatus sds_transfer_columns(const Executor *on, Transfer *transfer, const SolveJob *job,
                               int64_t rows)
{
    const size_t column_bytes = (size_t)rows * real_bytes(on->value_type);
    char *to = NULL;
    const char *from = NULL;
    size_t bytes = 0;
    for (int64_t member = 0; member < job->members.count; member++)
        for (int64_t k = 0; is_selected(job->members, member) && k < job->count; k++) {
            char *x = column_of(on, job->x, 1, member * job->x_step + k * job->ldx);
            const char *b = column_of(on, job->b, 1, member * job->b_step + k * job->ldb);
            if (bytes > 0 && (x != to + bytes || b != from + bytes)) {
                SDS_TRY(transfer(to, from, bytes, on->stream));
                bytes = 0;
            }
            if (bytes == 0)
                to = x, from = b;
            bytes += column_bytes;
        }
    return bytes > 0 ? transfer(to, from, bytes, on->stream) : SDS_OK;
}

SDSStatus sds_with_staging(const Executor *on, void *staged, const SolveJob *job, ColumnWork *work,
                           void *context)
{
    if (!staged)
        return job->count > 0 ? work(context, job) : SDS_OK;
    const int64_t most = staged_columns(on);
    for (int64_t first = 0; first < job->count; first += most) {
        const SolveJob some = some_columns(on, job, first, most),
                       inward = into_scratch(on, some, staged);
        const SolveJob in_place = reading_from(inward, &inward),
                       outward = reading_from(some, &inward);
        SDS_TRY(sds_transfer_columns(on, on->space->upload, &inward, on->n));
        SDS_TRY(work(context, &in_place));
        SDS_TRY(sds_transfer_columns(on, on->space->download, &outward, on->n));
    }
    return SDS_OK;
}
