/* A pivot that is not near a cut touches nothing on its other side, and brings no vertex nearer to
 * it. So two threads can start on the two halves of one quotient graph, while the vertices near the
 * cut wait. */
#include "analysis/ordering/minimum_degree.h"

#include <stdalign.h>

#include "analysis/ordering/elimination.h"
#include "analysis/ordering/halves.h"

enum {
    /* The entries of lists that are read between two questions to the caller. */
    POLLING_ENTRIES = 1 << 16,
    /* With more vertices near the cut, the halves would save little time, and add to the fill. */
    MOST_NEAR_PERCENT = 33,
};

typedef struct {
    const Graph *graph;
    Ordering *ordering;
    Pool pool;
    Side *sides;
    int32_t near_count;
    struct {
        alignas(64) Elimination elimination;
    } halves[2]; /* the first goes on to the end */
} MinimumDegree;

static SDSStatus take_turn(Jobs *jobs, Elimination *elimination, int32_t variable)
{
    sds_take_turn(elimination, variable);
    if (++elimination->entries_read <= POLLING_ENTRIES)
        return SDS_OK;
    elimination->entries_read = 0;
    return sds_jobs_check(jobs);
}

static SDSStatus add_workspace(int64_t n, Pool *pool, Elimination *elimination)
{
    QueueLink *links = POOL_ARRAY(pool, QueueLink, n + QUEUE_BUCKETS);
    elimination->stale = elimination->chain = POOL_ARRAY(pool, int32_t, n);
    elimination->buckets = POOL_ARRAY(pool, int32_t, 2 * n);
    SDS_TRY(pool->status);
    open_queue(&elimination->queue, links);
    return SDS_OK;
}

static SDSStatus open_elimination(MinimumDegree *self)
{
    const Graph *graph = self->graph;
    Elimination *whole = &self->halves[0].elimination;
    SDS_TRY(sds_quotient_graph_open(graph, whole->free_count, &self->pool, &whole->graph));
    SDS_TRY(sds_lineage_open(graph, *self->ordering, &self->pool, &whole->lineage));
    whole->next_member = POOL_ARRAY(&self->pool, int32_t, graph->n);
    SDS_TRY(add_workspace(graph->n, &self->pool, whole));
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        whole->next_member[vertex] = vertex;
    whole->remaining = whole->graph.total_weight;
    sds_score_vertices(&whole->graph, whole->free_count);
    return SDS_OK;
}

static SDSStatus open_or_cut(Jobs *jobs, void *context, int32_t item)
{
    (void)jobs;
    MinimumDegree *self = context;
    if (item == 0)
        return open_elimination(self);
    self->near_count = sds_halve_graph(self->graph, self->ordering->order, self->sides);
    return SDS_OK;
}

/* Whether a variable of the list waits, though its score is under `bound`. */
static bool has_overdue(const Side *sides, const Node *nodes, const int32_t *list, int32_t length,
                        float bound)
{
    for (int32_t i = 0; i < length; i++)
        if (sides[list[i]].waits && nodes[list[i]].weight > 0 && nodes[list[i]].score < bound)
            return true;
    return false;
}

/* A variable joins those that wait if one of them is a far cheaper neighbour, so the cut leaves
 * little trace in the order. */
static bool must_wait(Side *sides, const QuotientGraph *graph, int32_t variable)
{
    const Node *nodes = graph->nodes, *node = &nodes[variable];
    if (sides[variable].waits || node->elements == STALE)
        return sides[variable].waits;
    const int32_t *list = graph->lists + node->start;
    const float bound = node->score / 2;
    bool waits =
        has_overdue(sides, nodes, list + node->elements, node->length - node->elements, bound);
    for (int32_t e = 0; !waits && e < node->elements; e++)
        waits = has_overdue(sides, nodes, graph->lists + nodes[list[e]].start,
                            nodes[list[e]].length, bound);
    return sides[variable].waits = waits;
}

/* A waiting vertex misses its turn when it leaves the queue. After about one miss for each vertex
 * near the cut, those are cheaper than most of what is left, so the half stops. */
static SDSStatus eliminate_in_half(Jobs *jobs, void *context, int32_t half)
{
    MinimumDegree *self = context;
    Side *sides = self->sides;
    Elimination *own = &self->halves[half].elimination;
    int32_t patience = 0;
    for (int32_t vertex = 0; vertex < own->graph.n; vertex++) {
        if (sides[vertex].is_second != half)
            continue;
        enqueue(&own->queue, vertex, own->graph.nodes[vertex].score);
        patience += sides[vertex].waits;
    }
    while (patience >= 0 && has_room(&own->graph)) {
        const int32_t variable = dequeue(&own->queue);
        if (variable == NO_INDEX)
            break;
        if (must_wait(sides, &own->graph, variable)) {
            set_aside(&own->queue, variable);
            patience--;
        } else {
            SDS_TRY(take_turn(jobs, own, variable));
        }
    }
    return SDS_OK;
}

static SDSStatus eliminate_in_halves(Jobs *jobs, MinimumDegree *self)
{
    Elimination *first = &self->halves[0].elimination, *second = &self->halves[1].elimination;
    const int32_t middle = self->graph->n / 2;
    *second = *first;
    SDS_TRY(add_workspace(self->graph->n, &self->pool, second));
    second->graph = sds_split_quotient_graph(&first->graph);
    second->lineage = sds_split_lineage(&first->lineage, middle);
    second->order += middle;
    SDS_TRY(sds_jobs_fork(jobs, eliminate_in_half, self, 2));
    sds_join_quotient_graphs(&first->graph, &second->graph);
    sds_join_lineages(&first->lineage, &second->lineage, middle);
    first->order = self->ordering->order + first->lineage.placed;
    first->remaining -= first->graph.total_weight - second->remaining;
    open_queue(&first->queue, first->queue.links - QUEUE_BUCKETS);
    return SDS_OK;
}

static SDSStatus start_in_halves(Jobs *jobs, MinimumDegree *self)
{
    self->sides = POOL_ARRAY(&self->pool, Side, self->graph->n);
    SDS_TRY(self->pool.status);
    SDS_TRY(sds_jobs_fork(jobs, open_or_cut, self, 2));
    const bool pays =
        100 * (int64_t)self->near_count <= (int64_t)MOST_NEAR_PERCENT * self->graph->n;
    return pays ? eliminate_in_halves(jobs, self) : SDS_OK;
}

static SDSStatus eliminate_what_is_left(Jobs *jobs, MinimumDegree *self)
{
    Elimination *whole = &self->halves[0].elimination;
    for (int32_t vertex = 0; vertex < whole->free_count; vertex++)
        if (whole->graph.nodes[vertex].weight > 0)
            enqueue(&whole->queue, vertex, whole->graph.nodes[vertex].score);
    for (int32_t variable = 0; (variable = dequeue(&whole->queue)) != NO_INDEX;)
        SDS_TRY(take_turn(jobs, whole, variable));
    sds_adopt_orphans(&whole->lineage);
    *self->ordering = whole->lineage.ordering;
    return SDS_OK;
}

static SDSStatus order(Jobs *jobs, const Graph *graph, int32_t free_count, bool in_halves,
                       Ordering *ordering)
{
    MinimumDegree self = {graph, ordering,
                          .halves[0].elimination = {.free_count = free_count,
                                                    .order = ordering->order,
                                                    .all_stale = NO_INDEX}};
    SDSStatus status = in_halves ? start_in_halves(jobs, &self) : open_elimination(&self);
    if (status == SDS_OK)
        status = eliminate_what_is_left(jobs, &self);
    sds_pool_free(&self.pool);
    return status;
}

SDSStatus sds_order_by_degree(Jobs *jobs, const Graph *graph, int32_t free_count,
                              Ordering *ordering)
{
    return order(jobs, graph, free_count, false, ordering);
}

SDSStatus sds_order_by_degree_in_halves(Jobs *jobs, const Graph *graph, Ordering *ordering)
{
    return order(jobs, graph, graph->n, true, ordering);
}
