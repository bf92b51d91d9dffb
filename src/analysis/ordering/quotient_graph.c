#include "analysis/ordering/quotient_graph.h"

#include <string.h>

#include "analysis/arrays.h"
#include "runtime/integers.h"

/* A count that reads so many times more entries than it finds keeps meeting the same stale
 * variables, and skips them from then on. */
enum { PATIENCE = 8 };

static void add_halo_edges(const Graph *graph, int32_t free_count, QuotientGraph *quotient)
{
    Node *nodes = quotient->nodes;
    for (int64_t edge = 0; edge < graph->start[free_count]; edge++)
        nodes[graph->neighbour[edge]].length += graph->neighbour[edge] >= free_count;
    for (int32_t vertex = free_count; vertex < graph->n; vertex++)
        nodes[vertex].start = quotient->used += nodes[vertex].length;
    for (int32_t vertex = 0; vertex < free_count; vertex++)
        for (int64_t edge = graph->start[vertex]; edge < graph->start[vertex + 1]; edge++)
            if (graph->neighbour[edge] >= free_count)
                quotient->lists[--nodes[graph->neighbour[edge]].start] = vertex;
}

SDSStatus sds_quotient_graph_open(const Graph *graph, int32_t free_count, Pool *pool,
                                  QuotientGraph *quotient)
{
    const int64_t listed = graph->start[graph->n];
    int64_t ends = listed;
    for (int64_t edge = 0; free_count < graph->n && edge < listed; edge++)
        ends += graph->neighbour[edge] >= free_count;
    SDS_TRY(check_graph_size(graph->n, ends));
    *quotient = (QuotientGraph){.n = graph->n,
                                .nodes = POOL_ARRAY(pool, Node, graph->n),
                                .is_overestimated = POOL_ZEROS(pool, bool, graph->n),
                                .used = (int32_t)listed,
                                .capacity = (int32_t)(ends + ends / 4 + 8 * (int64_t)graph->n),
                                .stamp = 2};
    quotient->lists = POOL_ARRAY(pool, int32_t, quotient->capacity);
    SDS_TRY(pool->status);
    memcpy(quotient->lists, graph->neighbour, (size_t)listed * sizeof(int32_t));
    for (int32_t vertex = 0; vertex < graph->n; vertex++) {
        int32_t degree = 0;
        for (int64_t edge = graph->start[vertex]; edge < graph->start[vertex + 1]; edge++)
            degree += graph_weight(graph, graph->neighbour[edge]);
        quotient->nodes[vertex] = (Node){.start = (int32_t)graph->start[vertex],
                                         .length = graph_degree(graph, vertex),
                                         .weight = graph_weight(graph, vertex),
                                         .degree = degree,
                                         .mark = 1,
                                         .heir = vertex};
        quotient->total_weight += graph_weight(graph, vertex);
    }
    if (free_count < graph->n)
        add_halo_edges(graph, free_count, quotient);
    return SDS_OK;
}

QuotientGraph sds_split_quotient_graph(QuotientGraph *graph)
{
    QuotientGraph second = *graph;
    second.used = graph->capacity -= (graph->capacity - graph->used) / 2;
    return second;
}

void sds_join_quotient_graphs(QuotientGraph *graph, const QuotientGraph *second)
{
    fill_indices(graph->lists + graph->used, graph->capacity - graph->used, 0);
    graph->used = second->used;
    graph->capacity = second->capacity;
    graph->stamp = (uint32_t)greater(graph->stamp, second->stamp);
}

/* Meanwhile, each live list starts with the complement of its node, which holds its first entry. */
void sds_compact_lists(QuotientGraph *graph)
{
    int32_t *lists = graph->lists, kept = 0;
    for (int32_t index = 0; index < graph->n; index++) {
        Node *node = &graph->nodes[index];
        if (node->mark == 0 || node->length == 0)
            continue;
        const int32_t start = node->start;
        node->start = lists[start];
        lists[start] = ~index;
    }
    for (int32_t place = 0; place < graph->used;) {
        if (lists[place] >= 0) {
            place++;
            continue;
        }
        Node *node = &graph->nodes[~lists[place]];
        lists[place] = node->start;
        node->start = kept;
        for (int32_t i = 0; i < node->length; i++)
            lists[kept++] = lists[place++];
    }
    graph->used = kept;
}

void sds_advance_stamp(QuotientGraph *graph, int32_t used)
{
    if ((int64_t)graph->stamp + used < INT32_MAX) {
        graph->stamp += used + 1;
        return;
    }
    for (int32_t index = 0; index < graph->n; index++)
        graph->nodes[index].mark = graph->nodes[index].mark != 0;
    graph->stamp = 2;
}

void sds_make_stale(QuotientGraph *graph, int32_t variable)
{
    Node *node = &graph->nodes[variable];
    for (int32_t i = 0; i < node->elements; i++)
        graph->nodes[graph->lists[node->start + i]].lists_stale = true;
    node->elements = STALE;
    graph->is_overestimated[variable] = false;
}

static int32_t last_heir(Node *nodes, int32_t index)
{
    while (nodes[index].heir != index)
        index = nodes[index].heir = nodes[nodes[index].heir].heir;
    return index;
}

static void follow_heirs(QuotientGraph *graph, int32_t variable)
{
    Node *node = &graph->nodes[variable];
    int32_t *list = graph->lists + node->start, length = 0, elements = 0;
    node->mark = graph->stamp;
    for (int32_t i = 0; i < node->length; i++) {
        const int32_t index = last_heir(graph->nodes, list[i]);
        Node *other = &graph->nodes[index];
        if (other->mark == graph->stamp)
            continue;
        other->mark = graph->stamp;
        list[length++] = index;
        if (other->weight == 0) {
            list[length - 1] = list[elements];
            list[elements++] = index;
        }
    }
    node->length = length;
    node->elements = elements;
    sds_advance_stamp(graph, 0);
}

/* Adds the weights of the list's variables that have no mark yet. */
static int32_t weigh_unmarked(QuotientGraph *graph, const int32_t *list, int32_t length)
{
    int32_t weight = 0;
    for (int32_t i = 0; i < length; i++) {
        Node *node = &graph->nodes[list[i]];
        if (node->weight > 0 && node->mark != graph->stamp) {
            node->mark = graph->stamp;
            weight += node->weight;
        }
    }
    return weight;
}

int64_t sds_refresh(QuotientGraph *graph, int32_t variable)
{
    Node *node = &graph->nodes[variable];
    int64_t entries_read = node->length;
    follow_heirs(graph, variable);
    const int32_t *list = graph->lists + node->start;
    const int64_t enough = 2 * (int64_t)node->degree + node->length;
    node->mark = graph->stamp;
    node->degree = weigh_unmarked(graph, list + node->elements, node->length - node->elements);
    int32_t counted = 0;
    for (; counted < node->elements && node->degree <= enough; counted++) {
        const Node *element = &graph->nodes[list[counted]];
        const int32_t length =
            entries_read > PATIENCE * enough ? element->current : element->length;
        node->degree += weigh_unmarked(graph, graph->lists + element->start, length);
        entries_read += length;
    }
    sds_advance_stamp(graph, 0);
    if (counted < node->elements)
        node->elements = STALE;
    return entries_read;
}
