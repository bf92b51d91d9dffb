#include "api/features.h"

#include "api/checks.h"
#include "solve/attempts.h"

Footprint sds_footprint(const SDSSolver *solver, const Analysis *analysis)
{
    Footprint held = {.host = solver->pool.bytes + solver->pattern.pool.bytes +
                              solver->reordering.pool.bytes + analysis->pool.bytes +
                              analysis->tree.pool.bytes + analysis->work.host.bytes +
                              solver->members.pool.bytes + analysis->batch.host.bytes +
                              analysis->host_budget.held};
    if (analysis->batch.matrices)
        held.host += analysis->batch.matrices->host.bytes;
    for (PassKind kind = 0; kind < PASS_COUNT; kind++)
        if (analysis->passes[kind])
            held.host +=
                analysis->passes[kind]->host.bytes + analysis->passes[kind]->plan.pool.bytes;
    *(analysis->on.device ? &held.device : &held.host) +=
        analysis->budget.held + analysis->lasting->pool.bytes;
    return held;
}

void sds_update_budget(const SDSSolver *solver, Analysis *analysis)
{
    const Footprint held = sds_footprint(solver, analysis);
    analysis->budget.elsewhere = (analysis->on.device ? held.device : held.host) -
                                 analysis->budget.held + solver->held_beside;
}

uint32_t sds_features_for(const SDSSolver *solver, const Settings *settings)
{
    const bool checked = settings->checked;
    return (checked ? FEATURE_CHECKS | FEATURE_PACKED : 0) |
           (solver->signs ? FEATURE_FACTOR_SIGNS | FEATURE_SIGNS : 0) |
           (checked || settings->scaling ? FEATURE_ROWS | FEATURE_SCALING | FEATURE_FACTOR_SCALE
                                         : 0) |
           (checked || refines(settings->accuracy) ? FEATURE_ROWS | FEATURE_REFINEMENT : 0) |
           (checked || settings->accuracy.ir_tol > 0 ? FEATURE_KRYLOV : 0);
}

static SDSStatus add_inversion(const SDSSolver *solver, Analysis *analysis)
{
    Pass **pass = &analysis->passes[PASS_INVERSION];
    const Crew alone = {analysis->on.team, .workers = 1};
    SDSStatus status = create_passes(solver, analysis, &alone, PASS_INVERSION, PASS_INVERSION);
    sds_update_budget(solver, analysis);
    if (status == SDS_OK)
        status = sds_workspace_add(&analysis->work, PASS_INVERSION, *pass);
    if (status != SDS_OK) {
        (void)analysis->on.space->wait(analysis->on.stream);
        sds_pass_destroy(*pass);
        *pass = NULL;
    }
    return status;
}

static SDSStatus add_feature(const SDSSolver *solver, Analysis *analysis, Feature feature)
{
    SolveState *solve = analysis->batch.states;
    const FrontTree *tree = &analysis->tree;
    switch (feature) {
    case FEATURE_FACTOR_SIGNS:
        return sds_factor_add_signs(solve->fused);
    case FEATURE_SIGNS:
        return sds_matrix_add_signs(solve->matrix, solver->signs);
    case FEATURE_ROWS:
        return sds_matrix_add_rows(solve->matrix);
    case FEATURE_SCALING:
        return sds_matrix_add_scaling(solve->matrix, tree->order + eliminated_columns(tree),
                                      tree->schur_rows);
    case FEATURE_FACTOR_SCALE:
        return sds_factor_add_scale(solve->fused);
    case FEATURE_REFINEMENT:
        return sds_refine_add_vectors(&analysis->on, solve->scans, &solve->pool, &solve->vectors);
    case FEATURE_KRYLOV:
        return sds_refine_add_krylov(&analysis->on, &solve->pool, &solve->vectors);
    case FEATURE_PACKED:
        return solve->fused->methods->add_packed ? solve->fused->methods->add_packed(solve->fused)
                                                 : SDS_OK;
    case FEATURE_INVERSION:
        return add_inversion(solver, analysis);
    default:
        return sds_attempts_add_arrays(solve);
    }
}

SDSStatus sds_features_provide(const SDSSolver *solver, Analysis *analysis, uint32_t features,
                               const char *action)
{
    for (uint32_t missing = 0; (missing = features & ~analysis->features);) {
        const Feature first = missing & -missing;
        SDS_TRY(sds_require_no_capture(solver, action));
        sds_update_budget(solver, analysis);
        SDS_TRY(add_feature(solver, analysis, first));
        sds_batch_share(&analysis->batch);
        analysis->features |= first;
    }
    return SDS_OK;
}
