#include "analysis/ordering/prospects.h"

#include <math.h>

#include "analysis/arrays.h"
#include "analysis/ordering/separator.h"

/* What dissection typically saves of a step, as a share of a greedy order's predicted
 * factorization. On a CPU that comes out of the fill. On a GPU it comes out of the depth, in the
 * solves too. */
static const double CPU_GAIN = 0.3, GPU_GAIN = 0.75;

/* Nanoseconds to load METIS and to start on any graph. */
static const double STARTING_TIME = 3e6;

/* The top of a tree is what must go to leave no subtree with over 1 / PIECES of the weight. */
enum { PIECES = 16 };

/* In a mesh, the top weighs twice as much as its part that halves the graph, or more. Where it
 * weighs hardly more, it is one separator that shatters the graph: the shared variables of many
 * scenarios or residuals. METIS would find that one again, unless the pieces are so light that
 * they make a smaller one. Then only the pieces' own rows can gain.
 * Returns the share of the flops that is open to dissection. `beneath` starts as zeros. */
static double open_share(const Graph *graph, const EliminationTree *tree, int32_t *beneath)
{
    int64_t total = 0, top = 0, halving = 0;
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        total += graph_weight(graph, vertex);
    for (int32_t node = 0; node < tree->n; node++) {
        const int32_t weight = graph_weight(graph, tree->vertex[node]);
        beneath[node] += weight;
        if (tree->parent[node] != NO_INDEX)
            beneath[tree->parent[node]] += beneath[node];
        top += beneath[node] > total / PIECES ? weight : 0;
        halving += beneath[node] > total / 2 ? weight : 0;
    }
    if (top > halving + halving / 10 || top > total / 3)
        return 1;
    double flops = 0, own_flops = 0;
    for (int32_t node = 0; node < tree->n; node++) {
        const double weight = graph_weight(graph, tree->vertex[node]);
        const double rows = tree->length[node], own_rows = fmax(rows - (double)top, 0);
        flops += weight * rows * rows;
        own_flops += weight * own_rows * own_rows;
    }
    return own_flops / flops;
}

SDSStatus sds_dissection_may_pay(const Graph *graph, const EliminationTree *greedy,
                                 const Prediction *prediction, const OrderingOptions *options,
                                 bool *may_pay)
{
    const SDSTuning *tuning = options->tuning;
    const double fill_share = 1 - prediction->own_entries / prediction->entries;
    const double gain = (options->for_gpu ? GPU_GAIN : CPU_GAIN * fill_share) * prediction->time *
                        tuning->expected_factorizations;
    const double levels = log2((double)graph->n / tuning->nd_leaf_size) + 1;
    const double cost = STARTING_TIME + SEPARATOR_TIME * (double)graph->start[graph->n] * levels;
    *may_pay = graph->n > tuning->nd_leaf_size && gain > cost;
    if (!*may_pay || options->for_gpu)
        return SDS_OK;
    Pool pool = {0};
    int32_t *beneath = POOL_ZEROS(&pool, int32_t, greedy->n);
    SDS_TRY(pool.status);
    *may_pay = gain * open_share(graph, greedy, beneath) > cost;
    sds_pool_free(&pool);
    return SDS_OK;
}
