/* Kernels that give up waiting, which only the emulator can bring about. */
#include "api/common.h"
#include "emulator.h"

/* Under a spin_cap of 1, a wait that is not over at once then runs out. */
static void starve_the_signallers(bool starve)
{
    emulator_settings.resident_blocks = starve ? 4 : 1;
    emulator_settings.polls_per_turn = starve ? 4096 : 1;
}

/* The factorization of a diagonal matrix has no waits, so only the scaling can stall. */
CUDA_TEST(stalls, scaling_finishes_on_one_block)
{
    Random random = {1};
    TestMatrix matrix = matrix_diagonal(600);
    Fixture fixture = fixture_create(&matrix, (Setup){.backend = backend});
    set_integer(fixture.solver, "spin_cap", 1);
    set_integer(fixture.solver, "scaling", 1);
    ASSERT_OK(sds_analyze(fixture.solver));
    for (int32_t round = 0; round < 3; round++) {
        scale_randomly(&matrix, 20, &random);
        starve_the_signallers(round != 1);
        fixture_factorize(&fixture);
        cr_assert_arr_eq(fixture_pivots(&fixture), matrix.values, matrix.n * sizeof(double));
    }
    fixture_destroy(&fixture);
}

CUDA_TEST(stalls, a_solve_that_waits_reports_its_own_stall_once)
{
    Random random = {2};
    TestMatrix matrix = matrix_fronts(2, 70, 70);
    matrix_fill(&matrix, SDS_SPD, &random);
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, backend);
    set_integer(solver, "spin_cap", 1);
    set_integer(solver, "whole_front_rows", 0);
    set_integer(solver, "solve_whole_front_entries", 0);
    ASSERT_OK(sds_analyze(solver));
    starve_the_signallers(false);
    ASSERT_OK(sds_factorize(solver));

    double *b = random_values(matrix.n, &random), *x = TEST_ARRAY(double, matrix.n);
    starve_the_signallers(true);
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 0, 0), SDS_ERROR_DEVICE, "spin_cap");
    starve_the_signallers(false);
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
    sds_destroy(solver);
}

/* A diagonal matrix has no waits in its factor's kernels, so only the checks' scans can stall. */
static Fixture with_impatient_scans(TestMatrix *matrix, SDSBackend backend, int64_t check_steps)
{
    const Fixture fixture = fixture_create(matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    set_integer(fixture.solver, "spin_cap", 1);
    set_integer(fixture.solver, "check_steps", check_steps);
    ASSERT_OK(sds_analyze(fixture.solver));
    return fixture;
}

static void assert_recovers(const Fixture *fixture, Random *random)
{
    starve_the_signallers(false);
    cr_assert_leq(solve_error(fixture, fixture->matrix, random), 1e-14);
    cr_assert_eq(outcome_of(fixture).solve_check, SDS_CONFIRMED);
    cr_assert_eq(get_integer(fixture->solver, "pivoted"), 0);
}

CUDA_TEST(stalls, the_test_of_the_inertia_reports_its_stall)
{
    Random random = {3};
    TestMatrix matrix = matrix_diagonal(600);
    for (int64_t check_steps = 0; check_steps <= 1; check_steps++) {
        Fixture fixture = with_impatient_scans(&matrix, backend, check_steps);
        starve_the_signallers(true);
        SDSStatus status = sds_factorize(fixture.solver);
        cr_assert_eq(outcome_of(&fixture).inertia_check, SDS_UNCHECKED);
        if (check_steps > 0)
            status = sds_get_info(fixture.solver, &(int64_t){0});
        ASSERT_FAILS(status, SDS_ERROR_DEVICE, "spin_cap");
        starve_the_signallers(false);
        fixture_factorize(&fixture);
        assert_recovers(&fixture, &random);
        fixture_destroy(&fixture);
    }
}

CUDA_TEST(stalls, the_check_of_a_solution_reports_its_stall)
{
    Random random = {4};
    TestMatrix matrix = matrix_diagonal(600);
    for (int64_t check_steps = 0; check_steps <= 1; check_steps++) {
        Fixture fixture = with_impatient_scans(&matrix, backend, check_steps);
        starve_the_signallers(false);
        fixture_factorize(&fixture);
        assert_recovers(&fixture, &random);
        starve_the_signallers(true);
        double *x = NULL;
        SDSStatus status = try_solve(&fixture, matrix.values, &x);
        cr_assert_eq(outcome_of(&fixture).solve_check, SDS_UNCHECKED);
        if (check_steps > 0)
            status = sds_get_info(fixture.solver, &(int64_t){0});
        ASSERT_FAILS(status, SDS_ERROR_DEVICE, "spin_cap");
        assert_recovers(&fixture, &random);
        fixture_destroy(&fixture);
    }
}
