#include "analysis/ordering/libraries.h"

#include <inttypes.h>

#if __has_include(<amd.h>)
#include <amd.h>
#include <camd.h>
#else
#include <suitesparse/amd.h>
#include <suitesparse/camd.h>
#endif

#include "analysis/ordering/isolation.h"

/* A call of METIS, in its own index type. */
typedef struct {
    SeparatorOptions options;
    idx_t n, *start, *neighbour, *weight;
    idx_t *result, *spare;
} Request;

/* The libraries index their workspace, which is a little larger than the graph, by 32 bits. */
static SDSStatus check_size(const Graph *graph)
{
    const int64_t ends = graph->start[graph->n];
    if (ends + ends / 4 + 8 * (int64_t)graph->n < INT32_MAX)
        return SDS_OK;
    return sds_fail(SDS_ERROR_TOO_LARGE,
                    "a graph of %d vertices and %" PRId64
                    " edges is too large for METIS and AMD; give an order as user_perm",
                    graph->n, ends / 2);
}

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
    SDS_TRY(check_size(graph));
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

static SDSStatus ask_amd(const Graph *graph, int32_t free_count, Pool *pool, int32_t *order)
{
    const int32_t n = graph->n;
    SDS_TRY(check_size(graph));
    int32_t *start = POOL_ARRAY(pool, int32_t, n + 1), *stage = POOL_ARRAY(pool, int32_t, n);
    SDS_TRY(pool->status);
    for (int32_t vertex = 0; vertex <= n; vertex++)
        start[vertex] = (int32_t)graph->start[vertex];
    for (int32_t vertex = 0; vertex < n; vertex++)
        stage[vertex] = vertex >= free_count;

    /* Dense rows are gone already. AMD's own test for them would also take in a wide band. */
    _Static_assert(AMD_CONTROL == CAMD_CONTROL && AMD_DENSE == CAMD_DENSE, "one array serves both");
    double control[CAMD_CONTROL] = {[CAMD_DENSE] = -1, [CAMD_AGGRESSIVE] = 1};
    const int code = free_count == n || free_count == 0
                         ? amd_order(n, start, graph->neighbour, order, control, NULL)
                         : camd_order(n, start, graph->neighbour, order, control, NULL, stage);
    if (code == AMD_OUT_OF_MEMORY)
        return sds_fail(SDS_ERROR_MEMORY, "out of host memory in AMD");
    return code >= AMD_OK ? SDS_OK : sds_fail(SDS_ERROR_INTERNAL, "AMD failed with code %d", code);
}

SDSStatus sds_order_by_degree(const Graph *graph, int32_t free_count, int32_t *order)
{
    Pool pool = {0};
    const SDSStatus status = ask_amd(graph, free_count, &pool, order);
    sds_pool_free(&pool);
    return status;
}
