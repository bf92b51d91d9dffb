/* The tree of fronts, against elimination on a dense array of flags. */
#include "analysis/arrays.h"
#include "analysis/elimination_tree.h"
#include "analyze.h"

/* filled[i * n + j], for i >= j, says whether L has that entry. */
static bool *eliminate_densely(const TestMatrix *matrix, const int32_t *position)
{
    const int32_t n = matrix->n;
    bool *filled = TEST_ARRAY(bool, (int64_t)n *n);
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t i = position[matrix->rows[k]], j = position[matrix->columns[k]];
        filled[i * n + j] = filled[j * n + i] = true;
    }
    for (int32_t k = 0; k < n; k++)
        for (int32_t i = k + 1; i < n; i++)
            for (int32_t j = k + 1; filled[i * n + k] && j <= i; j++)
                filled[i * n + j] |= filled[j * n + k];
    return filled;
}

static int32_t *positions_in(const int32_t *order, int32_t n)
{
    int32_t *position = TEST_ARRAY(int32_t, n);
    invert_permutation(order, n, position);
    return position;
}

static int64_t count_filled(const bool *filled, int32_t n)
{
    int64_t count = 0;
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = 0; j <= i; j++)
            count += filled[i * n + j];
    return count;
}

static int32_t checked_row_at(const FrontTree *tree, int32_t front, int32_t place)
{
    const int32_t pivots = front_pivots(tree, front);
    if (place < 0 || place >= front_rows(tree, front))
        return NO_INDEX;
    return place < pivots ? tree->first_pivot[front] + place
                          : tree->border[tree->border_start[front] + place - pivots];
}

/* The border is the later rows of L in the columns of the front's subtree, and each is in the
 * parent. */
static bool border_is_right(const FrontTree *tree, int32_t front, const bool *filled)
{
    int64_t slot = tree->border_start[front];
    int32_t first = front;
    while (tree->child_start[first] < tree->child_start[first + 1])
        first = tree->children[tree->child_start[first]];
    for (int32_t row = tree->first_pivot[front + 1]; row < tree->n; row++) {
        bool wanted = false;
        for (int32_t k = tree->first_pivot[first]; k < tree->first_pivot[front + 1]; k++)
            wanted |= filled[row * tree->n + k];
        if (!wanted)
            continue;
        if (slot == tree->border_start[front + 1] || tree->border[slot] != row ||
            checked_row_at(tree, tree->parent[front], tree->relative[slot]) != row)
            return false;
        slot++;
    }
    return slot == tree->border_start[front + 1] &&
           (tree->parent[front] == NO_FRONT) == (front_border(tree, front) == 0);
}

static bool entries_are_right(const FrontTree *tree, int32_t front, const TestMatrix *matrix,
                              const int32_t *position)
{
    for (int32_t k = tree->first_pivot[front]; k < tree->first_pivot[front + 1]; k++) {
        int32_t previous = k - 1;
        for (int32_t entry = tree->entry_start[k]; entry < tree->entry_start[k + 1]; entry++) {
            const int32_t row = checked_row_at(tree, front, tree->entry_row[entry]);
            const int32_t i = position[matrix->rows[tree->entry_source[entry]]];
            const int32_t j = position[matrix->columns[tree->entry_source[entry]]];
            if (row <= previous || !((i == row && j == k) || (i == k && j == row)))
                return false;
            previous = row;
        }
    }
    return true;
}

/* Going back from a front, each child's subtree comes whole, the last child's first. */
static bool is_postordered(const FrontTree *tree)
{
    int32_t *first_beneath = TEST_ARRAY(int32_t, tree->count), with_parent = 0;
    for (int32_t front = 0; front < tree->count; front++) {
        int32_t first = front;
        for (int32_t c = tree->child_start[front + 1] - 1; c >= tree->child_start[front]; c--) {
            if (tree->children[c] != first - 1 || tree->parent[first - 1] != front)
                return false;
            first = first_beneath[first - 1];
        }
        first_beneath[front] = first;
        with_parent += tree->parent[front] != NO_FRONT;
    }
    return tree->child_start[tree->count] == with_parent;
}

static bool totals_are_right(const FrontTree *tree)
{
    int64_t entries = 0, flops = 0;
    for (int32_t front = 0; front < tree->count; front++) {
        for (int64_t rows = front_rows(tree, front); rows > front_border(tree, front); rows--) {
            entries += rows;
            flops += rows * rows;
        }
    }
    return tree->lu_nnz == entries && tree->flops == (double)flops &&
           tree->first_pivot[tree->count] == tree->n;
}

static void check_tree(const TestMatrix *matrix, int32_t *order, SDSTuning tuning)
{
    const int32_t n = matrix->n;
    FrontTree tree = tree_of(matrix, order, tuning);
    const int32_t *position = positions_in(tree.order, n);
    const bool *filled = eliminate_densely(matrix, position);
    cr_assert(tree.exact_nnz == count_filled(filled, n) &&
              tree.exact_nnz == count_filled(eliminate_densely(matrix, positions_in(order, n)), n));
    cr_assert(is_postordered(&tree) && totals_are_right(&tree) &&
              tree.entry_start[n] == matrix->nnz);
    for (int32_t front = 0; front < tree.count; front++)
        if (!border_is_right(&tree, front, filled) ||
            !entries_are_right(&tree, front, matrix, position))
            cr_assert_fail("front %d of %d is wrong, with n = %d", front, tree.count, n);
    if (tuning.amalgamation_zeros == 0 && tuning.amalgamation_percent == 0)
        cr_assert_eq(tree.lu_nnz, tree.exact_nnz);

    FrontTree again = tree_of(matrix, tree.order, tuning);
    cr_assert(again.count == tree.count && same_indices(again.order, tree.order, n) &&
                  same_indices(again.first_pivot, tree.first_pivot, tree.count),
              "the tree's own order gives another tree");
    sds_pool_free(&again.pool);
    sds_pool_free(&tree.pool);
}

Test(fronts, agree_with_dense_elimination)
{
    Random random = {2};
    for (int32_t trial = 0; trial < 400; trial++) {
        const int32_t size = 1 + random_below(&random, 90);
        const TestMatrix matrix = trial % 3 == 0 ? matrix_grid(1 + size / 10, 1 + size % 7, 2)
                                                 : matrix_random(size, trial % 3, &random);
        SDSTuning tuning = default_tuning();
        tuning.amalgamation_zeros = 10 * random_below(&random, 4);
        tuning.amalgamation_percent = 15 * random_below(&random, 3);
        tuning.whole_front_rows = random_below(&random, 40);
        tuning.amalgamation_siblings = 2 + random_below(&random, 8);
        tuning.threads = 1 + random_below(&random, 3);
        int32_t *order = order_of(&matrix, (OrderRequest){.method = trial % 5});
        if (trial % 4 == 0)
            random_permutation(&random, matrix.n, order);
        check_tree(&matrix, order, tuning);
    }
}

Test(fronts, of_merged_and_batched_siblings_agree_with_it_too)
{
    Random random = {7};
    for (int32_t trial = 0; trial < 60; trial++) {
        const int32_t count = 20 + random_below(&random, 200), size = 1 + random_below(&random, 8);
        const TestMatrix plain = trial % 2 ? matrix_least_squares(count, 3 * size, size, &random)
                                           : matrix_scenarios(count / 3, 1 + trial % 5, 3 * size);
        const TestMatrix matrix = shuffled(&plain, &random);
        SDSTuning tuning = default_tuning();
        tuning.amalgamation_zeros = 1 + random_below(&random, 20);
        tuning.threads = 1 + trial % 3;
        check_tree(&matrix, order_of(&matrix, (OrderRequest){.method = trial % 4}), tuning);
    }
}

static bool are_same_trees(const FrontTree *a, const FrontTree *b)
{
    const int32_t n = a->n, count = a->count, rows = (int32_t)a->border_start[count];
    return count == b->count && rows == b->border_start[count] &&
           same_indices(a->order, b->order, n) &&
           same_indices(a->first_pivot, b->first_pivot, count) &&
           same_indices(a->parent, b->parent, count) && same_indices(a->border, b->border, rows) &&
           same_indices(a->relative, b->relative, rows) &&
           same_indices(a->entry_start, b->entry_start, n + 1) &&
           same_indices(a->entry_row, b->entry_row, a->entry_start[n]) &&
           same_indices(a->entry_source, b->entry_source, a->entry_start[n]);
}

/* The trees are large enough for the workers' parts to cut through paths, supernodes and forks. */
Test(fronts, are_the_same_on_any_number_of_threads)
{
    Random random = {13};
    const TestMatrix matrices[] = {matrix_path(3000),
                                   matrix_grid(60, 50, 1),
                                   matrix_grid(700, 2, 2),
                                   matrix_fronts(5, 300, 40),
                                   matrix_diagonal(2000),
                                   matrix_scenarios(150, 20, 10),
                                   matrix_random(4000, 1, &random),
                                   matrix_random(1500, 2, &random)};
    for (int32_t trial = 0; trial < 4 * COUNT_OF(matrices); trial++) {
        const TestMatrix *matrix = &matrices[trial / 4];
        const OrderingMethod methods[] = {ORDERING_AUTO, ORDERING_ND, ORDERING_AMD,
                                          ORDERING_NATURAL};
        int32_t *order = order_of(matrix, (OrderRequest){.method = methods[trial % 4]});
        SDSTuning tuning = default_tuning();
        tuning.amalgamation_zeros = 20 * random_below(&random, 3);
        tuning.threads = 1;
        FrontTree serial = tree_of(matrix, order, tuning);
        tuning.threads = 2 + random_below(&random, 4);
        FrontTree shared = tree_of(matrix, order, tuning);
        cr_assert(are_same_trees(&serial, &shared), "trial %d", trial);
        sds_pool_free(&serial.pool);
        sds_pool_free(&shared.pool);
    }
}

Test(fronts, weights_count_as_copies_of_a_vertex)
{
    Random random = {3};
    const TestMatrix matrix = matrix_random(70, 2, &random);
    Pattern pattern = pattern_of(&matrix);
    Graph graph;
    ASSERT_OK(sds_graph_of_pattern(&(Crew){.workers = 1}, &pattern, &pattern.pool, &graph));
    graph.weight = TEST_ARRAY(int32_t, graph.n);
    for (int32_t vertex = 0; vertex < graph.n; vertex++)
        graph.weight[vertex] = 1 + random_below(&random, 5);
    int32_t *order = order_of(&matrix, (OrderRequest){.method = ORDERING_AMD});
    EliminationTree tree;
    ASSERT_OK(sds_elimination_tree_build(&(Crew){.workers = 1}, &graph, &(Ordering){.order = order},
                                         &pattern.pool, &tree));
    const bool *filled = eliminate_densely(&matrix, positions_in(tree.vertex, graph.n));
    for (int32_t node = 0; node < graph.n; node++) {
        int32_t length = 0;
        for (int32_t row = node; row < graph.n; row++)
            length += filled[row * graph.n + node] * graph.weight[tree.vertex[row]];
        cr_assert_eq(tree.length[node], length);
    }
    sds_pool_free(&pattern.pool);
}

Test(fronts, cover_matrices_with_no_entries)
{
    for (int32_t n = 0; n < 4; n++) {
        TestMatrix matrix = matrix_diagonal(n);
        matrix.nnz = 0;
        FrontTree tree = tree_of(&matrix, order_of(&matrix, (OrderRequest){0}), default_tuning());
        cr_assert(tree.first_pivot[tree.count] == n && tree.exact_nnz == n &&
                  tree.entry_start[n] == 0);
        sds_pool_free(&tree.pool);
    }
}

Test(fronts, follow_a_path_of_a_million_vertices)
{
    const TestMatrix matrix = matrix_path(1000000);
    FrontTree tree = tree_of(&matrix, NULL, default_tuning());
    cr_assert(tree.exact_nnz == 1999999 && is_postordered(&tree));
    sds_pool_free(&tree.pool);
}

Test(fronts, count_a_huge_factor_exactly_in_little_memory)
{
    const int64_t n = 70000;
    const TestMatrix matrix = matrix_arrow((int32_t)n);
    FrontTree tree = tree_of(&matrix, NULL, default_tuning());
    cr_assert(tree.count == 1 && tree.exact_nnz == n * (n + 1) / 2 && totals_are_right(&tree));
    cr_assert_lt(tree.pool.bytes, 32 * n);
    sds_pool_free(&tree.pool);
}

static int32_t count_fronts(TestMatrix matrix, int32_t zeros, int32_t percent, int32_t whole_rows)
{
    SDSTuning tuning = default_tuning();
    tuning.amalgamation_zeros = zeros;
    tuning.amalgamation_percent = percent;
    tuning.whole_front_rows = whole_rows;
    FrontTree tree = tree_of(&matrix, NULL, tuning);
    sds_pool_free(&tree.pool);
    return tree.count;
}

Test(amalgamation, takes_children_until_their_zeros_are_too_many)
{
    /* The k-th child to join has a zero for the root's other row, and for each earlier child. */
    for (int32_t zeros = 0; zeros <= 5; zeros++)
        cr_assert_eq(count_fronts(matrix_fronts(5, 1, 3), zeros, 0, 32), 6 - zeros);
}

Test(amalgamation, merges_tiny_roots_and_siblings_that_are_alike)
{
    cr_assert_leq(count_fronts(matrix_diagonal(1000), 16, 5, 384), 1000 / 8);
    cr_assert_leq(count_fronts(matrix_scenarios(1000, 1, 60), 16, 5, 384), 1000 / 16);
    cr_assert_eq(count_fronts(matrix_diagonal(1000), 0, 0, 384), 1000);
}

Test(amalgamation, does_not_make_a_split_front_of_two_whole_ones)
{
    cr_assert_eq(count_fronts(matrix_fronts(1, 2, 29), 100, 0, 32), 1);
    cr_assert_eq(count_fronts(matrix_fronts(1, 3, 29), 100, 0, 32), 2);
}

Test(amalgamation, leaves_large_siblings_side_by_side)
{
    cr_assert_eq(count_fronts(matrix_fronts(1, 100, 100), 0, 10, 32), 1);
    cr_assert_eq(count_fronts(matrix_fronts(2, 100, 100), 0, 10, 32), 3);
}

Test(amalgamation, keeps_a_small_leaf_out_of_a_large_front)
{
    TestMatrix matrix = matrix_diagonal(201);
    matrix_add(&matrix, 0, 1, 1);
    for (int32_t row = 2; row < matrix.n; row++)
        matrix_add(&matrix, row, 1, 1);
    cr_assert_eq(count_fronts(matrix, 16, 10, 1000), 2);
}

Test(amalgamation, prefers_the_child_on_the_longest_path)
{
    /* The root, 5, has the children 0, 3 and 4, and room for one. Only 3 has a child. */
    TestMatrix matrix = matrix_diagonal(6);
    const int32_t edges[][2] = {{0, 5}, {1, 2}, {1, 3}, {3, 5}, {4, 5}};
    for (int32_t e = 0; e < COUNT_OF(edges); e++)
        matrix_add(&matrix, edges[e][0], edges[e][1], 1);
    SDSTuning tuning = default_tuning();
    tuning.amalgamation_zeros = tuning.amalgamation_percent = 0;
    FrontTree tree = tree_of(&matrix, NULL, tuning);
    cr_assert(front_pivots(&tree, tree.count - 1) == 2 && tree.order[4] == 3);
    sds_pool_free(&tree.pool);
}

enum { ROOT_ROWS = 200 };

/* A dense root over paths of two columns. Those reach `reach` of its rows, and twice as many. */
static TestMatrix thin_fronts(int32_t paths, int32_t reach)
{
    const int32_t root = 2 * paths;
    TestMatrix matrix = matrix_diagonal(root + ROOT_ROWS);
    for (int32_t row = root + 1; row < matrix.n; row++)
        matrix_add(&matrix, row, root, 1);
    for (int32_t column = 0; column < root; column++) {
        if (column % 2 == 0)
            matrix_add(&matrix, column + 1, column, 1);
        for (int32_t k = 0; k < reach; k++)
            matrix_add(&matrix, root + column % 2 * reach + k, column, 1);
    }
    return matrix;
}

/* No front merges for its few zeros, nor with its siblings. */
static SDSTuning strict_tuning(void)
{
    SDSTuning tuning = default_tuning();
    tuning.amalgamation_zeros = 1;
    tuning.amalgamation_percent = 0;
    tuning.amalgamation_siblings = INT32_MAX;
    return tuning;
}

Test(thin_fronts, join_their_parents_if_their_updates_are_large)
{
    const TestMatrix large = thin_fronts(3, 80), small = thin_fronts(3, 20);
    cr_assert_eq(count_fronts(large, 1, 0, 384), 1);
    cr_assert_eq(count_fronts(small, 1, 0, 384), 7);
    check_tree(&large, order_of(&large, (OrderRequest){.method = ORDERING_NATURAL}),
               strict_tuning());
}

Test(thin_fronts, stay_apart_if_they_would_add_over_an_eighth_to_their_parent)
{
    for (int32_t paths = 12; paths <= 13; paths++) {
        const TestMatrix matrix = thin_fronts(paths, 80);
        FrontTree tree = tree_of(&matrix, NULL, strict_tuning());
        cr_assert_eq(tree.count, 2 * paths <= ROOT_ROWS / 8 ? 1 : 1 + paths);
        sds_pool_free(&tree.pool);
    }
}

Test(thin_fronts, stay_out_of_a_schur_complement)
{
    const TestMatrix matrix = thin_fronts(3, 80);
    Pattern pattern = pattern_of(&matrix);
    const Ordering ordering = {order_of(&matrix, (OrderRequest){.method = ORDERING_NATURAL}),
                               .schur_rows = ROOT_ROWS};
    const SDSTuning tuning = strict_tuning();
    FrontTree tree;
    ASSERT_OK(sds_fronts_build(&(Crew){.workers = 1}, &pattern, &ordering, &tuning, &tree));
    cr_assert(tree.count == 4 && front_pivots(&tree, 3) == ROOT_ROWS);
    sds_pool_free(&tree.pool);
    sds_pool_free(&pattern.pool);
}
