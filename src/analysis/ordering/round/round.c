#include "analysis/ordering/round/space.h"

static SDSStatus add_round(RoundSpace *space, Tally total)
{
    Reduction *reduction = space->reduction;
    Pool *pool = &reduction->pool;
    if (!space->next_members) { /* no later graph has more vertices */
        space->next = (Graph){.start = POOL_ARRAY(pool, int64_t, (int64_t)total.kept + 1),
                              .weight = POOL_ARRAY(pool, int32_t, total.kept)};
        space->next_members = POOL_ARRAY(pool, Members, total.kept);
    }
    space->next.n = total.kept;
    space->round = POOL_ARRAY(pool, Round, 1);
    SDS_TRY(pool->status);
    *space->round = (Round){.earlier = reduction->last_round,
                            .picked = total.picked,
                            .clique_start = POOL_ARRAY(pool, int32_t, total.picked),
                            .cliques = POOL_ARRAY(pool, int32_t, total.clique_room + LINE_INDICES),
                            .first_column = POOL_ARRAY(pool, int32_t, total.kept)};
    reduction->last_round = space->round;
    return pool->status;
}

SDSStatus sds_run_round(RoundSpace *space, PickLimits limits)
{
    Reduction *reduction = space->reduction;
    const Graph graph = space->graph = reduction->graph;
    SDS_TRY(check_graph_size(graph.n, graph.start[graph.n]));
    SDS_TRY(sds_check_interrupt(&space->crew));
    space->limits = limits;
    space->end_of_prefetching = end_of_prefetching(graph.start[graph.n]);
    space->is_first = !reduction->last_round;
    space->part_shift = 0;
    while (space->part_shift < 30 && 1 << space->part_shift < part_size(&space->crew, graph.n))
        space->part_shift++;
    space->part_count = ((graph.n - 1) >> space->part_shift) + 1;

    Tally total;
    SDS_TRY(sds_choose_picks(space, &total));
    if (total.kept == graph.n)
        return SDS_OK;
    SDS_TRY(add_round(space, total));
    SDS_TRY(sds_settle_fates(space));
    SDS_TRY(sds_build_next_graph(space));

    Members *members = reduction->members;
    reduction->graph = space->next;
    reduction->members = space->next_members;
    reduction->eliminated += total.columns;
    space->next = graph;
    space->next_members = members;
    return SDS_OK;
}

void sds_release_spare_graph(RoundSpace *space)
{
    sds_pool_release(&space->reduction->pool, space->next.start);
    sds_pool_release(&space->reduction->pool, space->next.weight);
    sds_pool_release(&space->reduction->pool, space->next_members);
}

SDSStatus sds_round_space_open(const Crew *crew, Reduction *reduction, Pool *pool,
                               RoundSpace **opened)
{
    const int32_t n = reduction->graph.n;
    RoundSpace *space = *opened = POOL_ARRAY(pool, RoundSpace, 1);
    SDS_TRY(pool->status);
    *space = (RoundSpace){.crew = *crew,
                          .reduction = reduction,
                          .pool = pool,
                          .n = n,
                          .survey = POOL_ARRAY(pool, Survey, n),
                          .choice = POOL_ARRAY(pool, _Atomic uint8_t, n),
                          .fate = POOL_ARRAY(pool, int32_t, n),
                          .parts = POOL_ARRAY(pool, Part, lesser(n, MOST_PARTS))};
    space->crew.workers = (int32_t)lesser(crew->workers, MOST_WORKERS);
    space->scratch = POOL_ZEROS(pool, Scratch, space->crew.workers);
    for (int32_t worker = 0; space->scratch && worker < space->crew.workers; worker++) {
        space->scratch[worker].mark = POOL_ARRAY(pool, uint32_t, n);
        space->scratch[worker].list = POOL_ARRAY(pool, int32_t, n);
    }
    return pool->status;
}
