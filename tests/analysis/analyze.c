#include "analyze.h"
#include "analysis/pattern_building.h"

#include "support/random_tuning.h"
#include "tuning/tuning.h"

SDSTuning default_tuning(void)
{
    SDSTuning tuning = {.size = sizeof tuning};
    ASSERT_OK(sds_default_tuning(SDS_BACKEND_CPU, &tuning));
    return tuning;
}

Pattern pattern_of(const TestMatrix *matrix)
{
    const SDSMatrix description = matrix_describe(matrix);
    Pattern pattern;
    ASSERT_OK(sds_pattern_build(&description, &pattern));
    return pattern;
}

static SDSTuning defaults_for(OrderRequest request)
{
    const Device gpu = {.threads_per_multiprocessor = 2048, .compute_capability = 90};
    SDSTuning tuning = automatic_tuning();
    sds_tuning_fill(&tuning, request.for_gpu ? &gpu : NULL);
    return tuning;
}

Crew crew_of(int32_t threads)
{
    Crew crew = {.workers = threads > 0 ? threads : 1};
    ASSERT_OK(sds_team_create(crew.workers, 0, &crew.team));
    return crew;
}

/* The tree that came with an order must be the one that its pattern gives. */
bool has_its_own_tree(const Pattern *pattern, const Ordering *ordering, Pool *pool)
{
    const Crew alone = {.workers = 1};
    EliminationTree given, found;
    return sds_column_tree(&alone, pattern, ordering, pool, &given) == SDS_OK &&
           sds_column_tree(&alone, pattern, &(Ordering){.order = ordering->order}, pool, &found) ==
               SDS_OK &&
           same_indices(given.vertex, found.vertex, pattern->n) &&
           same_indices(given.parent, found.parent, pattern->n) &&
           same_indices(given.length, found.length, pattern->n);
}

SDSStatus try_order(const Pattern *pattern, OrderRequest request, int32_t *order,
                    OrderingMethod *used)
{
    const SDSTuning tuning = request.tuning ? *request.tuning : defaults_for(request);
    OrderingOptions options = {request.method, request.for_gpu, &tuning, crew_of(request.threads)};
    options.crew.interrupted = request.interrupted;
    options.crew.interrupt_context = request.context;
    Pool pool = {0};
    Ordering ordering;
    SDSStatus status = sds_order(pattern, &options, &pool, &ordering, used);
    if (status == SDS_OK)
        memcpy(order, ordering.order, (size_t)pattern->n * sizeof *order);
    if (status == SDS_OK && !has_its_own_tree(pattern, &ordering, &pool))
        status = sds_fail(SDS_ERROR_INTERNAL, "method %d gives a wrong tree", request.method);
    sds_pool_free(&pool);
    sds_team_destroy(options.crew.team);
    return status;
}

void assert_permutation(const int32_t *order, int32_t n)
{
    bool *seen = TEST_ARRAY(bool, n);
    for (int32_t k = 0; k < n; k++) {
        if (order[k] < 0 || order[k] >= n || seen[order[k]])
            cr_assert_fail("the order has %d at %d of %d", order[k], k, n);
        seen[order[k]] = true;
    }
}

int32_t *order_of(const TestMatrix *matrix, OrderRequest request)
{
    Pattern pattern = pattern_of(matrix);
    int32_t *order = TEST_ARRAY(int32_t, matrix->n);
    OrderingMethod used = ORDERING_AUTO;
    ASSERT_OK(try_order(&pattern, request, order, &used));
    sds_pool_free(&pattern.pool);
    cr_assert(used != ORDERING_AUTO && (request.method == ORDERING_AUTO || used == request.method));
    assert_permutation(order, matrix->n);
    return order;
}

FrontTree tree_of(const TestMatrix *matrix, int32_t *order, SDSTuning tuning)
{
    if (!order)
        order = order_of(matrix, (OrderRequest){.method = ORDERING_NATURAL});
    Pattern pattern = pattern_of(matrix);
    FrontTree tree;
    const Crew crew = crew_of(tuning.threads);
    ASSERT_OK(sds_fronts_build(&crew, &pattern, &(Ordering){.order = order}, &tuning, &tree));
    sds_team_destroy(crew.team);
    sds_pool_free(&pattern.pool);
    return tree;
}

TestMatrix shuffled(const TestMatrix *matrix, Random *random)
{
    int32_t *name = TEST_ARRAY(int32_t, matrix->n);
    random_permutation(random, matrix->n, name);
    TestMatrix result = matrix_diagonal(matrix->n);
    for (int32_t k = matrix->n; k < matrix->nnz; k++)
        matrix_add(&result, name[matrix->rows[k]], name[matrix->columns[k]], 1);
    return result;
}
