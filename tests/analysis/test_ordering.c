/* Orders are valid for any graph, good for typical ones, and the same on any number of threads. */
#include <pthread.h>

#include "analyze.h"

typedef struct {
    int64_t entries;
    double flops;
    int32_t longest_path; /* in pivots */
} Quality;

static Quality quality_of(const TestMatrix *matrix, OrderRequest request)
{
    SDSTuning tuning = default_tuning();
    tuning.amalgamation_zeros = 16; /* the bounds on paths below are for fronts of this size */
    FrontTree tree = tree_of(matrix, order_of(matrix, request), tuning);
    Quality quality = {.entries = tree.exact_nnz, .flops = tree.flops};
    int32_t *path = TEST_ARRAY(int32_t, tree.count);
    for (int32_t front = tree.count - 1; front >= 0; front--) {
        const int32_t parent = tree.parent[front];
        path[front] = front_pivots(&tree, front) + (parent == NO_FRONT ? 0 : path[parent]);
        if (path[front] > quality.longest_path)
            quality.longest_path = path[front];
    }
    sds_pool_free(&tree.pool);
    return quality;
}

static const OrderRequest ON_CPU = {0}, ON_GPU = {.for_gpu = true};
static const OrderRequest BY_NATURAL = {.method = ORDERING_NATURAL};
static const OrderRequest BY_AMD = {.method = ORDERING_AMD}, BY_METIS = {.method = ORDERING_METIS};

/* Each vertex becomes `size` twins. */
static TestMatrix with_twins(TestMatrix matrix, int32_t size)
{
    TestMatrix result = matrix_diagonal(matrix.n * size);
    for (int32_t k = 0; k < matrix.nnz; k++)
        for (int32_t i = 0; i < size; i++)
            for (int32_t j = 0; j < (k < matrix.n ? i : size); j++)
                matrix_add(&result, matrix.rows[k] * size + i, matrix.columns[k] * size + j, 1);
    return result;
}

/* Each vertex gets two leaves, so that the first round takes most of the columns. */
static TestMatrix with_leaves(TestMatrix matrix)
{
    TestMatrix result = matrix_diagonal(3 * matrix.n);
    for (int32_t k = matrix.n; k < matrix.nnz; k++)
        matrix_add(&result, matrix.rows[k], matrix.columns[k], 1);
    for (int32_t leaf = matrix.n; leaf < result.n; leaf++)
        matrix_add(&result, leaf, leaf % matrix.n, 1);
    return result;
}

static TestMatrix copies_of(TestMatrix matrix, int32_t count)
{
    TestMatrix result = matrix_diagonal(matrix.n * count);
    for (int32_t first = 0; first < result.n; first += matrix.n)
        for (int32_t k = matrix.n; k < matrix.nnz; k++)
            matrix_add(&result, first + matrix.rows[k], first + matrix.columns[k], 1);
    return result;
}

static TestMatrix band(int32_t n, int32_t width)
{
    TestMatrix matrix = matrix_diagonal(n);
    for (int32_t row = 0; row < n; row++)
        for (int32_t column = row > width ? row - width : 0; column < row; column++)
            matrix_add(&matrix, row, column, 1);
    return matrix;
}

static TestMatrix complete_bipartite(int32_t half)
{
    TestMatrix matrix = matrix_diagonal(2 * half);
    for (int32_t k = 0; k < half * half; k++)
        matrix_add(&matrix, half + k / half, k % half, 1);
    return matrix;
}

Test(ordering, is_a_permutation_for_any_graph)
{
    Random random = {4};
    const TestMatrix matrices[] = {matrix_diagonal(0),
                                   matrix_diagonal(1),
                                   matrix_diagonal(500),
                                   matrix_path(2),
                                   matrix_dense(200),
                                   matrix_arrow(3000),
                                   complete_bipartite(100),
                                   matrix_random(700, 1, &random),
                                   matrix_random(400, 20, &random),
                                   copies_of(matrix_dense(3), 2000),
                                   copies_of(complete_bipartite(18), 12),
                                   copies_of(matrix_grid(8, 8, 8), 3),
                                   with_twins(matrix_grid(15, 15, 1), 5),
                                   matrix_least_squares(3000, 200, 20, &random),
                                   matrix_least_squares(900, 200, 20, &random),
                                   matrix_scenarios(300, 9, 30),
                                   matrix_random(600, 150, &random)};
    for (int32_t m = 0; m < COUNT_OF(matrices); m++) {
        const TestMatrix matrix = shuffled(&matrices[m], &random);
        for (OrderingMethod method = ORDERING_AUTO; method <= ORDERING_NATURAL; method++)
            order_of(&matrix, (OrderRequest){.method = method, .for_gpu = m % 2, .threads = 2});
    }
}

/* Under dense rows, minimum degree absorbs elements whose parents it cannot know yet: some that are
 * empty, and in some trials more than it has room to remember. */
Test(ordering, comes_with_its_tree_under_dense_rows)
{
    Random random = {21};
    for (int32_t trial = 0; trial < 200; trial++) {
        const int32_t n = 300 + random_below(&random, 400), dense = 1 + trial % 4;
        TestMatrix matrix = matrix_diagonal(n);
        for (int32_t k = random_below(&random, trial % 2 ? 2 * n : 20); k > 0; k--) {
            const int32_t row = 1 + random_below(&random, n - 1);
            matrix_add(&matrix, row, random_below(&random, row), 1);
        }
        for (int32_t row = n - dense; row < n; row++)
            for (int32_t column = random_below(&random, n); column < row; column++)
                matrix_add(&matrix, row, column, 1);
        order_of(&matrix, BY_AMD);
    }
}

Test(ordering, makes_no_fill_where_none_is_needed)
{
    Random random = {5};
    const TestMatrix matrices[] = {matrix_arrow(5000), copies_of(matrix_dense(40), 30),
                                   copies_of(matrix_arrow(30), 100)};
    for (int32_t m = 0; m < COUNT_OF(matrices); m++) {
        const TestMatrix matrix = shuffled(&matrices[m], &random);
        cr_assert_eq(quality_of(&matrix, BY_AMD).entries, matrix.nnz, "matrix %d", m);
        cr_assert_leq(quality_of(&matrix, ON_CPU).entries, matrix.nnz * 1.1, "matrix %d", m);
    }
}

Test(ordering, does_not_take_a_wide_band_for_dense_rows)
{
    Random random = {6};
    const TestMatrix plain = band(600, 150), matrix = shuffled(&plain, &random);
    cr_assert_leq(quality_of(&matrix, BY_AMD).entries, matrix.nnz * 1.1);
    cr_assert_leq(quality_of(&matrix, ON_CPU).entries, matrix.nnz * 1.1);
}

Test(ordering, puts_full_rows_last)
{
    TestMatrix matrix = matrix_path(15000);
    for (int32_t full = 700; full < matrix.n; full += 1500)
        for (int32_t column = 0; column < matrix.n; column++)
            matrix_add(&matrix, full, column, 1);
    const double allowed = 1.1 * (double)quality_of(&matrix, BY_AMD).entries;
    cr_assert_leq(allowed, 1.1 * 12 * matrix.n);
    cr_assert_leq(quality_of(&matrix, ON_CPU).entries, allowed);
    cr_assert_leq(quality_of(&matrix, ON_GPU).entries, allowed);
}

/* The shared rows are past the limit for dense ones only in the largest. */
Test(ordering, is_guided_by_rows_however_dense)
{
    for (int32_t count = 150; count <= 2400; count *= 4) {
        const TestMatrix matrix = matrix_scenarios(count, 20, 40);
        const double in_turn = (double)quality_of(&matrix, BY_NATURAL).entries;
        cr_assert_leq(quality_of(&matrix, ON_CPU).entries, 0.65 * in_turn, "%d", count);
        cr_assert_leq(quality_of(&matrix, ON_GPU).entries, 0.65 * in_turn, "%d", count);
        cr_assert_leq(quality_of(&matrix, BY_AMD).entries, 0.65 * in_turn, "%d", count);
    }
}

Test(ordering, orders_a_mesh_under_full_rows_as_well_as_without)
{
    enum { SIDE = 60, FULL = 30 };
    const TestMatrix mesh = matrix_grid(SIDE, SIDE, 1);
    TestMatrix matrix = matrix_scenarios(mesh.n, 1, FULL);
    for (int32_t k = mesh.n; k < mesh.nnz; k++)
        matrix_add(&matrix, mesh.rows[k], mesh.columns[k], 1);
    const int64_t in_mesh = quality_of(&matrix, BY_AMD).entries - (int64_t)FULL * matrix.n;
    cr_assert_leq(in_mesh, 1.15 * (double)quality_of(&mesh, BY_AMD).entries);
}

/* The full rows become twins, whose fill for each column looks small. */
Test(ordering, puts_the_factors_of_a_factor_model_last)
{
    enum { FACTORS = 300 };
    for (int32_t assets = 450; assets <= 3600; assets *= 2) {
        const TestMatrix matrix = matrix_scenarios(assets, 1, FACTORS);
        const double factors_last = (double)quality_of(&matrix, BY_NATURAL).entries;
        cr_assert_leq(quality_of(&matrix, BY_AMD).entries, 1.05 * factors_last, "%d", assets);
    }
}

/* The residuals come first, and each touches some parameters in a window that slides over them. */
static TestMatrix sliding_fit(int32_t residuals, int32_t touched, int32_t window,
                              int32_t parameters, Random *random)
{
    TestMatrix matrix = matrix_diagonal(residuals + parameters);
    const int32_t stride = window / touched;
    for (int32_t residual = 0; residual < residuals; residual++) {
        const int32_t first = residuals + residual * (parameters - window) / residuals;
        for (int32_t k = 0; k < touched; k++)
            matrix_add(&matrix, first + k * stride + random_below(random, stride), residual, 1);
    }
    return matrix;
}

/* A parameter in hundreds of cliques has a degree far under its bound. If that made its turn late,
 * the band would be entered from its middle. The natural order takes it from an end. */
Test(ordering, takes_a_band_of_dense_rows_from_its_ends)
{
    Random random = {8};
    for (int32_t parameters = 800; parameters <= 3200; parameters += 400) {
        const TestMatrix matrix = sliding_fit(8000, 40, 120, parameters, &random);
        const int64_t fill = quality_of(&matrix, BY_AMD).entries - matrix.nnz;
        const int64_t from_an_end = quality_of(&matrix, BY_NATURAL).entries - matrix.nnz;
        cr_assert_leq(fill, 1.45 * (double)from_an_end, "%d: %ld against %ld", parameters, fill,
                      from_an_end);
    }
}

static OrderingMethod method_for(const TestMatrix *matrix, int32_t factorizations)
{
    SDSTuning tuning = default_tuning();
    tuning.expected_factorizations = factorizations;
    Pattern pattern = pattern_of(matrix);
    OrderingMethod used = ORDERING_AUTO;
    ASSERT_OK(try_order(&pattern, (OrderRequest){.tuning = &tuning}, TEST_ARRAY(int32_t, matrix->n),
                        &used));
    sds_pool_free(&pattern.pool);
    return used;
}

Test(ordering, dissects_only_where_the_factorizations_repay_it)
{
    const TestMatrix matrix = matrix_grid(22, 22, 22);
    cr_assert_eq(method_for(&matrix, 1), ORDERING_AMD);
    cr_assert_eq(method_for(&matrix, 1000), ORDERING_ND);
}

static TestMatrix under_shared_rows(TestMatrix matrix, int32_t count)
{
    TestMatrix result = matrix_diagonal(matrix.n + count);
    for (int32_t k = matrix.n; k < matrix.nnz; k++)
        matrix_add(&result, matrix.rows[k], matrix.columns[k], 1);
    for (int32_t column = 0; column < matrix.n; column += 7)
        matrix_add(&result, matrix.n + column / 7 % count, column, 1);
    return result;
}

Test(ordering, dissects_under_a_shattering_separator_only_if_the_pieces_are_large)
{
    const TestMatrix paths = matrix_scenarios(900, 14, 700);
    const TestMatrix meshes = under_shared_rows(copies_of(matrix_grid(14, 14, 14), 20), 10);
    cr_assert_eq(method_for(&paths, 1000), ORDERING_AMD);
    cr_assert_eq(method_for(&meshes, 1000), ORDERING_ND);
}

Test(ordering, dissects_a_mesh_under_many_twins)
{
    enum { SIDE = 22, TWINS = 200 };
    const TestMatrix mesh = matrix_grid(SIDE, SIDE, SIDE);
    TestMatrix matrix = matrix_diagonal(mesh.n + TWINS);
    for (int32_t k = mesh.n; k < mesh.nnz; k++)
        matrix_add(&matrix, mesh.rows[k], mesh.columns[k], 1);
    for (int32_t twin = mesh.n; twin < matrix.n; twin++)
        for (int32_t column = mesh.n - SIDE * SIDE; column < twin; column++)
            matrix_add(&matrix, twin, column, 1);
    cr_assert_eq(method_for(&matrix, 1000), ORDERING_ND);
}

Test(ordering, is_as_good_as_metis_on_meshes)
{
    const TestMatrix matrices[] = {matrix_grid(120, 120, 1), matrix_grid(22, 22, 22),
                                   with_twins(matrix_grid(10, 10, 10), 3)};
    for (int32_t m = 0; m < COUNT_OF(matrices); m++) {
        const double allowed = 1.1 * (double)quality_of(&matrices[m], BY_METIS).entries;
        cr_assert_leq(quality_of(&matrices[m], ON_CPU).entries, allowed, "matrix %d", m);
        cr_assert_leq(quality_of(&matrices[m], ON_GPU).entries, allowed, "matrix %d", m);
    }
}

Test(ordering, takes_a_chain_from_both_ends_on_a_cpu_and_by_halving_on_a_gpu)
{
    const TestMatrix matrix = band(20000, 12);
    const Quality cpu = quality_of(&matrix, ON_CPU), gpu = quality_of(&matrix, ON_GPU);
    cr_assert_leq(cpu.entries, matrix.nnz * 1.01);
    cr_assert_leq(cpu.longest_path, matrix.n * 0.55);
    cr_assert_leq(gpu.longest_path, matrix.n / 50);
}

Test(ordering, adds_no_fill_to_a_long_chain_of_blocks_on_a_cpu)
{
    const TestMatrix matrix = with_leaves(with_twins(matrix_path(34000), 5));
    cr_assert_leq(quality_of(&matrix, ON_CPU).entries, matrix.nnz * 1.01);
}

/* Its first round leaves a large mesh whose vertices all have 18 neighbours. */
Test(ordering, is_no_worse_for_leaves_on_a_large_mesh)
{
    enum { SIDE = 33 };
    const int32_t steps[] = {1, SIDE, SIDE * SIDE}, n = SIDE * SIDE * SIDE;
    TestMatrix mesh = matrix_diagonal(n);
    for (int32_t vertex = 0; vertex < n; vertex++)
        for (int32_t a = 0; a < 3; a++) {
            matrix_add(&mesh, vertex, (vertex + steps[a]) % n, 1);
            matrix_add(&mesh, vertex, (vertex + steps[a] + steps[(a + 1) % 3]) % n, 1);
            matrix_add(&mesh, vertex, (vertex + n + steps[a] - steps[(a + 1) % 3]) % n, 1);
        }
    const TestMatrix leafy = with_leaves(mesh);
    cr_assert_leq(quality_of(&leafy, ON_CPU).flops, 1.2 * quality_of(&mesh, ON_CPU).flops);
}

/* Only the ends of a band are cheap, and the half of it that is nearest to vertex 0 has neither. */
Test(ordering, is_no_worse_for_a_band_with_leaves_that_is_numbered_from_its_middle)
{
    enum { N = 34000 };
    const TestMatrix from_end = band(N, 17);
    TestMatrix from_middle = matrix_diagonal(N);
    for (int32_t k = N; k < from_end.nnz; k++)
        matrix_add(&from_middle, (from_end.rows[k] + N / 2) % N, (from_end.columns[k] + N / 2) % N,
                   1);
    const TestMatrix one = with_leaves(with_leaves(from_middle)),
                     other = with_leaves(with_leaves(from_end));
    cr_assert_leq(quality_of(&one, ON_CPU).flops, 1.02 * quality_of(&other, ON_CPU).flops);
}

Test(ordering, halves_a_path_of_a_million_vertices)
{
    const TestMatrix matrix = matrix_path(1000000);
    const Quality quality = quality_of(&matrix, ON_GPU);
    cr_assert(quality.entries <= 3 * (int64_t)matrix.n && quality.longest_path < 200);
}

Test(ordering, is_the_same_on_any_number_of_threads)
{
    Random random = {11};
    const TestMatrix large = with_leaves(with_twins(matrix_grid(17000, 2, 1), 2));
    const TestMatrix network = with_leaves(matrix_grid(300, 300, 1));
    const TestMatrix matrices[] = {matrix_grid(100, 100, 1),
                                   matrix_grid(24, 24, 24),
                                   band(5000, 12),
                                   matrix_scenarios(400, 30, 20),
                                   large,
                                   network,
                                   shuffled(&large, &random)};
    for (int32_t m = 0; m < COUNT_OF(matrices); m++) {
        const int32_t *serial = order_of(&matrices[m], ON_CPU);
        for (int32_t threads = 2; threads <= 5; threads += 3)
            cr_assert(same_indices(order_of(&matrices[m], (OrderRequest){.threads = threads}),
                                   serial, matrices[m].n));
    }
}

Test(ordering, follows_the_seed_and_the_number_of_separators)
{
    const TestMatrix matrix = matrix_grid(90, 90, 1);
    SDSTuning tunings[2] = {default_tuning(), default_tuning()};
    tunings[0].nd_seed++;
    tunings[1].nd_nseps += 4;
    for (OrderingMethod method = ORDERING_ND; method <= ORDERING_METIS; method++) {
        const int32_t *usual = order_of(&matrix, (OrderRequest){.method = method});
        for (int32_t t = 0; t < COUNT_OF(tunings); t++) {
            const OrderRequest request = {.method = method, .tuning = &tunings[t]};
            cr_assert_not(same_indices(order_of(&matrix, request), usual, matrix.n));
        }
    }
}

typedef struct {
    pthread_t caller;
    int32_t calls, stop_at;
    bool on_another_thread;
} Countdown;

static int count_down(void *context)
{
    Countdown *countdown = context;
    countdown->on_another_thread |= !pthread_equal(pthread_self(), countdown->caller);
    return ++countdown->calls == countdown->stop_at;
}

/* The later stops come inside minimum degree, or METIS, which must be none the worse for them. */
Test(ordering, stops_whenever_the_callback_says_so)
{
    const TestMatrix matrix = matrix_grid(130, 130, 1);
    Pattern pattern = pattern_of(&matrix);
    int32_t *order = TEST_ARRAY(int32_t, matrix.n);
    for (OrderingMethod method = ORDERING_AUTO; method <= ORDERING_AMD; method++) {
        const int32_t *usual = order_of(&matrix, (OrderRequest){.method = method});
        for (int32_t stop_at = 1; stop_at <= 10; stop_at++) {
            Countdown countdown = {.caller = pthread_self(), .stop_at = stop_at};
            const OrderRequest request = {method, false,      1 + (stop_at < 3),
                                          NULL,   count_down, &countdown};
            OrderingMethod used;
            ASSERT_FAILS(try_order(&pattern, request, order, &used), SDS_ERROR_INTERRUPTED,
                         "interrupted");
            cr_assert(countdown.calls == stop_at && !countdown.on_another_thread);
        }
        cr_assert(
            same_indices(order_of(&matrix, (OrderRequest){.method = method}), usual, matrix.n));
    }
    sds_pool_free(&pattern.pool);
}
