/* Factorizations and solves under the static structures, against a dense LDL'. */
#include <stdio.h>

#include "mpi/spread.h"

static SDSTuning tuning_with_threads(int32_t threads)
{
    SDSTuning tuning = {.size = sizeof tuning};
    ASSERT_OK(sds_default_tuning(SDS_BACKEND_CPU, &tuning));
    tuning.threads = threads;
    tuning.cpu_parallel_min_us = 0;
    return tuning;
}

static void check_pattern(TestMatrix matrix, Layout layout, Random *random)
{
    Spread spread = spread_analyze(&matrix, layout, random);
    for (int32_t turn = 0; turn < 2; turn++) {
        matrix_fill(&matrix, layout.setup.structure, random);
        spread_factorize(&spread);
        cr_assert_eq(spread_check(&spread, random).info, 0);
    }
    cr_assert_eq(get_integer(spread.fixture.solver, "ranks"), size_of(spread.comm));
    cr_assert_eq(get_integer(spread.fixture.solver, "gathered"), 0);
    spread_destroy(&spread);
}

RANKS_TEST(solves, trees_of_every_shape_match_the_reference, 1, 2, 3, 5, 8)
{
    Random random = {1};
    const struct {
        TestMatrix matrix;
        const char *label, *ordering;
    } cases[] = {
        {matrix_grid(20, 18, 1), "a plane", "nd"},
        {matrix_grid(7, 6, 6), "a cube", "metis"},
        {matrix_random(200, 2, &random), "a random graph", "amd"},
        {matrix_path(150), "a chain", "natural"},
        {matrix_dense(70), "one front", NULL},
        {matrix_diagonal(100), "a diagonal", NULL},
        {matrix_scenarios(11, 20, 0), "a forest", NULL},
        {matrix_fronts(3, 40, 0), "a forest of dense blocks", "natural"},
        {matrix_arrow(120), "an arrowhead", NULL},
        {matrix_scenarios(40, 9, 6), "two stages", NULL},
        {matrix_fronts(9, 33, 35), "wide blocks", "natural"},
        {matrix_diagonal(0), "no row", NULL},
        {matrix_diagonal(1), "one row", NULL},
        {matrix_dense(2), "two rows", NULL},
    };
    for (int32_t k = 0; k < COUNT_OF(cases); k++) {
        const Setup setup = {.structure = k % 2 ? SDS_SPD : SDS_SYMMETRIC,
                             .ordering = cases[k].ordering,
                             .label = cases[k].label};
        const Dealing dealing = (k + size_of(MPI_COMM_WORLD)) % DEALINGS;
        check_pattern(cases[k].matrix, (Layout){.setup = setup, .dealing = dealing}, &random);
    }
}

RANKS_TEST(solves, every_form_of_input_is_read, 1, 3)
{
    Random random = {2};
    for (SDSFormat format = SDS_CSR; format <= SDS_TRIPLETS; format++)
        for (SDSView view = SDS_LOWER; view <= SDS_UPPER_PART; view++)
            for (int32_t k = 0; k < 4 * DEALINGS; k++) {
                char label[64];
                snprintf(label, sizeof label, "format %d, view %d, case %d", format, view, k);
                const Layout layout = {
                    .setup = {.structure = SDS_SYMMETRIC,
                              .value_type = random_below(&random, 2) ? SDS_FLOAT32 : SDS_FLOAT64,
                              .label = label},
                    .dealing = k / 4,
                    .is_compressed = format != SDS_TRIPLETS,
                    .format = format,
                    .view = view,
                    .index_type = k & 1 ? SDS_INT64 : SDS_INT32,
                    .base = k >> 1 & 1,
                };
                check_pattern(matrix_scenarios(4, 8, 3), layout, &random);
            }
}

RANKS_TEST(solves, many_columns_with_gaps_or_in_place, 1, 2, 5)
{
    Random random = {3};
    TestMatrix matrix = matrix_grid(16, 15, 1);
    for (SDSStructure structure = SDS_SPD; structure <= SDS_INDEFINITE; structure++) {
        matrix_fill(&matrix, structure, &random);
        const Layout layout = {.setup.structure = structure, .dealing = (Dealing)structure};
        Spread spread = spread_analyze(&matrix, layout, &random);
        SDSSolver *solver = spread.fixture.solver;
        ASSERT_OK(sds_factorize(solver));
        for (int64_t count = 0; count < 100; count = 3 * count + 1) {
            const double *b = random_values(count * matrix.n, &random);
            const Columns input = spread_columns(&spread, b, count, 3);
            const Columns output = spread_columns(&spread, NULL, count, 1);
            ASSERT_OK(
                sds_solve(solver, output.data, input.data, count, output.stride, input.stride));
            assert_solves(&spread, spread_gather(&spread, &output), b, count);
            ASSERT_OK(sds_solve(solver, input.data, input.data, count, input.stride, input.stride));
            assert_solves(&spread, spread_gather(&spread, &input), b, count);
        }
        spread_destroy(&spread);
    }
}

RANKS_TEST(solves, each_rank_may_have_its_own_tuning, 2, 3)
{
    Random random = {4}, own = {(uint64_t)rank_in(MPI_COMM_WORLD)};
    for (int32_t turn = 0; turn < 6; turn++) {
        SDSTuning tuning = tuning_with_threads(1 + random_below(&own, 3));
        tuning.amalgamation_zeros = 64 * random_below(&own, 3);
        tuning.whole_front_rows = tuning.solve_whole_front_entries = 5 + random_below(&own, 40);
        const Setup setup = {.structure = SDS_SYMMETRIC, .tuning = &tuning};
        check_pattern(matrix_grid(6, 6, 5), (Layout){.setup = setup}, &random);
    }
}

static Results results_on_threads(int32_t threads, SDSStructure structure)
{
    Random random = {5};
    TestMatrix matrix = matrix_grid(12, 11, 10);
    matrix_fill(&matrix, structure, &random);
    const SDSTuning tuning = tuning_with_threads(threads);
    const Layout layout = {.setup = {.structure = structure, .tuning = &tuning}};
    Spread spread = spread_analyze(&matrix, layout, &random);
    const double *b = random_values(matrix.n, &random);
    spread_factorize(&spread);
    Results results = {.pivots = spread_pivots(&spread)};
    results.x = spread_solve(&spread, b, 1);
    assert_solves(&spread, results.x, b, 1);

    spread_factorize(&spread);
    Results again = {.pivots = spread_pivots(&spread)};
    again.x = spread_solve(&spread, b, 1);
    assert_same_bits(&spread.fixture, again, results);
    spread_destroy(&spread);
    return results;
}

RANKS_TEST(solves, bits_repeat_on_any_threads, 2, 5)
{
    const Fixture like = {.matrix = &(TestMatrix){.n = 12 * 11 * 10}, .setup.label = "threads"};
    for (SDSStructure structure = SDS_SYMMETRIC; structure <= SDS_INDEFINITE; structure++) {
        const Results wanted = results_on_threads(1, structure);
        assert_same_bits(&like, results_on_threads(1, structure), wanted);
        assert_same_bits(&like, results_on_threads(3, structure), wanted);
        assert_same_bits(&like, results_on_threads(1 + rank_in(MPI_COMM_WORLD) % 3, structure),
                         wanted);
    }
}

/* Equivalent orders give the same fill and the same pivots, wherever the fronts are. */
RANKS_TEST(solves, an_order_goes_in_and_comes_out, 1, 3)
{
    Random random = {6};
    TestMatrix matrix = matrix_grid(14, 13, 1);
    matrix_fill(&matrix, SDS_SPD, &random);
    Fixture serial =
        fixture_analyze(&matrix, (Setup){.backend = SDS_BACKEND_CPU, .ordering = "amd"});
    Spread spread = spread_create(&matrix, (Layout){0}, &random);
    SDSSolver *solver = spread.fixture.solver;

    fixture_factorize(&serial);
    const int32_t *order = fixture_order(&serial);
    const size_t bytes = (size_t)matrix.n * sizeof *order;
    for (int32_t turn = 0; turn < 2; turn++) {
        const bool gives = rank_in(spread.comm) == 0;
        ASSERT_OK(sds_set_param(solver, "user_perm", SDS_INT32, gives ? order : NULL,
                                gives ? matrix.n : 0));
        ASSERT_OK(sds_execute(solver, SDS_PHASE_REORDERING, NULL));
        ASSERT_OK(sds_execute(solver, SDS_PHASE_SYMBOLIC_FACTORIZATION, NULL));
        order = fixture_order(&spread.fixture);
        assert_same_everywhere(order, bytes, "perm");
        cr_assert_eq(get_integer(solver, "exact_nnz"), get_integer(serial.solver, "exact_nnz"));
        spread_factorize(&spread);
        const Reference reference = spread_check(&spread, &random);
        cr_assert_leq(relative_difference(reference.pivots, fixture_pivots(&serial), matrix.n),
                      tolerance_of(SDS_FLOAT64));
    }
    spread_destroy(&spread);
    fixture_destroy(&serial);
}

static int64_t host_bytes(SDSSolver *solver)
{
    int64_t bytes[2] = {0};
    ASSERT_OK(sds_get_param(solver, "memory_estimates", SDS_INT64, bytes, 2));
    return bytes[0];
}

RANKS_TEST(solves, the_factor_is_shared_out_and_the_results_are_of_the_whole, 4)
{
    Random random = {7};
    TestMatrix matrix = matrix_fronts(24, 100, 12);
    matrix_fill(&matrix, SDS_SPD, &random);
    const SDSTuning tuning = tuning_with_threads(1);
    const Setup setup = {.backend = SDS_BACKEND_CPU, .tuning = &tuning};
    Fixture serial = fixture_analyze(&matrix, setup);
    Spread spread = spread_analyze(&matrix, (Layout){.setup = setup, .dealing = IN_TURN}, &random);
    SDSSolver *solver = spread.fixture.solver;
    spread_factorize(&spread);
    const double *b = random_values(matrix.n, &random);
    assert_solves(&spread, spread_solve(&spread, b, 1), b, 1);

    cr_assert_eq(get_integer(serial.solver, "ranks"), 1);
    cr_assert_eq(get_integer(solver, "n"), matrix.n);
    cr_assert_eq(get_integer(solver, "nnz"), matrix.nnz);
    cr_assert_geq(get_integer(solver, "lu_nnz"), get_integer(serial.solver, "exact_nnz"));
    const double share = (double)host_bytes(solver) / (double)host_bytes(serial.solver);
    cr_assert_leq(share, 0.55, "a rank holds %g of one process's memory", share);
    const double results[] = {get_real(solver, "lu_nnz"),       get_real(solver, "flops"),
                              get_real(solver, "nfronts"),      get_real(solver, "log_det"),
                              get_real(solver, "pivot_growth"), (double)host_bytes(solver)};
    assert_same_everywhere(results, sizeof results, "a result");
    spread_destroy(&spread);
    fixture_destroy(&serial);
}
