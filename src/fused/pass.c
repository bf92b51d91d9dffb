#include "fused/pass.h"

SDSStatus sds_pass_create(Pass request, Pass **created)
{
    Pass *pass = *created = sds_pool_zeros(&request.host, 1, request.methods->pass_bytes, NULL);
    SDS_TRY(request.host.status);
    *pass = request;
    pass->tables.space = pass->on->space;
    SDS_TRY(pass->methods->plan(pass));
    if (pass->on->device) {
        Plan plan = pass->plan;
        sds_pool_free(&plan.pool);
        pass->plan = (Plan){.first_top_task = plan.first_top_task,
                            .counter_count = plan.counter_count,
                            .arena_size = plan.arena_size,
                            .stack_size = plan.stack_size,
                            .work = plan.work,
                            .span = plan.span};
    }
    return SDS_OK;
}

void sds_pass_destroy(Pass *pass)
{
    if (!pass)
        return;
    sds_pool_free(&pass->plan.pool);
    sds_pool_free(&pass->tables);
    sds_pool_free_with_owner(pass->host);
}

SDSStatus sds_pass_begin_trace(const Pass *pass, Trace *trace)
{
    *trace = (Trace){.device = trace->device,
                     .on = pass->on,
                     .tree = pass->tree,
                     .of_solve = pass->factorization != NULL,
                     .plan = pass->on->device ? &trace->replanned : &pass->plan,
                     .block_rows = pass->rules.block_rows,
                     .permutation_rows = pass->permutation_rows,
                     .workers = pass->workers,
                     .block_workers = pass->rules.bundle_workers,
                     .lanes = pass->lanes,
                     .count = pass->methods->count};
    if (pass->on->device) {
        SDS_TRY(sds_plan_build(pass->tree, &pass->rules, &trace->replanned));
        SDS_TRY(pass->methods->begin_trace(pass, trace));
    }
    return sds_trace_allocate(trace);
}
