#include "fused/workspace.h"

#include "runtime/integers.h"

int64_t sds_workspace_scratch_values(Pass *const passes[PASS_COUNT])
{
    int64_t values = 0;
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        values = greater(values, passes[kind] ? passes[kind]->scratch_values : 0);
    return values;
}

static SDSStatus open_state(Workspace *work, PassKind kind, const Pass *pass)
{
    work->passes[kind] = pass;
    work->states[kind] = sds_pool_zeros(&work->host, 1, pass->methods->state_bytes, NULL);
    SDS_TRY(work->host.status);
    return pass->methods->open(pass, &work->host, &work->pool, work->states[kind]);
}

SDSStatus sds_workspace_open(Workspace *work, Pass *const passes[PASS_COUNT])
{
    const Executor *on = passes[PASS_FACTORIZATION]->on;
    work->pool.space = on->space;
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        if (passes[kind])
            SDS_TRY(open_state(work, kind, passes[kind]));
    work->scratch = sds_pool_array(&work->pool, sds_workspace_scratch_values(passes),
                                   real_bytes(on->value_type));
    return work->pool.status;
}

SDSStatus sds_workspace_add(Workspace *work, PassKind kind, const Pass *pass)
{
    const Workspace before = *work;
    work->pool.status = open_state(work, kind, pass);
    const SDSStatus status = sds_pool_settle(&work->pool, before.pool, pass->on->stream);
    if (status == SDS_OK)
        return SDS_OK;
    work->host.status = status;
    (void)sds_pool_settle(&work->host, before.host, NULL);
    *work = before;
    return status;
}

void sds_workspace_close(Workspace *work)
{
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        if (work->states[kind] && work->passes[kind]->methods->close)
            work->passes[kind]->methods->close(work->states[kind]);
    sds_pool_free(&work->pool);
    sds_pool_free(&work->host);
}
