#include "analysis/ordering/reduction.h"

#include "analysis/arrays.h"
#include "analysis/transposition.h"

/* The rounds end when one adds this share to the edges. That happens in a mesh, where going on
 * would thicken the separators. */
enum { MOST_GROWTH_PERCENT = 10 };

/* With more vertices, a graph outgrows the caches. */
enum { LARGE_GRAPH = 1 << 15 };

typedef struct {
    PickLimits limits;
    int32_t least_progress_percent;
} Rule;

/* Power grids have their least flops near a border of 16. Halving a path doubles its borders, which
 * costs nothing only while the fronts are tiny. A round that takes under a quarter of the vertices
 * is slower than minimum degree, but still faster than METIS. */
static const Rule rules[] = {[REDUCE_TWINS] = {{{0, 0}, {0, 0}}, 100},
                             [REDUCE_WORK] = {{{16, 48}, {16, 48}}, 25},
                             [REDUCE_DEPTH] = {{{16, INT32_MAX}, {16, INT32_MAX}}, 2}};

/* Minimum degree jumps about, mostly on one thread, and is much slower on a large graph.
 * More rounds then pay, if the graph is so like a tree that most of its columns have gone. In a
 * mesh they would add to the flops. */
static Rule choose_rule(ReductionAim aim, const Reduction *reduction, int32_t columns)
{
    const bool goes_further = aim == REDUCE_WORK && reduction->graph.n > LARGE_GRAPH &&
                              reduction->eliminated > columns / 2;
    return goes_further ? (Rule){{{24, 100}, rules[aim].limits.tied}, 10} : rules[aim];
}

/* After a round that began with so many vertices. A band or a regular mesh is cheap only at its
 * rim, where minimum degree must start. A network has cheap vertices all over. */
static bool is_large_network(const Reduction *reduction, int32_t columns, int64_t vertices)
{
    enum { LEAST_PROGRESS_PERCENT = 3 };
    return reduction->graph.n > LARGE_GRAPH && reduction->eliminated > columns - columns / 4 &&
           100 * (vertices - reduction->graph.n) >= LEAST_PROGRESS_PERCENT * vertices;
}

static void *shrunk(Pool *pool, void *roomy, int64_t count, size_t element_bytes)
{
    void *exact = sds_pool_upload(pool, roomy, count, element_bytes, NULL);
    sds_pool_release(pool, roomy);
    return exact;
}

/* What is left may lie in the first graph's arrays, which would stay beside the search's memory. */
static SDSStatus shrink_arrays(Reduction *reduction, int32_t first_vertices, int64_t first_edges)
{
    Pool *pool = &reduction->pool;
    Graph *graph = &reduction->graph;
    if (graph->start[graph->n] < first_edges / 2)
        graph->neighbour = shrunk(pool, graph->neighbour, graph->start[graph->n], sizeof(int32_t));
    if (graph->n < first_vertices / 2) {
        graph->start = shrunk(pool, graph->start, (int64_t)graph->n + 1, sizeof(int64_t));
        graph->weight = shrunk(pool, graph->weight, graph->n, sizeof(int32_t));
        reduction->members = shrunk(pool, reduction->members, graph->n, sizeof(Members));
    }
    return pool->status;
}

static SDSStatus run_rounds(const Crew *crew, ReductionAim aim, Pool *scratch, Reduction *reduction)
{
    const Graph *graph = &reduction->graph;
    RoundSpace *space = NULL;
    SDS_TRY(sds_round_space_open(crew, reduction, scratch, &space));
    for (const int32_t columns = graph->n; graph->n > 0;) {
        const int64_t vertices = graph->n, edges = graph->start[graph->n];
        const Rule rule = choose_rule(aim, reduction, columns);
        SDS_TRY(sds_run_round(space, rule.limits));
        reduction->is_large_network = is_large_network(reduction, columns, vertices);
        if (100 * (vertices - graph->n) < rule.least_progress_percent * vertices ||
            100 * (graph->start[graph->n] - edges) > MOST_GROWTH_PERCENT * edges)
            break;
    }
    /* METIS does not look for twins by itself. */
    if (aim == REDUCE_DEPTH && graph->n > 0)
        SDS_TRY(sds_run_round(space, rules[REDUCE_TWINS].limits));
    sds_release_spare_graph(space);
    return SDS_OK;
}

static void start_members(void *context, LoopPart part)
{
    const Reduction *reduction = context;
    for (int32_t column = part.first; column < part.end; column++) {
        reduction->graph.weight[column] = 1;
        reduction->members[column] = (Members){column, column};
        reduction->next_member[column] = NO_INDEX;
    }
}

SDSStatus sds_reduce(const Crew *crew, const Pattern *pattern, ReductionAim aim,
                     const Ordering *ordering, Reduction *reduction)
{
    *reduction = (Reduction){.order = ordering->order, .length = ordering->length};
    SDS_TRY(sds_graph_of_pattern(crew, pattern, &reduction->pool, &reduction->graph));
    reduction->graph.weight = POOL_ARRAY(&reduction->pool, int32_t, pattern->n);
    reduction->members = POOL_ARRAY(&reduction->pool, Members, pattern->n);
    reduction->next_member = POOL_ARRAY(&reduction->pool, int32_t, pattern->n);
    SDS_TRY(reduction->pool.status);
    SDS_TRY(share_loop(crew, pattern->n, start_members, reduction));
    Pool scratch = {0};
    const int64_t edges = reduction->graph.start[pattern->n];
    const SDSStatus status = run_rounds(crew, aim, &scratch, reduction);
    sds_pool_free(&scratch);
    return status == SDS_OK ? shrink_arrays(reduction, pattern->n, edges) : status;
}

typedef struct {
    const Reduction *reduction;
    const EliminationTree *core;
    const Ordering *ordering;
    int32_t *first_place; /* of each node of the core, and of its end */
    int32_t *position;
    const Round *round;
} Linking;

static void place_core(void *context, LoopPart part)
{
    const Linking *self = context;
    for (int32_t node = part.first; node < part.end; node++)
        eliminate_members(self->reduction, self->core->vertex[node], self->first_place[node],
                          self->core->length[node]);
}

/* Within a vertex, each column's parent is the next. */
static void link_twins(void *context, LoopPart part)
{
    const Linking *self = context;
    for (int32_t place = part.first; place < part.end; place++) {
        self->position[self->ordering->order[place]] = place;
        self->ordering->parent[place] = place + 1;
    }
}

/* A picked vertex's parent is the first of its clique to go. */
static void link_picks(void *context, LoopPart part)
{
    const Linking *self = context;
    const Round *round = self->round;
    for (int32_t pick = part.first; pick < part.end; pick++) {
        const Clique *clique = clique_at(round, round->clique_start[pick]);
        int32_t parent = INT32_MAX;
        for (int32_t i = 0; i < clique->size; i++)
            parent =
                (int32_t)lesser(parent, self->position[round->first_column[clique->member[i]]]);
        self->ordering->parent[clique->last_place] = clique->size > 0 ? parent : NO_INDEX;
    }
}

SDSStatus sds_complete_ordering(const Crew *crew, Reduction *reduction, const EliminationTree *core,
                                const Ordering *ordering)
{
    int32_t *first_place = POOL_ARRAY(&reduction->pool, int32_t, (int64_t)core->n + 1);
    SDS_TRY(reduction->pool.status);
    Linking linking = {reduction, core, ordering, .first_place = first_place};
    first_place[0] = reduction->eliminated;
    for (int32_t node = 0; node < core->n; node++)
        first_place[node + 1] = first_place[node] + reduction->graph.weight[core->vertex[node]];
    SDS_TRY(share_loop(crew, core->n, place_core, &linking));
    linking.position = reduction->next_member; /* those lists have served */
    SDS_TRY(share_loop(crew, first_place[core->n], link_twins, &linking));
    for (int32_t node = 0; node < core->n; node++)
        ordering->parent[first_place[node + 1] - 1] =
            core->parent[node] == NO_INDEX ? NO_INDEX : first_place[core->parent[node]];
    for (linking.round = reduction->last_round; linking.round;
         linking.round = linking.round->earlier)
        SDS_TRY(share_loop(crew, linking.round->picked, link_picks, &linking));
    return sds_check_interrupt(crew);
}
