#include "analysis/ordering.h"

#include "analysis/ordering/dissection.h"
#include "analysis/ordering/reduction.h"
#include "analysis/ordering/search.h"
#include "analysis/transposition.h"

static SDSStatus reduce_and_search(const Pattern *pattern, const OrderingOptions *options,
                                   Reduction *reduction, const Ordering *ordering,
                                   OrderingMethod *used)
{
    const ReductionAim aim = options->method == ORDERING_AMD                      ? REDUCE_TWINS
                             : options->method == ORDERING_ND || options->for_gpu ? REDUCE_DEPTH
                                                                                  : REDUCE_WORK;
    EliminationTree core;
    SDS_TRY(sds_reduce(&options->crew, pattern, aim, ordering, reduction));
    SDS_TRY(sds_search_order(&reduction->graph, reduction->is_large_network, options,
                             &reduction->pool, &core, used));
    return sds_complete_ordering(&options->crew, reduction, &core, ordering);
}

static SDSStatus order_by_metis(const Pattern *pattern, const OrderingOptions *options,
                                int32_t *order)
{
    Pool pool = {0};
    Graph graph;
    SDSStatus status = sds_graph_of_pattern(&options->crew, pattern, &pool, &graph);
    if (status == SDS_OK)
        status = sds_dissect(&graph, NULL, options, order);
    sds_pool_free(&pool);
    return status;
}

SDSStatus sds_order(const Pattern *pattern, const OrderingOptions *options, Pool *pool,
                    Ordering *ordering, OrderingMethod *used)
{
    *ordering = (Ordering){.order = POOL_ARRAY(pool, int32_t, pattern->n)};
    SDS_TRY(pool->status);
    *used = options->method == ORDERING_AUTO ? ORDERING_NATURAL : options->method;
    if (options->method == ORDERING_NATURAL || pattern->n == 0) {
        for (int32_t k = 0; k < pattern->n; k++)
            ordering->order[k] = k;
        return SDS_OK;
    }
    if (options->method == ORDERING_METIS)
        return order_by_metis(pattern, options, ordering->order);

    ordering->parent = POOL_ARRAY(pool, int32_t, pattern->n);
    ordering->length = POOL_ARRAY(pool, int32_t, pattern->n);
    SDS_TRY(pool->status);
    Reduction reduction;
    const SDSStatus status = reduce_and_search(pattern, options, &reduction, ordering, used);
    sds_pool_free(&reduction.pool);
    return status;
}
