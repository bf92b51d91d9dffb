#include "analysis/ordering/metis_calls.h"

#include "analysis/ordering/isolation.h"
#include "runtime/memory.h"

/* A call of METIS, in its own index type. */
typedef struct {
    SeparatorOptions options;
    idx_t n, *start, *neighbour, *weight;
    idx_t *result, *spare;
} Request;

static void set_options(const Metis *metis, SeparatorOptions given, idx_t *options)
{
    metis->set_default_options(options);
    options[METIS_OPTION_SEED] = given.seed;
    options[METIS_OPTION_NSEPS] = given.tries;
    options[METIS_OPTION_UFACTOR] = given.imbalance;
}

static int separate(const Metis *metis, void *context)
{
    Request *request = context;
    idx_t options[METIS_NOPTIONS], weight;
    set_options(metis, request->options, options);
    return metis->vertex_separator(&request->n, request->start, request->neighbour, request->weight,
                                   options, &weight, request->result);
}

static int dissect(const Metis *metis, void *context)
{
    Request *request = context;
    idx_t options[METIS_NOPTIONS];
    set_options(metis, request->options, options);
    return metis->node_nd(&request->n, request->start, request->neighbour, request->weight, options,
                          request->result, request->spare);
}

static SDSStatus make_request(const Graph *graph, Pool *pool, Request *request)
{
    SDS_TRY(check_graph_size(graph->n, graph->start[graph->n]));
    request->n = graph->n;
    request->start = POOL_ZEROS(pool, idx_t, graph->n + 1);
    request->neighbour = POOL_ARRAY(pool, idx_t, graph->start[graph->n]);
    request->weight = graph->weight ? POOL_ARRAY(pool, idx_t, graph->n) : NULL;
    request->result = POOL_ARRAY(pool, idx_t, graph->n);
    request->spare = POOL_ARRAY(pool, idx_t, graph->n);
    SDS_TRY(pool->status);
    for (int32_t vertex = 0; vertex < graph->n; vertex++) {
        request->start[vertex + 1] = (idx_t)graph->start[vertex + 1];
        if (graph->weight)
            request->weight[vertex] = graph->weight[vertex];
    }
    for (int64_t edge = 0; edge < graph->start[graph->n]; edge++)
        request->neighbour[edge] = graph->neighbour[edge];
    return SDS_OK;
}

static SDSStatus ask_metis(Jobs *jobs, MetisTask *task, const Graph *graph,
                           SeparatorOptions options, int32_t *result)
{
    Pool pool = {0};
    Request request = {.options = options};
    SDSStatus status = make_request(graph, &pool, &request);
    if (status == SDS_OK)
        status = sds_metis_call(jobs, task, &request);
    for (int32_t vertex = 0; status == SDS_OK && vertex < graph->n; vertex++)
        result[vertex] = (int32_t)request.result[vertex];
    sds_pool_free(&pool);
    return status;
}

SDSStatus sds_find_separator(Jobs *jobs, const Graph *graph, SeparatorOptions options,
                             int32_t *side)
{
    return ask_metis(jobs, separate, graph, options, side);
}

SDSStatus sds_order_by_metis(Jobs *jobs, const Graph *graph, SeparatorOptions options,
                             int32_t *order)
{
    return graph->n > 0 ? ask_metis(jobs, dissect, graph, options, order) : SDS_OK;
}
