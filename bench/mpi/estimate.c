/* What more ranks would gain in a refactorization, by the model in src/mpi/mapping.c. Nothing is
 * factored or timed. Of the default order and `nd`, it takes the one that would end sooner. The
 * speed-up is over the default order on one rank.
 *
 *     PROGRAM MATRIX [RANKS...] */
#include <math.h>

#include "analysis/cost.h"
#include "analysis/symbolic.h"
#include "api/solver.h"
#include "mpi/mapping.h"
#include "output/messages.h"

enum { ORDERS = 2, MOST_RANKS = 1 << 20 };

static SDSStatus build_tree(SDSSolver *solver, const char *order, FrontTree *tree)
{
    const Reordering *reordering = &solver->reordering;
    Team *team = NULL;
    SDS_TRY(sds_set_param(solver, "threads", SDS_TEXT, "1", 0));
    SDS_TRY(sds_set_param(solver, "reordering_alg", SDS_TEXT, order, 0));
    SDS_TRY(sds_execute(solver, SDS_PHASE_REORDERING, NULL));
    SDS_TRY(sds_team_create(1, 0, &team));
    const Crew crew = sds_crew(team, &reordering->tuning, pattern_entries(&solver->pattern));
    const SDSStatus status =
        sds_fronts_build(&crew, &solver->pattern, &reordering->ordering, &reordering->tuning, tree);
    sds_team_destroy(team);
    return status;
}

/* The most entries on any rank, over those of L. A contribution block takes room both on the rank
 * that makes it and on the one that adds it up. */
static double largest_share(const Mapping *mapping, int32_t ranks, bool with_blocks)
{
    static double held[MOST_RANKS];
    double total = 0, largest = 0;
    memset(held, 0, ranks * sizeof *held);
    for (const MappedPart *part = mapping->parts; part < mapping->parts + mapping->count; part++) {
        total += (double)part->entries;
        held[part->rank] += (double)part->entries;
        if (with_blocks && part->parent != NO_PART) {
            const double block = (double)front_entries(part->border_rows, 0);
            held[part->rank] += block;
            held[mapping->parts[part->parent].rank] += block;
        }
    }
    for (int32_t rank = 0; rank < ranks; rank++)
        largest = fmax(largest, held[rank]);
    return largest / total;
}

static Status print_row(const FrontTree *trees, const char *const *methods, const char *text)
{
    char *end = NULL;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > MOST_RANKS)
        return complain(STATUS_INPUT, "'%s' is no number of ranks from 1 to %d", text, MOST_RANKS);
    const int32_t ranks = (int32_t)number;
    Mapping mappings[ORDERS] = {0};
    SDSStatus status = SDS_OK;
    for (int k = 0; k < ORDERS && status == SDS_OK; k++)
        status = sds_map_tree(&trees[k], ranks, &mappings[k]);
    const Mapping *best = &mappings[mappings[1].span < mappings[0].span];
    if (status == SDS_OK)
        printf("| %d | %s | %.4g | %.1f | %d | %.3g | %.3g |\n", ranks, methods[best - mappings],
               1e-6 * best->span, mappings[0].work / best->span, best->count,
               largest_share(best, ranks, false), largest_share(best, ranks, true));
    for (int k = 0; k < ORDERS; k++)
        sds_pool_free(&mappings[k].pool);
    return check_library(status);
}

int main(int count, char **arguments)
{
    if (count < 2)
        return complain(STATUS_INPUT, "usage: %s MATRIX [RANKS...]", arguments[0]);
    static SparseMatrix a;
    static SDSSolver *solver;
    static FrontTree trees[ORDERS];
    FileError error;
    TRY(check_file(read_pattern(arguments[1], &a, &error), &error));
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = a.n,
                              .nnz = a.nnz,
                              .rows = a.rows,
                              .columns = a.starts,
                              .format = SDS_CSC,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64};
    TRY(check_library(sds_create(&matrix, SDS_SYMMETRIC, SDS_BACKEND_CPU, NULL, &solver)));
    const char *methods[ORDERS] = {"auto", "nd"};
    for (int k = 0; k < ORDERS; k++) {
        TRY(check_library(build_tree(solver, methods[k], &trees[k])));
        methods[k] = solver->reordering.method;
    }
    printf("| Ranks | Order | Span, ms | Speed-up | Parts | Largest share of L | With blocks |\n"
           "| --- | --- | --- | --- | --- | --- | --- |\n");
    char *usual[] = {"1", "4", "64", "1024", NULL};
    for (char **ranks = count > 2 ? arguments + 2 : usual; *ranks; ranks++)
        TRY(print_row(trees, methods, *ranks));
    return STATUS_OK;
}
