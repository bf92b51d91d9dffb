/* Schedules that only the emulator can force. */
#include <math.h>

#include "backends/cases.h"
#include "emulator.h"

/* Two sets of values take turns, so that a task that reads too early reads the wrong ones. */
CUDA_TEST(forced_schedules, the_same_bits_for_any_seed_and_resident_limit)
{
    const int32_t limits[] = {1, 1, 2, 2, 3, 6, 6, 6};
    emulator_settings.multiprocessors = 3;
    TestMatrix matrix = matrix_grid(6, 6, 6);
    for (int32_t mix = 0; mix < ONE_WORKER; mix++) {
        const SDSTuning tuning = tuning_for(mix);
        Setup setup = setup_in_turn(backend, mix, &tuning);
        label_setup(&setup, "a mesh");
        Fixture fixture = fixture_analyze(&matrix, setup);
        Results first[2];
        for (int32_t run = 0; run < COUNT_OF(limits); run++) {
            emulator_settings.seed = (uint64_t)run;
            emulator_settings.resident_blocks = limits[run];
            Random random = {run % 2};
            matrix_fill(&matrix, setup.structure, &random);
            const double *b = random_values(matrix.n, &random);
            const Results results = fixture_results(&fixture, b);
            if (run < 2)
                first[run] = results;
            assert_same_bits(&fixture, results, first[run % 2]);
            cr_assert_leq(matrix_backward_error(&matrix, results.x, b),
                          tolerance_of(setup.value_type));
        }
        fixture_destroy(&fixture);
    }
}

/* With a spin_cap of 1, a wait that is not over at once then runs out. */
static void starve_the_signallers(void)
{
    emulator_settings.resident_blocks = 4;
    emulator_settings.polls_per_turn = 4096;
}

/* A block that runs alone, and has no bundles, never waits. */
static void run_one_block_at_a_time(void)
{
    emulator_settings.resident_blocks = 1;
    emulator_settings.polls_per_turn = 1;
}

static Fixture impatient_solver(SDSBackend backend, TestMatrix *matrix, Random *random)
{
    static SDSTuning tuning;
    tuning = tuning_for(ALL_SPLIT);
    tuning.spin_cap = 1;
    *matrix = matrix_fronts(2, 70, 70);
    matrix_fill(matrix, SDS_SYMMETRIC, random);
    return fixture_analyze(matrix, setup_in_turn(backend, 0, &tuning));
}

static void assert_all_nan(const double *x, int32_t n)
{
    for (int32_t i = 0; i < n; i++)
        cr_assert(isnan(x[i]), "x[%d] is %g", i, x[i]);
}

CUDA_TEST(forced_schedules, a_factorization_whose_wait_runs_out_says_so_and_the_next_is_good)
{
    Random random = {1};
    TestMatrix matrix;
    Fixture fixture = impatient_solver(backend, &matrix, &random);
    for (int32_t stalls = 1; stalls <= 2; stalls++) {
        starve_the_signallers();
        for (int32_t i = 0; i < stalls; i++)
            fixture_factorize(&fixture);
        run_one_block_at_a_time();
        assert_all_nan(fixture_solve(&fixture, random_values(matrix.n, &random), 1), matrix.n);
        int64_t info = 0;
        ASSERT_FAILS(sds_get_info(fixture.solver, &info), SDS_ERROR_DEVICE, "progress");
        check_new_values(&fixture, &random);
    }
    fixture_destroy(&fixture);
}

CUDA_TEST(forced_schedules, a_solve_whose_wait_runs_out_gives_nan_and_the_next_query_says_why)
{
    Random random = {2};
    TestMatrix matrix;
    Fixture fixture = impatient_solver(backend, &matrix, &random);
    run_one_block_at_a_time();
    fixture_factorize(&fixture);
    starve_the_signallers();
    assert_all_nan(fixture_solve(&fixture, random_values(matrix.n, &random), 1), matrix.n);
    run_one_block_at_a_time();
    fixture_factorize(&fixture);
    int64_t info = 0;
    ASSERT_FAILS(sds_get_info(fixture.solver, &info), SDS_ERROR_DEVICE, "kernel of a solve");
    check_new_values(&fixture, &random);
    fixture_destroy(&fixture);
}
