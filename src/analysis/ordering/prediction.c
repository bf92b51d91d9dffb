#include "analysis/ordering/prediction.h"

#include "analysis/amalgamation.h"
#include "analysis/arrays.h"
#include "analysis/cost.h"

/* What a front adds to the critical path. On a CPU, all cores share a split front. */
static double latency_of(int32_t pivots, int32_t border, const OrderingOptions *options)
{
    const bool whole = pivots + border <= options->tuning->whole_front_rows;
    if (options->for_gpu)
        return (double)front_latency(pivots, whole);
    return front_work(pivots, border) / (whole ? 1 : options->tuning->ordering_parallelism);
}

static Prediction predict_fronts(const Grouping *fronts, const OrderingOptions *options,
                                 double *start)
{
    double work = 0, span = 0;
    for (int32_t front = 0; front < fronts->count; front++) {
        const int32_t pivots = fronts->pivots[front], border = fronts->border[front];
        const double finish = start[front] + latency_of(pivots, border, options);
        double *next = fronts->parent[front] == NO_INDEX ? &span : &start[fronts->parent[front]];
        *next = finish > *next ? finish : *next;
        work += front_work(pivots, border);
    }
    /* Brent's bound: the critical path, and the rest of the work shared evenly. */
    const bool serial = !options->for_gpu && work < 1e3 * options->tuning->cpu_parallel_min_us;
    const double share = serial ? 1 : 1.0 / options->tuning->ordering_parallelism;
    const double waiting = span * (1 - share);
    return (Prediction){.time = work * share + waiting, .waiting = waiting};
}

static SDSStatus predict(const Graph *graph, const EliminationTree *tree,
                         const OrderingOptions *options, Pool *pool, Prediction *prediction)
{
    Grouping fronts;
    SDS_TRY(sds_amalgamate(&options->crew, graph, tree, options->tuning, pool, &fronts));
    double *start = POOL_ZEROS(pool, double, fronts.count);
    SDS_TRY(pool->status);
    *prediction = predict_fronts(&fronts, options, start);
    return SDS_OK;
}

SDSStatus sds_predict(const Graph *graph, const EliminationTree *tree,
                      const OrderingOptions *options, Prediction *prediction)
{
    Pool pool = {0};
    const SDSStatus status = predict(graph, tree, options, &pool, prediction);
    sds_pool_free(&pool);
    return status;
}
