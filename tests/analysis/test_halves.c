/* Minimum degree in two halves of a graph gives a true tree, as little fill as in one piece, and
 * the same order on any number of threads. */
#include "analysis/ordering/minimum_degree.h"
#include "analyze.h"

typedef struct {
    const Graph *graph;
    Ordering ordering;
    bool in_halves;
} Request;

static SDSStatus order_graph(Jobs *jobs, Job job)
{
    Request *request = job.context;
    const Graph *graph = request->graph;
    return request->in_halves ? sds_order_by_degree_in_halves(jobs, graph, &request->ordering)
                              : sds_order_by_degree(jobs, graph, graph->n, &request->ordering);
}

typedef struct {
    int32_t *order;
    double flops;
    bool has_tree;
} Result;

/* Checks the tree that comes with the order against the one that the graph gives. */
static Result order_by_degree(const TestMatrix *matrix, bool in_halves, int32_t threads)
{
    const int32_t n = matrix->n;
    const Crew crew = crew_of(threads);
    Pattern pattern = pattern_of(matrix);
    Graph graph;
    ASSERT_OK(sds_graph_of_pattern(&crew, &pattern, &pattern.pool, &graph));
    Request request = {&graph,
                       {TEST_ARRAY(int32_t, n), TEST_ARRAY(int32_t, n), TEST_ARRAY(int32_t, n), 0},
                       in_halves};
    ASSERT_OK(sds_jobs_run(&crew, threads, (Job){order_graph, &request, 0, 0}));
    Result result = {.order = request.ordering.order, .has_tree = request.ordering.parent != NULL};
    assert_permutation(result.order, n);
    cr_assert(has_its_own_tree(&pattern, &request.ordering, &pattern.pool));
    EliminationTree tree;
    ASSERT_OK(sds_column_tree(&crew, &pattern, &request.ordering, &pattern.pool, &tree));
    for (int32_t node = 0; node < n; node++)
        result.flops += (double)tree.length[node] * tree.length[node];
    sds_pool_free(&pattern.pool);
    sds_team_destroy(crew.team);
    return result;
}

/* Each vertex has edges to a few within `reach` before it. So has each hub, to hundreds. */
static TestMatrix network(int32_t n, int32_t edges, int32_t reach, int32_t hubs, Random *random)
{
    enum { HUB_EDGES = 260, HUB_REACH = 400 };
    TestMatrix matrix = matrix_diagonal(n);
    for (int32_t row = 1; row < n; row++) {
        const bool is_hub = random_below(random, n) < hubs;
        for (int32_t k = is_hub ? HUB_EDGES * 2 : random_below(random, edges + 1); k > 0; k--) {
            const int32_t span = (int32_t)lesser(row, is_hub ? HUB_REACH : reach);
            matrix_add(&matrix, row, row - 1 - random_below(random, span), 1);
        }
    }
    return matrix;
}

Test(halves, give_one_order_and_its_tree_on_any_number_of_threads)
{
    Random random = {5};
    int32_t cut = 0;
    for (int32_t trial = 0; trial < 60; trial++) {
        const int32_t n = trial < 20 ? 2 + trial : 1000 + random_below(&random, 3000);
        const TestMatrix matrix =
            network(n, trial % 7, 1 + random_below(&random, 30), trial % 3 * 2, &random);
        const Result alone = order_by_degree(&matrix, true, 1);
        const int32_t *order = alone.order;
        cr_assert(same_indices(order_by_degree(&matrix, true, 2 + trial % 2).order, order, n));
        cut += alone.has_tree && !same_indices(order_by_degree(&matrix, false, 1).order, order, n);
    }
    cr_assert_geq(cut, 30, "only %d graphs were cut and kept their trees", cut);
}

/* Its elements are long, so the halves use up their room for lists. */
Test(halves, leave_the_rest_to_one_thread_when_their_room_is_full)
{
    Random random = {7};
    const TestMatrix matrix = network(4000, 60, 100, 0, &random);
    const Result alone = order_by_degree(&matrix, true, 1);
    cr_assert(alone.has_tree);
    cr_assert(same_indices(order_by_degree(&matrix, true, 2).order, alone.order, matrix.n));
}

Test(halves, add_little_to_the_flops_of_a_network)
{
    Random random = {6};
    const TestMatrix matrix = network(20000, 4, 100, 0, &random);
    cr_assert_leq(order_by_degree(&matrix, true, 2).flops,
                  1.02 * order_by_degree(&matrix, false, 1).flops);
}

/* The leaves are next to the cut. A hub that went before them would join them all in a clique. */
Test(halves, do_not_eliminate_a_hub_before_its_leaves)
{
    enum { N = 2000, LEAVES = 150, AT_CUT = N / 2, HUB = AT_CUT + LEAVES + 1 };
    TestMatrix matrix = matrix_diagonal(N);
    for (int32_t vertex = 1; vertex <= AT_CUT; vertex++)
        matrix_add(&matrix, vertex, vertex - 1, 1);
    for (int32_t leaf = AT_CUT + 1; leaf < HUB; leaf++) {
        matrix_add(&matrix, leaf, AT_CUT, 1);
        matrix_add(&matrix, HUB, leaf, 1);
    }
    cr_assert_leq(order_by_degree(&matrix, true, 2).flops, 9.0 * N);
}
