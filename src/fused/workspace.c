#include "fused/workspace.h"

#include "runtime/integers.h"

int64_t sds_workspace_scratch_values(Pass *const passes[PASS_COUNT])
{
    return greater(passes[PASS_FACTORIZATION]->scratch_values, passes[PASS_SWEEPS]->scratch_values);
}

SDSStatus sds_workspace_open(Workspace *work, Pass *const passes[PASS_COUNT])
{
    const Executor *on = passes[PASS_FACTORIZATION]->on;
    work->pool.space = on->space;
    for (PassKind kind = 0; kind < PASS_COUNT; kind++) {
        const Pass *pass = work->passes[kind] = passes[kind];
        work->states[kind] = sds_pool_zeros(&work->host, 1, pass->methods->state_bytes, NULL);
        SDS_TRY(work->host.status);
        SDS_TRY(pass->methods->open(pass, &work->host, &work->pool, work->states[kind]));
    }
    work->scratch = sds_pool_array(&work->pool, sds_workspace_scratch_values(passes),
                                   real_bytes(on->value_type));
    return work->pool.status;
}

void sds_workspace_close(Workspace *work)
{
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        if (work->states[kind] && work->passes[kind]->methods->close)
            work->passes[kind]->methods->close(work->states[kind]);
    sds_pool_free(&work->pool);
    sds_pool_free(&work->host);
}
