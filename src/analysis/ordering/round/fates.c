/* Decides which vertices merge, which go and which stay. */
#include "analysis/arrays.h"
#include "analysis/ordering/round/space.h"

typedef enum { OPEN, STAYS, GOES, MERGES } Choice;

enum { CLIQUE_HEADER = sizeof(Clique) / sizeof(int32_t) };

static inline Choice choice_of(const RoundSpace *space, int32_t vertex)
{
    return atomic_load_explicit(&space->choice[vertex], memory_order_relaxed);
}

static inline void set_choice(const RoundSpace *space, int32_t vertex, Choice choice)
{
    atomic_store_explicit(&space->choice[vertex], choice, memory_order_relaxed);
}

static uint32_t scrambled(int32_t vertex)
{
    const uint32_t product = (uint32_t)vertex * 2654435761U;
    return product ^ (product >> 15);
}

static void survey_vertices(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    Graph graph = space->graph;
    graph.weight = space->is_first ? NULL : graph.weight;
    for (int32_t vertex = part.first; vertex < part.end && may_continue(part, vertex, 0);
         vertex++) {
        Survey survey = {scrambled(vertex), 0};
#pragma GCC unroll 1
        for (int64_t edge = graph.start[vertex]; edge < graph.start[vertex + 1]; edge++) {
            survey.signature += scrambled(graph.neighbour[edge]);
            survey.border += graph_weight(&graph, graph.neighbour[edge]);
        }
        space->survey[vertex] = survey;
        set_choice(space, vertex, OPEN);
    }
}

/* Lists the neighbours with the vertex's signature, descending; or none, if one is before it. */
static int32_t list_lookalikes(const RoundSpace *space, int32_t vertex, int32_t *list)
{
    const int32_t *neighbour = graph_neighbours(&space->graph, vertex);
    const uint32_t signature = space->survey[vertex].signature;
    const bool prefetches = space->graph.start[vertex + 1] <= space->end_of_prefetching;
    int32_t count = 0, least = space->is_first ? vertex : 0;
    for (int32_t i = graph_degree(&space->graph, vertex) - 1; i >= 0 && neighbour[i] >= least;
         i--) {
        if (prefetches)
            __builtin_prefetch(&space->survey[neighbour[i + FAR_AHEAD]]);
        if (space->survey[neighbour[i]].signature != signature)
            continue;
        if (neighbour[i] < vertex)
            return 0;
        int32_t place = count++;
        for (; place > 0 && list[place - 1] < neighbour[i]; place--)
            list[place] = list[place - 1];
        list[place] = neighbour[i];
        least = 0;
    }
    return count;
}

static int32_t count_marked_neighbours(const Graph *graph, int32_t vertex, const Scratch *scratch)
{
    int32_t count = 0;
    for (int64_t edge = graph->start[vertex]; edge < graph->start[vertex + 1]; edge++)
        count += scratch->mark[graph->neighbour[edge]] == scratch->stamp;
    return count;
}

static void absorb_twin(const RoundSpace *space, int32_t vertex, int32_t twin)
{
    Members *members = space->reduction->members;
    space->graph.weight[vertex] += space->graph.weight[twin];
    space->survey[vertex].border -= space->graph.weight[twin];
    space->survey[twin].border = INT32_MAX;
    space->reduction->next_member[members[vertex].last] = members[twin].first;
    members[vertex].last = members[twin].last;
}

/* Twins are neighbours with the same other neighbours. The first of a kind absorbs the rest, whose
 * weights and members nobody else reads. */
static void merge_twins(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    const Graph graph = space->graph;
    Scratch *scratch = &space->scratch[part.worker];
    for (int32_t vertex = part.first; vertex < part.end && may_continue(part, vertex, 0);
         vertex++) {
        int32_t count = list_lookalikes(space, vertex, scratch->list);
        if (count == 0)
            continue;
        const int32_t degree = graph_degree(&graph, vertex);
        const uint32_t stamp = new_stamp(space, scratch);
        scratch->mark[vertex] = stamp;
        for (int32_t i = 0; i < degree; i++)
            scratch->mark[graph_neighbours(&graph, vertex)[i]] = stamp;
        while (count > 0 && may_continue(part, count, degree)) {
            const int32_t twin = scratch->list[--count];
            if (graph_degree(&graph, twin) == degree &&
                count_marked_neighbours(&graph, twin, scratch) == degree)
                absorb_twin(space, vertex, twin);
        }
    }
}

static inline bool is_within(PickLimit limit, int32_t border, int32_t weight)
{
    return border <= limit.border && (int64_t)border * weight <= limit.entries;
}

/* A cheap vertex goes if no neighbour has a smaller border, and no earlier one with the same goes.
 * So its choice stays open while such a neighbour's is. */
static inline Choice choose(const RoundSpace *space, int32_t vertex)
{
    const Graph *graph = &space->graph;
    const Survey *survey = space->survey;
    const int32_t border = survey[vertex].border;
    if (border == INT32_MAX)
        return MERGES;
    if (!is_within(space->limits.any, border, graph->weight[vertex]))
        return STAYS;
    const int32_t *neighbour = graph_neighbours(graph, vertex),
                  degree = graph_degree(graph, vertex);
    int32_t least = INT32_MAX;
    const bool prefetches = graph->start[vertex + 1] <= space->end_of_prefetching;
    for (int32_t i = 0; i < degree; i++) {
        if (prefetches)
            __builtin_prefetch(&survey[neighbour[i + FAR_AHEAD]]);
        least = (int32_t)lesser(least, survey[neighbour[i]].border);
    }
    if (least != border || !is_within(space->limits.tied, border, graph->weight[vertex]))
        return least > border ? GOES : STAYS;
    uint32_t rivals = 0;
    for (int32_t i = 0; i < degree; i++)
        rivals |= (uint32_t)((neighbour[i] < vertex) & (survey[neighbour[i]].border == border))
                  << choice_of(space, neighbour[i]);
    return rivals & 1U << GOES ? STAYS : rivals & 1U << OPEN ? OPEN : GOES;
}

static inline void make_choice(const RoundSpace *space, int32_t vertex, Part *part)
{
    const Choice choice = choose(space, vertex);
    const int32_t stays = choice == STAYS, goes = choice == GOES;
    const int32_t degree = graph_degree(&space->graph, vertex);
    set_choice(space, vertex, choice);
    part->open_choices += choice == OPEN;
    part->edges += degree & -stays;
    part->own.kept += stays;
    part->own.picked += goes;
    part->own.columns += space->graph.weight[vertex] & -goes;
    part->own.clique_room += (CLIQUE_HEADER + degree) & -goes;
}

static void make_choices(void *context, LoopPart part)
{
    RoundSpace *space = context;
    Part counts = {0};
    for (int32_t vertex = part.first; vertex < part.end && may_continue(part, vertex, 0); vertex++)
        make_choice(space, vertex, &counts);
    space->parts[part.index] = counts;
}

/* Which are left open depends on the workers' timing, but what comes of them does not. */
static void make_open_choices(const RoundSpace *space, Part *part)
{
    const int32_t first = (int32_t)(part - space->parts) << space->part_shift;
    for (int32_t vertex = first, left = part->open_choices; left > 0; vertex++) {
        if (choice_of(space, vertex) == OPEN) {
            make_choice(space, vertex, part);
            left--;
        }
    }
}

SDSStatus sds_choose_picks(RoundSpace *space, Tally *total)
{
    SDS_TRY(share_vertices(space, survey_vertices));
    SDS_TRY(share_vertices(space, merge_twins));
    SDS_TRY(sds_check_interrupt(&space->crew));
    SDS_TRY(sds_run_parts_in_order(&space->crew, space->graph.n, 1 << space->part_shift,
                                   make_choices, space));
    *total = (Tally){0};
    for (Part *part = space->parts; part < space->parts + space->part_count; part++) {
        make_open_choices(space, part);
        part->before = *total;
        *total =
            (Tally){total->kept + part->own.kept, total->picked + part->own.picked,
                    total->columns + part->own.columns, total->clique_room + part->own.clique_room};
    }
    return SDS_OK;
}

static void settle_part(void *context, LoopPart part)
{
    const RoundSpace *space = context;
    const Reduction *reduction = space->reduction;
    const Graph graph = space->graph;
    int32_t *fate = space->fate;
    Tally so_far = space->parts[part.index].before;
    for (int32_t vertex = part.first; vertex < part.end; vertex++) {
        if (choice_of(space, vertex) == STAYS) {
            space->next.weight[so_far.kept] = graph.weight[vertex];
            space->next_members[so_far.kept] = reduction->members[vertex];
            space->round->first_column[so_far.kept] = reduction->members[vertex].first;
            fate[vertex] = so_far.kept++;
        } else if (choice_of(space, vertex) == GOES) {
            Survey *survey = &space->survey[vertex];
            const int32_t place = reduction->eliminated + so_far.columns;
            eliminate_members(reduction, vertex, place, survey->border + graph.weight[vertex]);
            *survey = (Survey){so_far.picked++, place + graph.weight[vertex] - 1};
            fate[vertex] = PICKED - so_far.clique_room;
            so_far.columns += graph.weight[vertex];
            so_far.clique_room += CLIQUE_HEADER + graph_degree(&graph, vertex);
        } else {
            fate[vertex] = MERGED;
        }
    }
}

SDSStatus sds_settle_fates(RoundSpace *space)
{
    return share_vertices(space, settle_part);
}
