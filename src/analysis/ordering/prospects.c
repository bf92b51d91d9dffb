#include "analysis/ordering/prospects.h"

#include <math.h>

#include "analysis/arrays.h"
#include "analysis/cost.h"
#include "analysis/ordering/separator.h"

/* What dissection typically saves of a step, as a share of a greedy order's predicted
 * factorization. On a CPU that comes out of the fill. On a GPU it comes out of the depth, in the
 * solves too. */
static const double CPU_GAIN = 0.3, GPU_GAIN = 0.75;

/* Nanoseconds to load METIS and to start on any graph. */
static const double STARTING_TIME = 3e6;

/* The top of a tree is what must go to leave no subtree with over 1 / PIECES of the weight. */
enum { PIECES = 16 };

typedef struct {
    const Graph *graph;
    const EliminationTree *tree;
    int64_t total;    /* weight */
    int32_t *beneath; /* the weight of each node's subtree */
} Weighing;

static int32_t weight_at(const Weighing *self, int32_t node)
{
    return graph_weight(self->graph, self->tree->vertex[node]);
}

static bool is_in_top(const Weighing *self, int32_t node)
{
    return node == NO_INDEX || self->beneath[node] > self->total / PIECES;
}

/* `beneath` starts as zeros. */
static void weigh_subtrees(Weighing *self)
{
    for (int32_t node = 0; node < self->tree->n; node++) {
        self->total += weight_at(self, node);
        self->beneath[node] += weight_at(self, node);
        if (self->tree->parent[node] != NO_INDEX)
            self->beneath[self->tree->parent[node]] += self->beneath[node];
    }
}

/* In a mesh, the top weighs about twice its longest column, and twice its part that halves the
 * graph. Where it weighs hardly more than either, it is one separator that shatters the graph: the
 * shared variables of many scenarios or residuals. METIS would find that one again, unless the
 * pieces are so light that they make a smaller one. */
static bool top_shatters(const Weighing *self)
{
    int64_t top = 0, halving = 0, longest = 0;
    for (int32_t node = 0; node < self->tree->n; node++) {
        if (!is_in_top(self, node))
            continue;
        top += weight_at(self, node);
        halving += self->beneath[node] > self->total / 2 ? weight_at(self, node) : 0;
        longest = greater(longest, self->tree->length[node]);
    }
    return 10 * top <= 11 * lesser(halving, longest) && top <= self->total / 3;
}

/* Under a top that stays, only the flops beyond those of a piece's rows in it can be saved. */
static double share_of_pieces(const Weighing *self, int32_t *rows_in_top)
{
    double flops = 0, fixed_flops = 0;
    for (int32_t node = self->tree->n - 1; node >= 0; node--) {
        const int32_t parent = self->tree->parent[node], rows = self->tree->length[node];
        const int32_t weight = weight_at(self, node);
        rows_in_top[node] = is_in_top(self, node)     ? rows
                            : is_in_top(self, parent) ? rows - weight
                                                      : rows_in_top[parent];
        const double fixed_rows = (double)lesser(rows, rows_in_top[node]);
        flops += (double)weight * rows * rows;
        fixed_flops += weight * fixed_rows * fixed_rows;
    }
    return 1 - fixed_flops / flops;
}

static double share_of_fill(const Weighing *self)
{
    const Graph *graph = self->graph;
    double entries = 0, own_entries = 0;
    for (int32_t node = 0; node < self->tree->n; node++) {
        const int32_t vertex = self->tree->vertex[node], weight = weight_at(self, node);
        int32_t neighbours = 0;
        for (int64_t edge = graph->start[vertex]; edge < graph->start[vertex + 1]; edge++)
            neighbours += graph_weight(graph, graph->neighbour[edge]);
        entries += (double)front_entries(weight, self->tree->length[node] - weight);
        own_entries += 0.5 * weight * (1.0 + weight + neighbours);
    }
    return 1 - own_entries / entries;
}

/* The share of a CPU's time that is open to dissection. */
static SDSStatus find_open_share(const Graph *graph, const EliminationTree *tree, Pool *pool,
                                 double *share)
{
    Weighing weighing = {graph, tree, .beneath = POOL_ZEROS(pool, int32_t, tree->n)};
    int32_t *rows_in_top = POOL_ARRAY(pool, int32_t, tree->n);
    SDS_TRY(pool->status);
    weigh_subtrees(&weighing);
    *share = share_of_fill(&weighing) *
             (top_shatters(&weighing) ? share_of_pieces(&weighing, rows_in_top) : 1);
    return SDS_OK;
}

SDSStatus sds_dissection_may_pay(const Graph *graph, const EliminationTree *greedy,
                                 double step_time, const OrderingOptions *options, bool *may_pay)
{
    const SDSTuning *tuning = options->tuning;
    const double gain =
        (options->for_gpu ? GPU_GAIN : CPU_GAIN) * step_time * tuning->expected_factorizations;
    const double levels = log2((double)graph->n / tuning->nd_leaf_size) + 1;
    const double cost = STARTING_TIME + SEPARATOR_TIME * (double)graph->start[graph->n] * levels;
    *may_pay = graph->n > tuning->nd_leaf_size && gain > cost;
    if (!*may_pay || options->for_gpu)
        return SDS_OK;
    Pool pool = {0};
    double share = 0;
    const SDSStatus status = find_open_share(graph, greedy, &pool, &share);
    sds_pool_free(&pool);
    *may_pay = gain * share > cost;
    return status;
}
