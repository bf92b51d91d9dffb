/* The CUDA back end's other ways to enqueue its work: wide fronts by library calls, and graphs. */
#include <math.h>

#include "backends/cases.h"

static SDSTuning host_strategy(int32_t wide_host_min)
{
    SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    tuning.wide_strategy = 1;
    tuning.wide_host_min = wide_host_min;
    return tuning;
}

CUDA_TEST(strategies, wide_fronts_match_the_reference)
{
    Random random = {1};
    const int32_t least_rows[] = {1, 20, 33, 100};
    for (int32_t turn = 0; turn < 2 * COUNT_OF(least_rows); turn++) {
        SDSTuning tuning = host_strategy(least_rows[turn / 2]);
        tuning.factor_workgroup = turn % 3 ? 256 : 64;
        const Setup setup = {.backend = backend,
                             .value_type = turn % 2 ? SDS_FLOAT32 : SDS_FLOAT64,
                             .tuning = &tuning};
        check_pattern(turn < 4 ? matrix_grid(5, 4, 3) : matrix_fronts(2, 70, 40), setup, 2,
                      &random);
    }
}

CUDA_TEST(strategies, wide_fronts_fail_at_the_same_pivot)
{
    Random random = {2};
    const SDSTuning tuning = host_strategy(40);
    TestMatrix matrix = matrix_fronts(2, 70, 40);
    Fixture fixture = fixture_analyze(
        &matrix, (Setup){.backend = backend, .tuning = &tuning, .ordering = "natural"});
    const int32_t *order = fixture_order(&fixture);
    const int32_t positions[] = {0, 32, 69, 70, 140, 180};
    const double bad[] = {-1, NAN, INFINITY};
    for (int32_t i = 0; i < COUNT_OF(positions); i++) {
        matrix_fill(&matrix, SDS_SPD, &random);
        matrix.values[order[positions[i]]] = bad[i % COUNT_OF(bad)];
        fixture_factorize(&fixture);
        cr_assert_eq(fixture_check(&fixture, &random).info, order[positions[i]] + 1);
    }
    check_new_values(&fixture, &random);
    fixture_destroy(&fixture);
}

CUDA_TEST(strategies, wide_fronts_are_shifted_and_have_pivots_replaced)
{
    const SDSTuning tuning = host_strategy(1);
    const char *const names[] = {"delta_w", "pivot_epsilon"};
    const double amount = 0.25;
    for (int32_t replaces = 0; replaces < 2; replaces++) {
        TestMatrix matrix = matrix_diagonal(3);
        for (int32_t k = 0; k < matrix.n; k++)
            matrix.values[k] = k;
        Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend, .tuning = &tuning});
        ASSERT_OK(sds_set_param(fixture.solver, names[replaces], SDS_FLOAT64, &amount, 1));
        fixture_factorize(&fixture);
        cr_assert_eq(get_integer(fixture.solver, "info"), 0);
        cr_assert_eq(get_integer(fixture.solver, "npivots"), replaces);
        const double *pivots = fixture_pivots(&fixture);
        cr_assert_float_eq(pivots[0], amount, 1e-15);
        cr_assert_float_eq(pivots[2], replaces ? 2 : 2 + amount, 1e-15);
        fixture_destroy(&fixture);
    }
}

CUDA_TEST(strategies, graphs_see_new_values)
{
    Random random = {3};
    for (int32_t turn = 0; turn < 4; turn++) {
        SDSTuning tuning = turn < 2 ? tuning_for(DEFAULT_TASKS) : host_strategy(30);
        tuning.graph_max_n = 1000;
        check_pattern(matrix_grid(6, 5, 3), setup_in_turn(backend, turn, &tuning), 4, &random);
    }
}
