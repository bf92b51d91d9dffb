#include "batch/exact.h"

#include "solve/staging.h"

SDSStatus sds_batch_find_exact(Batch *batch, const ExactRequest *request, int32_t member,
                               const Factor **factor)
{
    SolveState *state = &batch->states[member];
    FactorRecord *record = &batch->records[member];
    if (is_checked(state)) {
        SDS_TRY(sds_policy_make_exact(state));
        record->outcome = state->checks.outcome;
    }
    SDS_TRY(sds_batch_require_success(batch, member, request->action));
    *factor = is_checked(state) ? state->exact : state->fused;
    if (!is_checked(state) && !is_unperturbed(record))
        return sds_fail(
            SDS_ERROR_STATE,
            "%s needs a factor of A itself, but %s has changed this one; factorize without "
            "that, or with the checks",
            request->action, record->applied.static_shift != 0 ? "static_shift" : "pivot_epsilon");
    if (is_checked(state) && request->needs_inverse &&
        record->outcome.inertia_check != SDS_CONFIRMED)
        return sds_fail(SDS_ERROR_SINGULAR,
                        "%s needs the inverse of %s, which is singular or within rounding of it",
                        request->action,
                        state->fused->eliminated < batch->on->n ? "the eliminated block"
                                                                : "the matrix");
    return SDS_OK;
}

/* Each member has `job.count` columns of `rows` values in job.x, which may be NULL for none. */
typedef struct {
    SolveJob job;
    int64_t rows;
} Output;

enum { MOST_OUTPUTS = 2 };

/* For the factor's member and those after it, with outputs that start at its own. */
typedef SDSStatus Producer(const Factor *factor, const Output *outputs, Members members);

/* Leaves `pending` with the members whose fused factor serves. */
static SDSStatus find_factors(Batch *batch, const ExactRequest *request, const Output *outputs,
                              bool *has_fused)
{
    *has_fused = !request->waits && batch->on->members > 1; /* A graph may meet another mask. */
    for (int32_t member = 0; member < batch->on->members; member++) {
        const Factor *fused = batch->states[member].fused, *factor = fused;
        if (request->knows_outcomes && is_under_way(batch, member))
            sds_batch_note(batch, member, sds_batch_find_exact(batch, request, member, &factor));
        *has_fused |= batch->pending[member] = is_under_way(batch, member) && factor == fused;
        const bool is_refused =
            request->waits && batch->on->members > 1 && batch->statuses[member] != SDS_OK;
        for (const Output *output = outputs; is_refused && output < outputs + MOST_OUTPUTS;
             output++)
            if (output->job.x)
                SDS_TRY(sds_batch_fill_with_nan(batch, &output->job, output->rows, member));
    }
    return SDS_OK;
}

/* Outputs on the host pass through packed arrays in `pool`. */
static SDSStatus produce_through(Pool *pool, Producer *producer, const Factor *factor,
                                 const Output *outputs, Members members)
{
    const Executor *on = factor->on;
    Output staged[MOST_OUTPUTS] = {outputs[0], outputs[1]};
    for (Output *output = staged; output < staged + MOST_OUTPUTS; output++) {
        SolveJob *job = &output->job;
        job->ldx = output->rows;
        job->x_step = job->count * output->rows;
        job->x = job->x ? sds_pool_array(pool, job->x_step,
                                         real_bytes(on->value_type) * (size_t)members.count)
                        : NULL;
    }
    SDS_TRY(pool->status);
    SDS_TRY(producer(factor, staged, members));
    for (int32_t k = 0; k < MOST_OUTPUTS; k++) {
        SolveJob outward = reading_from(outputs[k].job, &staged[k].job);
        outward.members = members;
        if (outward.x)
            SDS_TRY(sds_transfer_columns(on, on->space->download, &outward, outputs[k].rows));
    }
    return SDS_OK;
}

static SDSStatus run_solve(void *factor, const SolveJob *job)
{
    return ((const Factor *)factor)->methods->solve(factor, job);
}

static SDSStatus run_producer(const Batch *batch, Producer *producer, const Factor *factor,
                              const Output *outputs, Members members)
{
    if (!producer) {
        SolveJob job = outputs->job;
        job.members = members;
        return sds_with_staging(batch->on, batch->states->staged, &job, run_solve, (void *)factor);
    }
    if (!batch->matrices->is_staged)
        return producer(factor, outputs, members);
    Pool pool = {.space = batch->on->space};
    const SDSStatus status = produce_through(&pool, producer, factor, outputs, members);
    (void)batch->on->space->wait(batch->on->stream);
    sds_pool_free(&pool);
    return status;
}

/* With no producer, the first output is the job of a solve, which has its own staging. */
static SDSStatus produce(Batch *batch, const ExactRequest *request, Producer *producer,
                         const Output *outputs)
{
    const Executor *on = batch->on;
    bool has_fused = false;
    Members members = selected_members(batch);
    SDS_TRY(find_factors(batch, request, outputs, &has_fused));
    if (has_fused && request->waits)
        SDS_TRY(sds_batch_pending(batch, &members));
    if (has_fused)
        SDS_TRY(run_producer(batch, producer, batch->states->fused, outputs, members));
    for (int32_t member = 0; member < on->members; member++) {
        if (!is_under_way(batch, member) || batch->pending[member])
            continue;
        Output own[MOST_OUTPUTS] = {outputs[0], outputs[1]};
        for (Output *output = own; output < own + MOST_OUTPUTS; output++) {
            output->job.x = part_of(on, output->job.x, output->job.x_step, member);
            output->job.b = part_of(on, output->job.b, output->job.b_step, member);
        }
        sds_batch_note(
            batch, member,
            run_producer(batch, producer, batch->states[member].exact, own, one_member()));
    }
    if (has_fused && request->waits)
        SDS_TRY(sds_batch_download(batch));
    return sds_batch_end(batch);
}

SDSStatus sds_batch_solve_parts(Batch *batch, const ExactRequest *request, int64_t parts,
                                const SDSVectors *vectors)
{
    Output outputs[MOST_OUTPUTS] = {{sds_solve_job(batch->states->fused, vectors), batch->on->n}};
    outputs->job.parts = parts;
    return produce(batch, request, NULL, outputs);
}

static Output dense_output(void *values, int64_t rows, int64_t count, int64_t ld)
{
    return (Output){{.x = values, .count = count, .ldx = ld, .x_step = count * ld}, rows};
}

static SDSStatus write_schur(const Factor *factor, const Output *outputs, Members members)
{
    return factor->methods->schur(factor, &(SchurJob){outputs->job.x, outputs->job.ldx, members});
}

SDSStatus sds_batch_schur(Batch *batch, const ExactRequest *request, void *s, int64_t ld)
{
    const int64_t rows = batch->on->n - batch->states->fused->eliminated;
    const Output outputs[MOST_OUTPUTS] = {dense_output(s, rows, rows, ld)};
    return produce(batch, request, write_schur, outputs);
}

static SDSStatus write_inverse(const Factor *factor, const Output *outputs, Members members)
{
    return factor->methods->invert(factor,
                                   &(InverseJob){outputs[0].job.x, outputs[1].job.x, members});
}

SDSStatus sds_batch_invert(Batch *batch, const ExactRequest *request, void *diagonal, void *entries)
{
    const int64_t n = batch->on->n, nnz = batch->matrices->pattern->value_count;
    const Output outputs[MOST_OUTPUTS] = {dense_output(diagonal, n, 1, n),
                                          dense_output(entries, nnz, 1, nnz)};
    return produce(batch, request, write_inverse, outputs);
}
