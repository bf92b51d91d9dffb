/* The names that users of cuDSS and SparseDirectSolver.jl know. */
#include "api/ensemble.h"

Test(familiar_names, results_describe_the_analysis_and_the_pivoting)
{
    Random random = {1};
    TestMatrix matrix = saddle_point(4, 6, &random);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){SDS_BACKEND_CPU, SDS_INDEFINITE, .ordering = "natural"});
    const int32_t *perm = fixture_order(&fixture);
    const char *const names[] = {"perm_reorder_row", "perm_reorder_col", "perm_row", "perm_col"};
    cr_assert_eq(get_integer(fixture.solver, "nsuperpanels"),
                 get_integer(fixture.solver, "nfronts"));
    for (int is_factored = 0; is_factored < 2; is_factored++) {
        int32_t orders[4][10];
        for (int k = 0; k < 4; k++) {
            ASSERT_OK(sds_get_param(fixture.solver, names[k], SDS_INT32, orders[k], 10));
            cr_assert_eq(memcmp(orders[k], perm, sizeof orders[k]) != 0, is_factored && k >= 2,
                         "%s", names[k]);
        }
        cr_assert_arr_eq(orders[2], orders[3], sizeof orders[2]);
        fixture_factorize(&fixture);
    }
    fixture_destroy(&fixture);
}

Test(familiar_names, settings_accept_only_what_is_done)
{
    const struct {
        SDSStructure structure;
        const char *name, *done, *other;
    } cases[] = {{SDS_SPD, "matching_alg", "default", "algo5"},
                 {SDS_SPD, "solve_mode", "0", "1"},
                 {SDS_SPD, "factor_precision", "Float64", "Float32"},
                 {SDS_SPD, "pivot_pairs", "none", "all"},
                 {SDS_SPD, "pivot_type", "N", "C"},
                 {SDS_SYMMETRIC, "pivot_type", "N", "A"},
                 {SDS_INDEFINITE, "pivot_type", "A", "N"}};
    const TestMatrix matrix = matrix_path(2);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        SDSSolver *solver = host_solver(&matrix, cases[k].structure, SDS_BACKEND_CPU);
        set_text(solver, cases[k].name, cases[k].done);
        ASSERT_FAILS(sds_set_param(solver, cases[k].name, SDS_TEXT, cases[k].other, 0),
                     SDS_ERROR_NOT_SUPPORTED, cases[k].name);
        cr_assert_str_eq(get_text(solver, cases[k].name), cases[k].done);
        set_integer(solver, "matching_alg", 0);
        cr_assert_eq(get_integer(solver, "solve_mode"), 0);
        ASSERT_FAILS(sds_set_param(solver, "solve_mode", SDS_INT32, &(int32_t){2}, 1),
                     SDS_ERROR_NOT_SUPPORTED, "only 0");
        sds_destroy(solver);
    }
}
