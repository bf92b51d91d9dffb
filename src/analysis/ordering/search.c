#include "analysis/ordering/search.h"

#include <math.h>

#include "analysis/ordering/dissection.h"
#include "analysis/ordering/minimum_degree.h"
#include "analysis/ordering/prediction.h"
#include "analysis/ordering/prospects.h"
#include "analysis/ordering/rotation.h"

/* The share of its time that a tree must promise to keep at most, to be worth rotating. */
static const double ROTATION_PROMISE = 0.96;

typedef struct {
    EliminationTree tree;
    Prediction prediction;
    OrderingMethod method;
} Candidate;

typedef struct {
    const Graph *graph;
    bool is_large_network;
    const OrderingOptions *options;
    Pool *pool;
    Ordering latest; /* with its tree, if minimum degree found that */
    Candidate best;  /* its time is infinite until there is one */
} Search;

static SDSStatus keep_if_better(Search *search, OrderingMethod method)
{
    Candidate candidate = {.method = method};
    SDS_TRY(sds_check_interrupt(&search->options->crew));
    SDS_TRY(sds_elimination_tree_build(&search->options->crew, search->graph, &search->latest,
                                       search->pool, &candidate.tree));
    sds_pool_release(search->pool, search->latest.parent);
    sds_pool_release(search->pool, search->latest.length);
    search->latest = (Ordering){.order = search->latest.order}; /* later ones come with no tree */
    SDS_TRY(sds_predict(search->graph, &candidate.tree, search->options, &candidate.prediction));
    if (candidate.prediction.time < search->best.prediction.time)
        search->best = candidate;
    return SDS_OK;
}

static SDSStatus order_greedily(Jobs *jobs, Job job)
{
    Search *search = job.context;
    const int32_t n = search->graph->n;
    search->latest.parent = POOL_ARRAY(search->pool, int32_t, n);
    search->latest.length = POOL_ARRAY(search->pool, int32_t, n);
    SDS_TRY(search->pool->status);
    if (search->is_large_network)
        return sds_order_by_degree_in_halves(jobs, search->graph, &search->latest);
    return sds_order_by_degree(jobs, search->graph, n, &search->latest);
}

/* Only for a greedy order. A dissection's root is at its centre already. */
static SDSStatus try_rotation(Search *search, Candidate from)
{
    Centre centre;
    SDS_TRY(sds_find_centre(search->graph, &from.tree, search->options->for_gpu, &centre));
    const double promise = from.prediction.time - (1 - centre.share) * from.prediction.waiting;
    if (promise >= ROTATION_PROMISE * search->best.prediction.time)
        return SDS_OK;
    SDS_TRY(sds_rotate_tree(search->graph, &from.tree, centre.node, search->latest.order));
    return keep_if_better(search, from.method);
}

SDSStatus sds_search_order(const Graph *graph, bool is_large_network,
                           const OrderingOptions *options, Pool *pool, EliminationTree *tree,
                           OrderingMethod *used)
{
    Search search = {graph,
                     is_large_network,
                     options,
                     pool,
                     .latest.order = POOL_ARRAY(pool, int32_t, graph->n),
                     .best.prediction.time = INFINITY};
    SDS_TRY(pool->status);
    const bool automatic = options->method == ORDERING_AUTO;
    const bool starts_greedily = automatic
                                     ? graph->start[graph->n] <= options->tuning->amd_max_entries
                                     : options->method == ORDERING_AMD;
    if (starts_greedily) {
        const int32_t workers = (int32_t)lesser(options->crew.workers, is_large_network ? 2 : 1);
        SDS_TRY(sds_jobs_run(&options->crew, workers, (Job){order_greedily, &search, 0, 0}));
        SDS_TRY(keep_if_better(&search, ORDERING_AMD));
    }
    const Candidate greedy = search.best;
    bool dissects = !starts_greedily;
    if (starts_greedily && automatic)
        SDS_TRY(sds_dissection_may_pay(graph, &greedy.tree, greedy.prediction.time, options,
                                       &dissects));
    if (dissects) {
        SDS_TRY(sds_dissect(graph, starts_greedily ? &greedy.tree : NULL, options,
                            search.latest.order));
        SDS_TRY(keep_if_better(&search, ORDERING_ND));
    }
    if (starts_greedily && automatic)
        SDS_TRY(try_rotation(&search, greedy));
    *tree = search.best.tree;
    *used = search.best.method;
    return SDS_OK;
}
