#include "fused/pass.h"

static SDSStatus open_pass(Pass request, Pass **opened)
{
    Pass *pass = *opened = sds_pool_zeros(&request.host, 1, request.methods->pass_bytes, NULL);
    SDS_TRY(request.host.status);
    *pass = request;
    pass->tables.space = pass->on->space;
    return pass->methods->set_rules(pass);
}

static SDSStatus build_plans(Jobs *jobs, Job job)
{
    Pass *pass = ((Pass **)job.context)[job.begin++];
    if (job.begin < job.end)
        SDS_TRY(sds_jobs_add(jobs, job));
    if (pass->methods->tabulate)
        SDS_TRY(sds_jobs_add(jobs, (Job){pass->methods->tabulate, pass, 0, 0}));
    return sds_plan_build(pass->tree, &pass->rules, &pass->plan);
}

static void drop_plan_arrays(Pass *pass)
{
    Plan plan = pass->plan;
    sds_pool_free(&plan.pool);
    pass->plan = (Plan){.first_top_task = plan.first_top_task,
                        .counter_count = plan.counter_count,
                        .arena_size = plan.arena_size,
                        .stack_size = plan.stack_size,
                        .work = plan.work,
                        .span = plan.span};
}

SDSStatus sds_passes_create(const Crew *crew, Pass request, const PassMethods *const *methods,
                            PassKind first, PassKind last, Pass **passes)
{
    int32_t end = first;
    for (; end <= (int32_t)last && methods[end]; end++) {
        request.methods = methods[end];
        request.factorization = end > PASS_FACTORIZATION ? passes[PASS_FACTORIZATION] : NULL;
        SDS_TRY(open_pass(request, &passes[end]));
    }
    const int32_t workers =
        methods[first]->tabulate ? crew->workers : (int32_t)lesser(crew->workers, end - first);
    SDS_TRY(sds_jobs_run(crew, workers, (Job){build_plans, passes, first, end}));
    for (Pass **pass = passes + first; pass < passes + end; pass++) {
        SDS_TRY(sds_check_interrupt(crew));
        SDS_TRY((*pass)->methods->complete(*pass));
        if (request.on->device)
            drop_plan_arrays(*pass);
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
