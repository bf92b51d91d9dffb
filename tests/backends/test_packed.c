/* The packed copy of L, which the CPU's checked solves sweep. */
#include "backends/cases.h"

enum { ALWAYS = 1 << 20, COLUMNS = 3 };

/* Refinement and pivoting would hide a wrong sweep, so the first x must pass. */
static Results solve_at_once(TestMatrix *matrix, Setup setup, const double *b)
{
    const double tolerance = tolerance_of(setup.value_type);
    Fixture fixture = fixture_analyze(matrix, setup);
    ASSERT_OK(sds_set_param(fixture.solver, "ir_tol", SDS_FLOAT64, &tolerance, 1));
    fixture_factorize(&fixture);
    const Results results = {fixture_pivots(&fixture), fixture_solve(&fixture, b, COLUMNS)};
    cr_assert(get_integer(fixture.solver, "ir_steps_taken") == 0 &&
                  get_integer(fixture.solver, "pivoted") == 0,
              "%s: the first x did not pass", setup.label);
    for (int64_t i = 0; i < (int64_t)COLUMNS * matrix->n; i += matrix->n)
        cr_assert_leq(matrix_backward_error(matrix, results.x + i, b + i), 2 * tolerance, "%s",
                      setup.label);
    fixture_destroy(&fixture);
    return results;
}

static void check_copies(TestMatrix matrix, const char *ordering, Random *random)
{
    const int32_t group_entries[] = {0, 1, 7, 100, 1 << 24}; /* 0 for no copy */
    for (int32_t turn = 0; turn < 6 * COUNT_OF(group_entries); turn++) {
        const int32_t entries = group_entries[turn / 6];
        SDSTuning tuning = turn % 4 < 2 ? automatic_tuning() : tuning_for(turn % 5);
        tuning.cpu_packed_front_entries = entries > 0 ? ALWAYS : 0;
        tuning.cpu_packed_group_entries = entries > 0 ? entries : SDS_AUTOMATIC;
        tuning.cpu_isa = turn % 3;
        tuning.cpu_parallel_min_us = 0;
        tuning.threads = 1;
        Setup setup = {SDS_BACKEND_CPU, SDS_INDEFINITE, turn % 2 ? SDS_FLOAT32 : SDS_FLOAT64,
                       &tuning, .ordering = ordering};
        label_setup(&setup, "order %d", matrix.n);
        matrix_fill(&matrix, SDS_SYMMETRIC, random);
        const double *b = random_values((int64_t)COLUMNS * matrix.n, random);
        const Results alone = solve_at_once(&matrix, setup, b);
        tuning.threads = 2 + turn % 4;
        assert_same_bits(&(Fixture){.matrix = &matrix, .setup = setup},
                         solve_at_once(&matrix, setup, b), alone);
    }
}

Test(packed, forests)
{
    Random random = {1};
    check_copies(matrix_diagonal(1), "natural", &random);
    check_copies(matrix_diagonal(40), "natural", &random);
    check_copies(matrix_fronts(9, 3, 0), "natural", &random);
    check_copies(matrix_random(300, 1, &random), "amd", &random);
}

Test(packed, chains_and_arrows)
{
    Random random = {2};
    check_copies(matrix_path(150), "natural", &random);
    check_copies(matrix_arrow(150), "amd", &random);
}

Test(packed, meshes_and_fronts_of_several_panels)
{
    Random random = {3};
    check_copies(matrix_grid(15, 14, 1), "nd", &random);
    check_copies(matrix_fronts(2, 33, 35), "natural", &random);
}

static int64_t bytes_held(TestMatrix *matrix, int32_t front_entries)
{
    SDSTuning tuning = automatic_tuning();
    tuning.cpu_packed_front_entries = front_entries;
    Fixture fixture =
        fixture_analyze(matrix, (Setup){SDS_BACKEND_CPU, SDS_INDEFINITE, .tuning = &tuning});
    int64_t bytes[2] = {0};
    ASSERT_OK(sds_get_param(fixture.solver, "memory_estimates", SDS_INT64, bytes, 2));
    fixture_destroy(&fixture);
    return bytes[0] + bytes[1];
}

Test(packed, only_small_fronts_get_a_copy)
{
    TestMatrix path = matrix_path(200), dense = matrix_dense(50);
    cr_assert_gt(bytes_held(&path, SDS_AUTOMATIC), bytes_held(&path, 0));
    cr_assert_eq(bytes_held(&dense, SDS_AUTOMATIC), bytes_held(&dense, 0));
    cr_assert_gt(bytes_held(&dense, ALWAYS), bytes_held(&dense, 0));
}

Test(packed, an_older_copy_never_serves)
{
    Random random = {4};
    TestMatrix matrix = matrix_path(50);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){SDS_BACKEND_CPU, .structure = SDS_SYMMETRIC});
    for (int32_t round = 0; round < 4; round++) {
        set_integer(fixture.solver, "checked", round != 2);
        check_new_values(&fixture, &random);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), 0);
    }
    fixture_destroy(&fixture);
}
