/* Builds the graph of the kept vertices, in which the neighbours of each pick are a clique. */
#include "analysis/ordering/round/space.h"

static void list_cliques(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    const Graph graph = space->graph;
    const int32_t *fate = space->fate;
    int64_t *added = space->scratch[part.worker].added;
    for (int32_t vertex = part.first; vertex < part.end && may_continue(part, vertex, 0);
         vertex++) {
        if (fate[vertex] > PICKED)
            continue;
        const int32_t *neighbour = graph_neighbours(&graph, vertex);
        const int32_t degree = graph_degree(&graph, vertex), start = PICKED - fate[vertex];
        Clique *clique = clique_at(space->round, start);
        int32_t size = 0;
        for (int32_t i = 0; i < degree; i++) {
            clique->member[size] = fate[neighbour[i]];
            size += fate[neighbour[i]] != MERGED;
            added[neighbour[i] >> space->part_shift] += degree;
        }
        clique->last_place = space->survey[vertex].border;
        clique->size = size;
        space->round->clique_start[space->survey[vertex].signature] = start;
    }
}

static inline __attribute__((always_inline)) void
prefetch_cliques(const RoundSpace *space, const uint32_t *mark, const int32_t *neighbour)
{
    const int32_t fate = space->fate[neighbour[MIDDLE_AHEAD]];
    const int32_t *clique = space->round->cliques + greater(PICKED - fate, 0);
    __builtin_prefetch(&space->fate[neighbour[FAR_AHEAD]]);
    __builtin_prefetch(&mark[greater(fate, 0)]);
    __builtin_prefetch(clique);
    __builtin_prefetch(clique + LINE_INDICES - 1);
}

/* Writes a kept vertex's neighbours in the next graph: its kept ones, and the members of its
 * cliques. Returns their number, and may write one more, since the loops avoid branches. */
static int32_t gather_neighbours(const RoundSpace *space, Scratch *scratch, int32_t vertex,
                                 int32_t *out)
{
    const Graph graph = space->graph;
    const int32_t *fate = space->fate;
    const int32_t self = fate[vertex];
    int32_t *touching = scratch->list, count = 0, clique_count = 0;
    uint32_t *mark = scratch->mark;
    const uint32_t stamp = new_stamp(space, scratch);
    for (int64_t edge = graph.start[vertex]; edge < graph.start[vertex + 1]; edge++) {
        if (edge < space->end_of_prefetching)
            prefetch_cliques(space, mark, &graph.neighbour[edge]);
        const int32_t other = fate[graph.neighbour[edge]];
        mark[other >= 0 ? other : self] = stamp; /* so itself too, if it has a clique */
        out[count] = other;
        count += other >= 0;
        touching[clique_count] = PICKED - other;
        clique_count += other <= PICKED;
    }
    for (int32_t c = 0; c < clique_count; c++) {
        const Clique *clique = clique_at(space->round, touching[c]);
        for (int32_t i = 0, size = clique->size; i < size; i++) {
            const int32_t other = out[count] = clique->member[i];
            count += mark[other] != stamp;
            mark[other] = stamp;
        }
    }
    return count;
}

/* For now, each start counts from its part. The room reserved is often twice what is used, so a
 * worker that had the part before goes on where that ended, and touches fewer pages. */
static void gather_part(void *context, LoopPart part)
{
    RoundSpace *space = context;
    Scratch *scratch = &space->scratch[part.worker];
    Part *own = &space->parts[part.index];
    if (own == scratch->following)
        own->gathered = own[-1].gathered + own[-1].edges;
    scratch->following = own + 1;
    int32_t *out = space->gathered + own->gathered;
    int64_t edges = 0;
    for (int32_t vertex = part.first; vertex < part.end; vertex++) {
        if (!may_continue(part, vertex, graph_degree(&space->graph, vertex)))
            return;
        if (space->fate[vertex] < 0)
            continue;
        space->next.start[space->fate[vertex]] = edges;
        edges += gather_neighbours(space, scratch, vertex, out + edges);
    }
    own->edges = edges;
}

static SDSStatus reserve_room(RoundSpace *space)
{
    for (int32_t worker = 0; worker < space->crew.workers; worker++)
        space->scratch[worker].following = NULL;
    int64_t total = 0;
    for (int32_t index = 0; index < space->part_count; index++) {
        Part *part = &space->parts[index];
        for (int32_t worker = 0; worker < space->crew.workers; worker++) {
            part->edges += space->scratch[worker].added[index];
            space->scratch[worker].added[index] = 0;
        }
        part->gathered = total;
        total += lesser(part->edges, (int64_t)part->own.kept * space->next.n) + 1;
    }
    if (total > space->gathered_room) {
        sds_pool_release(space->pool, space->gathered);
        space->gathered = POOL_ARRAY(space->pool, int32_t, space->gathered_room = total);
    }
    return space->pool->status;
}

static void close_gap(void *context, LoopPart loop_part)
{
    const RoundSpace *space = context;
    const Part part = space->parts[loop_part.index];
    memcpy(space->next.neighbour + part.first, space->gathered + part.gathered,
           (size_t)part.edges * sizeof(int32_t));
    for (int32_t i = 0; i < part.own.kept; i++)
        space->next.start[part.before.kept + i] += part.first;
}

/* The new edges overwrite the old ones, if they are no more. */
SDSStatus sds_build_next_graph(RoundSpace *space)
{
    Pool *pool = &space->reduction->pool;
    SDS_TRY(share_vertices(space, list_cliques));
    SDS_TRY(sds_check_interrupt(&space->crew));
    SDS_TRY(reserve_room(space));
    SDS_TRY(share_vertices(space, gather_part));
    int64_t edges = 0;
    for (Part *part = space->parts; part < space->parts + space->part_count; part++) {
        part->first = edges;
        edges += part->edges;
    }
    space->next.start[space->next.n] = edges;
    space->next.neighbour = space->graph.neighbour;
    if (edges > space->graph.start[space->graph.n]) {
        sds_pool_release(pool, space->graph.neighbour);
        space->next.neighbour = POOL_ARRAY(pool, int32_t, edges);
        SDS_TRY(pool->status);
    }
    return share_vertices(space, close_gap);
}
