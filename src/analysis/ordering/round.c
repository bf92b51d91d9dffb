/* The loops over edges are shared among the crew. Those that decide in turn, such as between
 * neighbours that are equally cheap, read few edges and run on one thread. */
#include "analysis/ordering/round.h"

#include <string.h>

#include "analysis/arrays.h"

/* Each worker has a mark for each vertex, and more would only wait for memory. */
enum { MOST_WORKERS = 16, MOST_PARTS = 8 * MOST_WORKERS };

/* A vertex's fate is its number in the next graph, or MERGED, or PICKED less where its clique
 * starts. Until that is settled it is the twin that it joins, and then its Chance. */
enum { MERGED = -1, PICKED = -2 };
typedef enum { NONE, TIED, SURE } Chance;

enum { CLIQUE_HEADER = sizeof(Clique) / sizeof(int32_t) };

typedef struct {
    uint32_t signature; /* a hash of the vertex with its neighbours */
    int32_t border;     /* the weight of the neighbours; INT32_MAX once it is merged */
} Survey;

typedef struct {
    _Alignas(64) uint32_t stamp; /* the latest; 0 until the marks are cleared */
    uint32_t *mark;
    int32_t *touching;
    int64_t added[MOST_PARTS]; /* a bound on the edges that its cliques add to each part */
} Scratch;

/* The kept vertices of one part, and their edges in the next graph. */
typedef struct {
    int32_t first, end;
    int64_t first_edge, edges;
} Stretch;

struct RoundSpace {
    Crew crew;
    int32_t n;
    Survey *survey;
    int32_t *fate;
    Scratch *scratch; /* by worker */

    Graph graph, next;
    PickLimits limits;
    Round *round;
    int32_t part_shift;
    Stretch stretches[MOST_PARTS];
};

static uint32_t new_stamp(const RoundSpace *space, Scratch *scratch)
{
    if (scratch->stamp == 0 || scratch->stamp == UINT32_MAX) {
        memset(scratch->mark, 0, (size_t)space->n * sizeof *scratch->mark);
        scratch->stamp = 0;
    }
    return ++scratch->stamp;
}

static uint32_t scrambled(int32_t vertex)
{
    const uint32_t product = (uint32_t)vertex * 2654435761U;
    return product ^ (product >> 15);
}

static void survey_vertices(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    const Graph graph = space->graph;
    for (int32_t vertex = part.first; vertex < part.end && may_continue(part, vertex, 0);
         vertex++) {
        Survey survey = {scrambled(vertex), 0};
#pragma GCC unroll 1
        for (int64_t edge = graph.start[vertex]; edge < graph.start[vertex + 1]; edge++) {
            survey.signature += scrambled(graph.neighbour[edge]);
            survey.border += graph_weight(&graph, graph.neighbour[edge]);
        }
        space->survey[vertex] = survey;
    }
}

/* Twins are neighbours with the same other neighbours. Each joins the first of its kind. */
static void find_twins(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    const Graph graph = space->graph;
    const Survey *survey = space->survey;
    Scratch *scratch = &space->scratch[part.worker];
    uint32_t *mark = scratch->mark, stamp = 0;
    for (int32_t vertex = part.first, marked = NO_INDEX;
         vertex < part.end && may_continue(part, vertex, 0); vertex++) {
        const int32_t *neighbour = graph_neighbours(&graph, vertex);
        const int32_t degree = graph_degree(&graph, vertex);
        int32_t twin = vertex;
        /* Only an unweighted graph, which no round has changed, lists its neighbours in order. */
        for (int32_t i = 0; i < degree && (graph.weight || neighbour[i] < twin); i++)
            if (survey[neighbour[i]].signature == survey[vertex].signature)
                twin = (int32_t)lesser(twin, neighbour[i]);
        space->fate[vertex] = vertex;
        if (twin == vertex || graph_degree(&graph, twin) != degree)
            continue;
        if (twin != marked) {
            mark[marked = twin] = stamp = new_stamp(space, scratch);
            for (int32_t i = 0; i < degree; i++)
                mark[graph_neighbours(&graph, twin)[i]] = stamp;
        }
        int32_t same = 0;
        for (int32_t i = 0; i < degree; i++)
            same += mark[neighbour[i]] == stamp;
        if (same == degree)
            space->fate[vertex] = twin;
    }
}

static void merge_twins(const RoundSpace *space, Reduction *reduction)
{
    int32_t *weight = space->graph.weight;
    for (int32_t vertex = 0; vertex < space->graph.n; vertex++) {
        const int32_t twin = space->fate[vertex];
        if (twin == vertex)
            continue;
        weight[twin] += weight[vertex];
        space->survey[twin].border -= weight[vertex];
        space->survey[vertex].border = INT32_MAX;
        space->fate[vertex] = MERGED;
        reduction->next_member[reduction->members[twin].last] = reduction->members[vertex].first;
        reduction->members[twin].last = reduction->members[vertex].last;
    }
}

/* A cheap vertex goes if no neighbour has a smaller border, or the same and has gone already. */
static void find_chances(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    const Graph graph = space->graph;
    for (int32_t vertex = part.first; vertex < part.end && may_continue(part, vertex, 0);
         vertex++) {
        const int32_t border = space->survey[vertex].border;
        if (border == INT32_MAX)
            continue;
        space->fate[vertex] = NONE;
        if (border > space->limits.border ||
            (int64_t)border * graph.weight[vertex] > space->limits.entries)
            continue;
        int32_t least = INT32_MAX;
        for (int64_t edge = graph.start[vertex]; edge < graph.start[vertex + 1]; edge++)
            least = (int32_t)lesser(least, space->survey[graph.neighbour[edge]].border);
        space->fate[vertex] = least > border ? SURE : least == border ? TIED : NONE;
    }
}

static bool has_picked_neighbour(const RoundSpace *space, int32_t vertex)
{
    const Graph *graph = &space->graph;
    for (int64_t edge = graph->start[vertex]; edge < graph->start[vertex + 1]; edge++)
        if (space->fate[graph->neighbour[edge]] <= PICKED)
            return true;
    return false;
}

int32_t sds_eliminate_members(Reduction *reduction, int32_t vertex, int32_t length)
{
    for (int32_t column = reduction->members[vertex].first; column != NO_INDEX;
         column = reduction->next_member[column]) {
        reduction->order[reduction->eliminated] = column;
        reduction->length[reduction->eliminated++] = length--;
    }
    return reduction->eliminated - 1;
}

/* The arrays by vertex close up. A picked vertex leaves its last place in its survey. Returns the
 * room that the cliques need. */
static int32_t settle_fates(RoundSpace *space, Reduction *reduction)
{
    const Graph graph = space->graph;
    int32_t *fate = space->fate, kept = 0, picked = 0, room = 0;
    for (int32_t vertex = 0, part = 0; vertex < graph.n; part++) {
        const int64_t end = lesser((int64_t)(part + 1) << space->part_shift, graph.n);
        Stretch stretch = {.first = kept};
        for (; vertex < end; vertex++) {
            if (fate[vertex] == MERGED)
                continue;
            if (fate[vertex] == NONE ||
                (fate[vertex] == TIED && has_picked_neighbour(space, vertex))) {
                stretch.edges += graph_degree(&graph, vertex);
                graph.weight[kept] = graph.weight[vertex];
                reduction->members[kept] = reduction->members[vertex];
                fate[vertex] = kept++;
                continue;
            }
            Survey *survey = &space->survey[vertex];
            survey->border =
                sds_eliminate_members(reduction, vertex, survey->border + graph.weight[vertex]);
            survey->signature = picked++;
            fate[vertex] = PICKED - room;
            room += CLIQUE_HEADER + graph_degree(&graph, vertex);
        }
        stretch.end = kept;
        space->stretches[part] = stretch;
    }
    space->round->picked = picked;
    space->round->kept = kept;
    return room;
}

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

/* Writes a kept vertex's neighbours in the next graph: its kept ones, and the members of its
 * cliques. Returns their number, and may write one more, since the loops avoid branches. */
static int32_t gather_neighbours(const RoundSpace *space, Scratch *scratch, int32_t vertex,
                                 int32_t *out)
{
    const Graph graph = space->graph;
    const int32_t *fate = space->fate;
    const int32_t self = fate[vertex];
    int32_t *touching = scratch->touching, count = 0, clique_count = 0;
    uint32_t *mark = scratch->mark;
    const uint32_t stamp = new_stamp(space, scratch);
    for (int64_t edge = graph.start[vertex]; edge < graph.start[vertex + 1]; edge++) {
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

/* For now, each start counts from its stretch. */
static void gather_stretch(void *context, LoopPart part)
{
    RoundSpace *space = context;
    Stretch *stretch = &space->stretches[part.index];
    int32_t *out = space->next.neighbour + stretch->first_edge;
    int64_t edges = 0;
    for (int32_t vertex = part.first; vertex < part.end; vertex++) {
        if (!may_continue(part, vertex, graph_degree(&space->graph, vertex)))
            return;
        if (space->fate[vertex] < 0)
            continue;
        space->next.start[space->fate[vertex]] = edges;
        edges += gather_neighbours(space, &space->scratch[part.worker], vertex, out + edges);
    }
    stretch->edges = edges;
}

static int64_t reserve_stretches(RoundSpace *space, int32_t parts)
{
    int64_t total = 0;
    for (int32_t part = 0; part < parts; part++) {
        Stretch *stretch = &space->stretches[part];
        for (int32_t worker = 0; worker < space->crew.workers; worker++) {
            stretch->edges += space->scratch[worker].added[part];
            space->scratch[worker].added[part] = 0;
        }
        const int64_t complete = (int64_t)(stretch->end - stretch->first) * space->round->kept;
        stretch->first_edge = total;
        total += lesser(stretch->edges, complete) + 1;
    }
    return total;
}

static void close_gaps(const RoundSpace *space, int32_t parts)
{
    const Graph *next = &space->next;
    int64_t total = 0;
    for (const Stretch *stretch = space->stretches; stretch < space->stretches + parts; stretch++) {
        memmove(next->neighbour + total, next->neighbour + stretch->first_edge,
                (size_t)stretch->edges * sizeof(int32_t));
        for (int32_t vertex = stretch->first; vertex < stretch->end; vertex++)
            next->start[vertex] += total;
        total += stretch->edges;
    }
    next->start[next->n] = total;
}

static SDSStatus share(RoundSpace *space, PartJob *job)
{
    return sds_run_parts(&space->crew, space->graph.n, 1 << space->part_shift, job, space);
}

static SDSStatus build_next_graph(RoundSpace *space, int32_t room, Reduction *reduction)
{
    Pool *pool = &reduction->pool;
    Round *round = space->round;
    const int32_t parts = ((space->graph.n - 1) >> space->part_shift) + 1;
    round->cliques = POOL_ARRAY(pool, int32_t, room);
    round->clique_start = POOL_ARRAY(pool, int32_t, round->picked);
    round->first_column = POOL_ARRAY(pool, int32_t, round->kept);
    SDS_TRY(pool->status);
    for (int32_t vertex = 0; vertex < round->kept; vertex++)
        round->first_column[vertex] = reduction->members[vertex].first;
    round->earlier = reduction->last_round;
    reduction->last_round = round;
    SDS_TRY(share(space, list_cliques));
    SDS_TRY(sds_check_interrupt(&space->crew));

    space->next =
        (Graph){round->kept, POOL_ARRAY(pool, int64_t, (int64_t)round->kept + 1),
                POOL_ARRAY(pool, int32_t, reserve_stretches(space, parts)), space->graph.weight};
    SDS_TRY(pool->status);
    SDS_TRY(share(space, gather_stretch));
    close_gaps(space, parts);
    sds_pool_release(pool, space->graph.start);
    sds_pool_release(pool, space->graph.neighbour);
    reduction->graph = space->next;
    return SDS_OK;
}

SDSStatus sds_run_round(RoundSpace *space, PickLimits limits, Reduction *reduction)
{
    Graph *graph = &space->graph;
    *graph = reduction->graph;
    SDS_TRY(check_graph_size(graph->n, graph->start[graph->n]));
    SDS_TRY(sds_check_interrupt(&space->crew));
    space->limits = limits;
    space->part_shift = 0;
    while (space->part_shift < 30 && 1 << space->part_shift < part_size(&space->crew, graph->n) + 1)
        space->part_shift++;
    SDS_TRY(share(space, survey_vertices));
    SDS_TRY(share(space, find_twins));
    SDS_TRY(sds_check_interrupt(&space->crew));

    space->round = POOL_ARRAY(&reduction->pool, Round, 1);
    if (!graph->weight && (graph->weight = POOL_ARRAY(&reduction->pool, int32_t, graph->n)))
        fill_indices(graph->weight, graph->n, 1);
    SDS_TRY(reduction->pool.status);
    merge_twins(space, reduction);
    SDS_TRY(share(space, find_chances));
    const int32_t room = settle_fates(space, reduction);
    return space->round->kept < graph->n ? build_next_graph(space, room, reduction) : SDS_OK;
}

SDSStatus sds_round_space_open(const Crew *crew, int32_t n, Pool *pool, RoundSpace **opened)
{
    RoundSpace *space = *opened = POOL_ARRAY(pool, RoundSpace, 1);
    SDS_TRY(pool->status);
    *space = (RoundSpace){*crew, n, .survey = POOL_ARRAY(pool, Survey, n),
                          .fate = POOL_ARRAY(pool, int32_t, n)};
    space->crew.workers = (int32_t)lesser(crew->workers, MOST_WORKERS);
    space->scratch = POOL_ZEROS(pool, Scratch, space->crew.workers);
    for (int32_t worker = 0; space->scratch && worker < space->crew.workers; worker++) {
        space->scratch[worker].mark = POOL_ARRAY(pool, uint32_t, n);
        space->scratch[worker].touching = POOL_ARRAY(pool, int32_t, n);
    }
    return pool->status;
}
