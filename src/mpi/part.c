#include "mpi/part.h"
#include "analysis/pattern_building.h"

#include "analysis/symbolic.h"
#include "solve/staging.h"

int64_t sds_part_bytes(const PartFactor *part)
{
    int64_t bytes = part->tree.pool.bytes + part->work.host.bytes;
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        if (part->passes[kind])
            bytes += part->passes[kind]->host.bytes + part->passes[kind]->plan.pool.bytes;
    return bytes;
}

/* Of the pattern, only the duplicates stay. */
static SDSStatus build_tree(PartFactor *part, const PartPlan *plan, Pattern *pattern)
{
    const SDSMatrix matrix = {.n = part->on.n,
                              .nnz = plan->entries.count,
                              .rows = plan->entries.row,
                              .columns = plan->entries.column,
                              .format = SDS_TRIPLETS,
                              .index_type = SDS_INT32};
    SDS_TRY(sds_pattern_build(&matrix, pattern));
    const int32_t count = pattern->duplicate_count;
    part->duplicates = (Duplicates){
        count, pattern->value_count,
        sds_pool_upload(&part->host, pattern->duplicate_start, count + 1, sizeof count, NULL),
        sds_pool_upload(&part->host, pattern->duplicate_source, pattern->duplicate_start[count],
                        sizeof count, NULL)};
    SDS_TRY(part->host.status);
    const Ordering ordering = {plan->order, .schur_rows = plan->border_rows};
    return sds_fronts_build(&plan->crew, pattern, &ordering, part->on.tuning, &part->tree);
}

static SDSStatus plan_passes(PartFactor *part, const PartPlan *plan, const FusedKind *kind)
{
    const Executor *on = &part->on;
    SDS_TRY(sds_budget_check(plan->budget,
                             (double)part->tree.lu_nnz * (double)real_bytes(on->value_type),
                             "the factorization"));
    const Pass request = {
        .on = on, .tree = &part->tree, .must_be_positive = plan->must_be_positive};
    SDS_TRY(sds_passes_create(&plan->crew, request, kind->passes, PASS_FACTORIZATION, PASS_SWEEPS,
                              part->passes));
    return sds_workspace_open(&part->work, part->passes);
}

static void reserve_staging(PartFactor *part, int64_t block_entries)
{
    const Executor *on = &part->on;
    Pool *pool = &part->pool;
    part->values = new_scratch(on, pool, part->duplicates.value_count);
    part->scale = new_vector(on, pool);
    part->staged_block = new_scratch(on, pool, block_entries);
    part->columns = new_scratch(on, pool, on->n * staged_columns(on));
    part->sign = POOL_ARRAY(pool, int8_t, on->n);
    part->perturbation = POOL_ARRAY(pool, Perturbation, 1);
}

SDSStatus sds_part_open(PartFactor *part, const PartPlan *plan)
{
    const Executor *on = &part->on;
    part->host.space = plan->host_space;
    part->pool.space = on->space;
    Pattern pattern = {0};
    const SDSStatus status = build_tree(part, plan, &pattern);
    sds_pool_free(&pattern.pool);
    SDS_TRY(status);
    const FusedKind *kind = plan->backend->fused(on, &part->tree, false);
    SDS_TRY(plan_passes(part, plan, kind));

    const int64_t block_entries = triangle_of(plan->border_rows);
    part->block = new_scratch(on, &part->host, block_entries);
    SDS_TRY(part->host.status);
    FactorRecord *record = sds_pool_zeros(&part->pool, 1, sizeof *record, on->stream);
    if (on->device)
        reserve_staging(part, block_entries);
    SDS_TRY(part->pool.status);
    SDS_TRY(sds_fused_open(&part->fused, &kind->methods, &part->work, record));
    return on->space->wait(on->stream);
}

void sds_part_close(PartFactor *part)
{
    if (part->passes[PASS_FACTORIZATION])
        (void)part->on.space->wait(part->on.stream);
    sds_pool_free(&part->fused.factor.pool);
    sds_workspace_close(&part->work);
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        sds_pass_destroy(part->passes[kind]);
    sds_pool_free(&part->tree.pool);
    sds_pool_free(&part->pool);
    sds_pool_free(&part->host);
}

void sds_part_sum_duplicates(const PartFactor *part, void *values, int32_t count)
{
    const Executor *on = &part->on;
    const int32_t *start = part->duplicates.start, *source = part->duplicates.source;
    for (int32_t d = 0; d < part->duplicates.count; d++) {
        double sum = 0;
        for (int32_t k = start[d]; k < start[d + 1] && source[k] < count; k++) {
            sum += value_at(on, values, source[k]);
            set_value(on, values, source[k], 0);
        }
        if (source[start[d]] < count)
            set_value(on, values, source[start[d]], sum);
    }
}

void sds_part_list_entries(const PartFactor *part, int32_t first_row, const Entries *entries)
{
    const FrontTree *tree = &part->tree;
    for (int32_t front = 0; front < tree->count; front++)
        for (int32_t k = tree->first_pivot[front]; k < tree->first_pivot[front + 1]; k++)
            for (int32_t e = tree->entry_start[k]; e < tree->entry_start[k + 1]; e++) {
                const int32_t source = tree->entry_source[e];
                if (source >= entries->count)
                    continue;
                entries->row[source] =
                    first_row + tree->order[row_at(tree, front, tree->entry_row[e])];
                entries->column[source] = first_row + tree->order[k];
            }
}

/* Where the back end can read an array, which may be NULL. A failure shows in *status. */
static void *stage(const Executor *on, void *staged, const void *array, size_t bytes,
                   SDSStatus *status)
{
    if (!on->device || !array)
        return (void *)array;
    if (*status == SDS_OK)
        *status = on->space->upload(staged, array, bytes, on->stream);
    return staged;
}

static SDSStatus take_block(PartFactor *part)
{
    const Executor *on = &part->on;
    const Factor *factor = &part->fused.factor;
    const size_t bytes = (size_t)triangle_of(part->tree.schur_rows) * real_bytes(on->value_type);
    SDS_TRY(factor->methods->schur(
        factor, &(SchurJob){on->device ? part->staged_block : part->block, 0, one_member()}));
    return on->device ? on->space->download(part->block, part->staged_block, bytes, on->stream)
                      : SDS_OK;
}

/* The block and the halves of a solve are those of the factor as it is, perturbed or failed. So the
 * record is cleared, which would otherwise make the back end refuse them. The block stays scaled,
 * and has no shifts: the parts that eliminate its rows add those. */
SDSStatus sds_part_factorize(PartFactor *part, const FactorJob *job)
{
    const Executor *on = &part->on;
    Factor *factor = &part->fused.factor;
    const int32_t count = part->duplicates.value_count;
    SDSStatus status = SDS_OK;
    factor->scale = stage(on, part->scale, job->scale, vector_bytes(on), &status);
    factor->is_scaled = job->scale != NULL;
    FactorJob own = {.scale = factor->scale,
                     .pivots = factor->pivots,
                     .record = factor->record,
                     .stream = on->stream,
                     .members = one_member(),
                     .value_count = count};
    own.values =
        stage(on, part->values, job->values, (size_t)count * real_bytes(on->value_type), &status);
    own.sign = stage(on, part->sign, job->sign, (size_t)on->n, &status);
    own.perturbation =
        stage(on, part->perturbation, job->perturbation, sizeof(Perturbation), &status);
    SDS_TRY(status);
    SDS_TRY(factor->methods->factorize(factor, &own));
    SDS_TRY(sds_factor_outcome(factor, &part->outcome));
    SDS_TRY(on->space->clear(factor->record, sizeof *factor->record, on->stream));
    return part->tree.schur_rows > 0 ? take_block(part) : SDS_OK;
}

static SDSStatus sweep(void *context, const SolveJob *job)
{
    const Factor *factor = context;
    return factor->methods->solve(factor, job);
}

SDSStatus sds_part_solve(PartFactor *part, SDSPhase half, void *x, int64_t count, int64_t ld)
{
    Factor *factor = &part->fused.factor;
    SolveJob job = sds_solve_job(factor, &(SDSVectors){0, x, x, count, ld, ld});
    job.parts = half | IN_HALVES;
    SDS_TRY(sds_with_staging(&part->on, part->columns, &job, sweep, factor));
    return sds_factor_outcome(factor, &(SDSOutcome){0});
}
