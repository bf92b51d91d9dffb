/* The reordering phase: the root orders the whole pattern, and maps its tree to the ranks. */
#include <stdio.h>

#include "analysis/symbolic.h"
#include "mpi/solver.h"

/* `auto` also tries dissection if the ranks would take this much longer than an even division. */
static const double POOR_DIVISION = 1.5;

/* Nanoseconds of a factorization under which no other order is worth its time. */
static const double SLIGHT_WORK = 1e6;

static SDSStatus map_order(Distributed *self, SDSSolver *orderer, Team *team, Cut *cut)
{
    SDS_TRY(sds_execute(orderer, SDS_PHASE_REORDERING, NULL));
    const Reordering *reordering = &orderer->reordering;
    Crew crew = sds_crew(team, &reordering->tuning, pattern_entries(&orderer->pattern));
    crew.interrupted = orderer->interrupted;
    crew.interrupt_context = orderer->interrupt_context;
    FrontTree tree;
    SDS_TRY(sds_fronts_build(&crew, &orderer->pattern, &reordering->ordering, &reordering->tuning,
                             &tree));
    const SDSStatus status = sds_map_tree(&tree, self->ranks.count, &cut->mapping);
    cut->exact_nnz = tree.exact_nnz;
    (void)snprintf(cut->method, sizeof cut->method, "%s", reordering->method);
    sds_pool_free(&tree.pool);
    return status;
}

/* A greedy order can give a long, thin tree, which one process does not mind. */
static SDSStatus choose_order(Distributed *self, SDSSolver *orderer, Team *team, Cut *cut)
{
    const SDSSolver *own = self->solver;
    const Mapping *first = &cut->mapping;
    orderer->settings.reordering_alg = own->settings.reordering_alg;
    orderer->user_order = own->user_order;
    SDS_TRY(sds_set_interrupt(orderer, own->interrupted, own->interrupt_context));
    SDS_TRY(map_order(self, orderer, team, cut));
    if (own->settings.reordering_alg != ORDERING_AUTO || strcmp(cut->method, "amd") != 0 ||
        first->work < SLIGHT_WORK || first->span < POOR_DIVISION * first->work / self->ranks.count)
        return SDS_OK;
    Cut other = {0};
    orderer->settings.reordering_alg = ORDERING_ND;
    const SDSStatus status = map_order(self, orderer, team, &other);
    const bool is_better = status == SDS_OK && other.mapping.span < first->span;
    sds_pool_free(is_better ? &cut->mapping.pool : &other.mapping.pool);
    if (is_better)
        *cut = other;
    return status;
}

static SDSStatus cut_on_root(Distributed *self, SDSSolver *orderer, Cut *cut)
{
    SDSTuning tuning = {.size = sizeof tuning};
    Team *team = NULL;
    SDS_TRY(sds_resolve_tuning(orderer, &tuning));
    SDS_TRY(sds_team_create(tuning.threads, tuning.cpu_idle_us, &team));
    const SDSStatus status = choose_order(self, orderer, team, cut);
    sds_team_destroy(team);
    return status;
}

SDSStatus sds_reorder(Distributed *self, Cut *cut)
{
    Whole whole;
    *cut = (Cut){0};
    SDSStatus status = sds_whole_open(
        self, self->solver->backend->is_device ? SDS_BACKEND_CUDA : SDS_BACKEND_CPU, &whole);
    if (status == SDS_OK)
        status = agree(&self->ranks, is_root(self) ? cut_on_root(self, whole.solver, cut) : SDS_OK);
    sds_whole_close(&whole);
    SDS_TRY(status);
    cut->exists = true;
    sds_broadcast(&self->ranks, cut, offsetof(Cut, mapping), 1);
    return SDS_OK;
}
