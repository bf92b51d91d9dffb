#include "analysis/ordering/halves.h"

/* Returns the first place in `met` whose vertex may have a neighbour in the second half. */
static int32_t search_first_half(const Graph *graph, int32_t *met, Side *sides)
{
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        sides[vertex] = (Side){.is_second = true};
    int32_t next = 0;
    for (int32_t count = 0, root = 0;; next++) {
        if (next == count) {
            while (!sides[root].is_second)
                root++;
            sides[met[count++] = root].is_second = false;
        }
        for (int64_t edge = graph->start[met[next]], end = graph->start[met[next] + 1];
             edge < end && count < graph->n / 2; edge++) {
            const int32_t other = met[count] = graph->neighbour[edge];
            count += sides[other].is_second;
            sides[other] = (Side){0};
        }
        if (count == graph->n / 2)
            return next;
    }
}

static void put_at_cut(const Graph *graph, int32_t vertex, Side *sides)
{
    if (sides[vertex].is_at_cut)
        return;
    sides[vertex].is_at_cut = true;
    for (int64_t edge = graph->start[vertex], end = graph->start[vertex + 1]; edge < end; edge++)
        sides[graph->neighbour[edge]].waits = true;
}

int32_t sds_halve_graph(const Graph *graph, int32_t *scratch, Side *sides)
{
    for (int32_t k = search_first_half(graph, scratch, sides); k < graph->n / 2; k++) {
        const int32_t vertex = scratch[k];
        for (int64_t edge = graph->start[vertex]; edge < graph->start[vertex + 1]; edge++)
            if (sides[graph->neighbour[edge]].is_second) {
                put_at_cut(graph, vertex, sides);
                put_at_cut(graph, graph->neighbour[edge], sides);
            }
    }
    int32_t near = 0;
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        near += sides[vertex].waits;
    return near;
}
