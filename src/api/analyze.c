/* The phases of the analysis. They build beside what the solver has, and replace it on success. */
#include <inttypes.h>

#include "analysis/symbolic.h"
#include "api/checks.h"
#include "api/features.h"
#include "api/settings.h"
#include "tuning/tuning.h"

static Crew crew_for(const SDSSolver *solver, const Analysis *analysis)
{
    Crew crew = sds_crew(analysis->on.team, &analysis->tuning,
                         (int64_t)solver->pattern.n + pattern_entries(&solver->pattern));
    crew.interrupted = solver->interrupted;
    crew.interrupt_context = solver->interrupt_context;
    return crew;
}

static SDSStatus reorder(const SDSSolver *solver, const Analysis *analysis, Reordering *reordering)
{
    const OrderingOptions options = {.method = solver->settings.reordering_alg,
                                     .for_gpu = solver->backend->is_device,
                                     .tuning = &analysis->tuning,
                                     .crew = crew_for(solver, analysis)};
    SDS_TRY(sds_check_interrupt(&options.crew));
    reordering->is_new = true;
    reordering->tuning = analysis->tuning;
    OrderingMethod used = ORDERING_AUTO;
    if (solver->schur.count > 0)
        SDS_TRY(sds_order_with_schur_rows(&solver->pattern, solver->schur, solver->user_order,
                                          &options, &reordering->pool, &reordering->ordering,
                                          &used));
    else if (solver->user_order)
        reordering->ordering.order = sds_pool_upload(&reordering->pool, solver->user_order,
                                                     solver->pattern.n, sizeof(int32_t), NULL);
    else
        SDS_TRY(
            sds_order(&solver->pattern, &options, &reordering->pool, &reordering->ordering, &used));
    reordering->method = solver->user_order ? "user" : sds_ordering_name(used);
    return reordering->pool.status;
}

static SDSStatus find_lasting_memory(const SDSSolver *solver, Analysis *analysis)
{
    const SDSAllocator *wanted = &analysis->budget.allocator;
    analysis->lasting = solver->lasting;
    if (solver->lasting && memcmp(wanted, &solver->lasting->budget.allocator, sizeof *wanted) == 0)
        return SDS_OK;
    Pool host = {0};
    LastingMemory *lasting = analysis->lasting = POOL_ARRAY(&host, LastingMemory, 1);
    SDS_TRY(host.status);
    *lasting = (LastingMemory){.host = host, .pool.space = &lasting->budget.space};
    sds_budget_open(&lasting->budget, solver->backend->space, *wanted, 0);
    lasting->record = POOL_ARRAY(&lasting->pool, FactorRecord, solver->members.count);
    return lasting->pool.status;
}

static SDSStatus check_room(const SDSSolver *solver, Analysis *analysis, double values)
{
    sds_update_budget(solver, analysis);
    return sds_budget_check(&analysis->budget, values * (double)real_bytes(solver->value_type),
                            "the factorization");
}

/* A factor that cannot fit is refused before the work of planning it. */
static SDSStatus plan_passes(const SDSSolver *solver, Analysis *analysis)
{
    Pass **passes = analysis->passes;
    SDS_TRY(check_room(solver, analysis, (double)analysis->tree.lu_nnz * analysis->on.members));
    const Crew crew = crew_for(solver, analysis);
    const Settings *settings = &solver->settings;
    const bool is_plain = !settings->checked && !settings->scaling && !refines(settings->accuracy);
    analysis->kind = solver->backend->fused(&analysis->on, &analysis->tree, is_plain);
    SDS_TRY(create_passes(solver, analysis, &crew, PASS_FACTORIZATION, PASS_SWEEPS));
    SDS_TRY(sds_check_interrupt(&crew));
    return check_room(solver, analysis,
                      sds_fused_values(passes[PASS_FACTORIZATION]) +
                          (double)sds_workspace_scratch_values(passes));
}

static SDSStatus make_objects(const SDSSolver *solver, Analysis *analysis)
{
    const Backend *backend = solver->backend;
    const Executor *on = &analysis->on;
    SDS_TRY(find_lasting_memory(solver, analysis));
    SDS_TRY(plan_passes(solver, analysis));
    SDS_TRY(sds_workspace_open(&analysis->work, analysis->passes));
    sds_update_budget(solver, analysis);
    const BatchParts parts = {
        .matrix = {.on = on,
                   .operations = backend->operations(on),
                   .pattern = &solver->pattern,
                   .given = solver->values,
                   .is_staged = backend->is_device && solver->value_memory == SDS_HOST},
        .shifts = solver->members.shifts,
        .methods = &analysis->kind->methods,
        .work = &analysis->work,
        .records = analysis->lasting->record,
        .scans = backend->scans(on),
        .host_space = on->device ? &analysis->host_budget.space : on->space,
        .selected = solver->members.selected};
    SDS_TRY(sds_batch_open(&analysis->batch, &parts));
    SDS_TRY(sds_features_provide(solver, analysis, sds_features_for(solver, &solver->settings),
                                 "the analysis"));
    /* Last, since an earlier factor may share the records. */
    SDS_TRY(on->space->upload(parts.records, analysis->batch.records,
                              (size_t)on->members * sizeof *parts.records, on->stream));
    return on->space->wait(on->stream);
}

/* Adds to the message what the caller needs in order to act on it. */
static SDSStatus explain(const SDSSolver *solver, const Analysis *analysis, SDSStatus status)
{
    if (status == SDS_ERROR_TOO_LARGE || status == SDS_ERROR_MEMORY)
        sds_set_message("%s; L has %" PRId64 " entries", sds_error_message(),
                        analysis->tree.lu_nnz);
    if (status == SDS_ERROR_TOO_LARGE && analysis->budget.limit > 0)
        sds_set_message("%s, and memory_limit is %" PRId64, sds_error_message(),
                        analysis->budget.limit);
    if (status != SDS_OK && status != SDS_ERROR_INTERRUPTED && solver->chose_backend &&
        solver->backend->is_device)
        sds_set_message("%s. The CUDA back end (%s) was chosen automatically; ask for the CPU back "
                        "end to do without it",
                        sds_error_message(), solver->device.name);
    return status;
}

/* The ordering's own tree has then served. Another symbolic factorization finds it again. */
static SDSStatus factor_symbolically(const SDSSolver *solver, Reordering *reordering,
                                     Analysis *analysis)
{
    const Crew crew = crew_for(solver, analysis);
    Ordering *ordering = &reordering->ordering;
    SDS_TRY(sds_check_interrupt(&crew));
    SDS_TRY(
        sds_fronts_build(&crew, &solver->pattern, ordering, &analysis->tuning, &analysis->tree));
    sds_pool_release(&reordering->pool, ordering->parent);
    sds_pool_release(&reordering->pool, ordering->length);
    *ordering = (Ordering){.order = ordering->order, .schur_rows = ordering->schur_rows};
    return explain(solver, analysis, make_objects(solver, analysis));
}

/* Spares the team and the lasting memory if the solver has them. Accepts NULL. */
static void destroy_analysis(const SDSSolver *solver, Analysis *analysis)
{
    if (!analysis)
        return;
    if (analysis->lasting && !is_capturing(solver))
        (void)solver->backend->space->wait(solver->settings.stream);
    sds_batch_close(&analysis->batch);
    sds_workspace_close(&analysis->work);
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        sds_pass_destroy(analysis->passes[kind]);
    sds_pool_free(&analysis->tree.pool);
    if (analysis->on.team != solver->team)
        sds_team_destroy(analysis->on.team);
    if (analysis->lasting && analysis->lasting != solver->lasting) {
        sds_pool_free(&analysis->lasting->pool);
        sds_pool_free_with_owner(analysis->lasting->host);
    }
    sds_pool_free_with_owner(analysis->pool);
}

/* `next` may be NULL. */
static void replace_analysis(SDSSolver *solver, Analysis *next)
{
    Analysis *earlier = solver->analysis;
    solver->analysis = next;
    solver->team = next ? next->on.team : NULL;
    solver->lasting = next ? next->lasting : NULL;
    destroy_analysis(solver, earlier);
}

void sds_forget_analysis(SDSSolver *solver)
{
    replace_analysis(solver, NULL);
}

static SDSStatus set_up_executor(const SDSSolver *solver, Analysis *analysis)
{
    const Backend *backend = solver->backend;
    const SDSTuning *tuning = &analysis->tuning;
    sds_budget_open(&analysis->budget, backend->space,
                    backend->is_device ? solver->allocator : (SDSAllocator){0},
                    solver->settings.memory_limit);
    sds_budget_open(&analysis->host_budget, &sds_host_space, (SDSAllocator){0},
                    solver->settings.memory_limit);
    analysis->on = (Executor){.n = solver->pattern.n,
                              .members = solver->members.count,
                              .value_type = solver->value_type,
                              .tuning = tuning,
                              .space = &analysis->budget.space,
                              .team = solver->team,
                              .device = device_or_null(backend, &solver->device),
                              .stream = solver->settings.stream};
    sds_tuning_resolve(&analysis->tuning, analysis->on.device);
    if (sds_team_suits(solver->team, tuning->threads, tuning->cpu_idle_us))
        return SDS_OK;
    return sds_team_create(tuning->threads, tuning->cpu_idle_us, &analysis->on.team);
}

/* Leaves a new order in solver->reordering, which the caller has emptied for it. */
static SDSStatus run_phases(SDSSolver *solver, SDSPhase phase, Analysis *analysis)
{
    SDS_TRY(set_up_executor(solver, analysis));
    if (phase & SDS_PHASE_REORDERING)
        SDS_TRY(reorder(solver, analysis, &solver->reordering));
    else
        sds_tuning_copy_ordering(&solver->reordering.tuning, &analysis->tuning);
    if (phase & SDS_PHASE_SYMBOLIC_FACTORIZATION)
        SDS_TRY(factor_symbolically(solver, &solver->reordering, analysis));
    return SDS_OK;
}

SDSStatus sds_run_analysis(SDSSolver *solver, SDSPhase phase)
{
    SDS_TRY(sds_require_no_capture(solver, "the analysis"));
    const bool reorders = phase & SDS_PHASE_REORDERING;
    if (!reorders && !solver->reordering.ordering.order)
        return sds_fail(SDS_ERROR_STATE,
                        "the symbolic factorization needs an order; run the reordering first");
    Pool pool = {0};
    Analysis *analysis = POOL_ARRAY(&pool, Analysis, 1);
    if (!analysis)
        return pool.status;
    *analysis = (Analysis){.pool = pool, .tuning = solver->tuning};

    Reordering earlier = {0};
    if (reorders) {
        earlier = solver->reordering;
        solver->reordering = (Reordering){0};
    }
    const SDSStatus status = run_phases(solver, phase, analysis);
    if (status != SDS_OK && reorders) {
        sds_pool_free(&solver->reordering.pool);
        solver->reordering = earlier;
    } else {
        sds_pool_free(&earlier.pool);
    }

    if (status == SDS_OK && (phase & SDS_PHASE_SYMBOLIC_FACTORIZATION)) {
        replace_analysis(solver, analysis);
        solver->reordering.is_new = false;
    } else {
        destroy_analysis(solver, analysis);
    }
    return status;
}
