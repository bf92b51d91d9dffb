#include "mpi/share_memory.h"

#include "analysis/arrays.h"
#include "tuning/tuning.h"

SDSStatus sds_share_create(const SDSSolver *solver, Ranks *ranks, Share **created)
{
    const Backend *backend = solver->backend;
    const int64_t limit = solver->settings.memory_limit;
    Pool owner = {0};
    Share *share = *created = POOL_ZEROS(&owner, Share, 1);
    SDS_TRY(owner.status);
    share->owner = owner;
    share->ranks = ranks;
    share->n = solver->distribution->n;
    share->tuning = solver->tuning;
    sds_tuning_resolve(&share->tuning, device_or_null(backend, &solver->device));
    sds_budget_open(&share->host, &sds_host_space, (SDSAllocator){0},
                    backend->is_device ? 0 : limit);
    sds_budget_open(&share->device, backend->space, solver->allocator, limit);
    share->pool.space = &share->host.space;
    share->on = (Executor){.members = 1,
                           .value_type = solver->value_type,
                           .tuning = &share->tuning,
                           .space = &share->host.space};
    return sds_team_create(share->tuning.threads, share->tuning.cpu_idle_us, &share->on.team);
}

void sds_share_destroy(Share *share)
{
    if (!share)
        return;
    for (int32_t k = 0; k < share->part_count; k++)
        sds_part_close(&share->parts[k].part);
    sds_solve_close(&share->state);
    sds_pool_free(&share->factor.pool);
    sds_product_close(&share->product);
    sds_pool_free(&share->value_route.pool);
    sds_pool_free(&share->row_route.pool);
    sds_pool_free(&share->pool);
    sds_team_destroy(share->on.team);
    sds_pool_free_with_owner(share->owner);
}

Footprint sds_share_footprint(Share *share)
{
    share->host.elsewhere = share->outside + share->owner.bytes;
    for (int32_t k = 0; k < share->part_count; k++)
        share->host.elsewhere += sds_part_bytes(&share->parts[k].part);
    return (Footprint){share->host.held + share->host.elsewhere, share->device.held};
}

SDSStatus sds_share_open(Share *share, const SDSSolver *solver)
{
    const Executor *on = &share->on;
    share->pattern.value_count = share->value_route.far.count;
    share->values = new_scratch(on, &share->pool, share->pattern.value_count);
    share->matrix = (Matrix){.on = on,
                             .operations = &sds_share_operations,
                             .pattern = &share->pattern,
                             .given = share->values,
                             .shifts = solver->members.shifts,
                             .sign = POOL_ZEROS(&share->pool, int8_t, on->n)};
    SDS_TRY(share->pool.status);
    share->factor =
        (Factor){&sds_share_factor, on, .record = &share->record, .pool.space = on->space};
    share->record.outcome.info = INFO_NOT_FACTORED;
    sds_solve_open(&share->state, &share->matrix, &sds_share_scans, &share->factor, NULL,
                   on->space);
    share->state.leaves_pivoting = true;
    SDS_TRY(sds_factor_add_signs(&share->factor));
    return sds_share_reserve_columns(share, 1);
}

SDSStatus sds_share_reserve_columns(Share *share, int64_t count)
{
    if (count <= share->column_count)
        return SDS_OK;
    const Pool before = share->pool;
    void *columns = sds_pool_zeros(
        &share->pool, count, greater(share->on.n, 1) * real_bytes(share->on.value_type), NULL);
    SDS_TRY(sds_pool_settle(&share->pool, before, NULL));
    sds_pool_release(&share->pool, share->columns);
    share->columns = columns;
    share->column_count = count;
    return SDS_OK;
}

static SDSStatus list_entries(Share *share, Pool *scratch)
{
    const int32_t count = share->pattern.value_count;
    const Entries all = {share->on.n, count, POOL_ARRAY(scratch, int32_t, count),
                         POOL_ARRAY(scratch, int32_t, count)};
    SDS_TRY(scratch->status);
    fill_indices(all.row, count, NO_INDEX);
    for (const OwnPart *own = share->parts; own < share->parts + share->part_count; own++)
        sds_part_list_entries(&own->part, own->first_row,
                              &(Entries){own->part.on.n, own->value_count,
                                         all.row + own->first_value,
                                         all.column + own->first_value});
    SDS_TRY(sds_product_add_entries(&share->product, &all));
    share->matrix.rows = share->product.rows;
    return SDS_OK;
}

static SDSStatus add_rows(Share *share)
{
    Pool scratch = {0};
    const SDSStatus status = list_entries(share, &scratch);
    sds_pool_free(&scratch);
    return status;
}

/* No row reads a cleared duplicate, so its scaled value stays zero. */
static SDSStatus add_scaling(Share *share)
{
    const Pool before = share->pool;
    Scaling *scaling = &share->matrix.scaling;
    scaling->values = sds_pool_zeros(&share->pool, share->pattern.value_count,
                                     real_bytes(share->on.value_type), NULL);
    scaling->powers[0] = POOL_ARRAY(&share->pool, int16_t, share->on.n);
    scaling->settled = POOL_ARRAY(&share->pool, uint8_t, share->on.n);
    return sds_pool_settle(&share->pool, before, NULL);
}

static SDSStatus add_feature(Share *share, Feature feature)
{
    SolveState *state = &share->state;
    switch (feature) {
    case FEATURE_ROWS:
        return add_rows(share);
    case FEATURE_SCALING:
        return add_scaling(share);
    case FEATURE_FACTOR_SCALE:
        return sds_factor_add_scale(&share->factor);
    case FEATURE_REFINEMENT:
        return sds_refine_add_vectors(&share->on, state->scans, &state->pool, &state->vectors);
    case FEATURE_KRYLOV:
        return sds_refine_add_krylov(&share->on, &state->pool, &state->vectors);
    case FEATURE_CHECKS:
        return sds_attempts_add_arrays(state);
    default:
        return SDS_OK;
    }
}

/* A refined solve has columns for both x and b. */
SDSStatus sds_share_provide(Share *share, uint32_t features)
{
    for (uint32_t missing = 0; (missing = features & ~share->features);) {
        const Feature first = missing & -missing;
        SDS_TRY(add_feature(share, first));
        share->features |= first;
    }
    return sds_share_reserve_columns(share, features & FEATURE_REFINEMENT ? 2 : 1);
}

void sds_share_load(Share *share, const void *values)
{
    const Executor *on = &share->on;
    sds_route_send(&share->value_route, share->values, values, real_bytes(on->value_type), NULL);
    for (const OwnPart *own = share->parts; own < share->parts + share->part_count; own++)
        sds_part_sum_duplicates(&own->part, column_of(on, share->values, 1, own->first_value),
                                own->value_count);
    if (share->features & FEATURE_ROWS)
        sds_product_load(&share->product, share->values);
    share->matrix.is_loaded = true;
}
