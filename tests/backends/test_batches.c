/* Fronts with many children, which merge or are summed in batches. */
#include "backends/cases.h"

static TestMatrix crowded_matrix(int32_t kind, Random *random)
{
    switch (kind) {
    case 0:
        return matrix_least_squares(300, 36, 12, random);
    case 1:
        return matrix_least_squares(400, 12, 2, random);
    case 2:
        return matrix_scenarios(150, 1, 40);
    case 3:
        return matrix_scenarios(60, 7, 21);
    case 4:
        return matrix_scenarios(30, 16, 130);
    default:
        return matrix_diagonal(100);
    }
}

static SDSTuning with_batches(TaskMix mix)
{
    SDSTuning tuning = tuning_for(mix);
    tuning.amalgamation_zeros = 4;
    return tuning;
}

BACKEND_TEST(batches, agree_with_the_reference)
{
    Random random = {1};
    for (int32_t kind = 0; kind < 6; kind++) {
        for (int32_t mix = 0; mix < task_mixes_on(backend); mix++) {
            const SDSTuning tuning = with_batches(mix);
            Setup setup = setup_in_turn(backend, kind + mix, &tuning);
            label_setup(&setup, "crowd %d", kind);
            check_pattern(crowded_matrix(kind, &random), setup, 2, &random);
        }
    }
}

BACKEND_TEST(batches, give_the_same_bits_on_1_2_and_5_workers)
{
    Random random = {2};
    const int32_t workers[] = {1, 2, 5};
    TestMatrix matrix = crowded_matrix(0, &random);
    const double *b = random_values(matrix.n, &random);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    for (TaskMix mix = DEFAULT_TASKS; mix <= SMALL_TILES; mix++) {
        SDSTuning tuning = with_batches(mix);
        Results first = {0};
        for (int32_t i = 0; i < COUNT_OF(workers); i++) {
            tuning.threads = tuning.max_blocks = workers[i];
            Fixture fixture = fixture_analyze(&matrix, setup_in_turn(backend, 0, &tuning));
            if (i == 0)
                first = fixture_results(&fixture, b);
            assert_same_bits(&fixture, fixture_results(&fixture, b), first);
            fixture_destroy(&fixture);
        }
    }
}

/* A stack for each of 16 threads would double it. */
Test(batches, take_little_more_memory_on_many_threads)
{
    Random random = {4};
    TestMatrix matrix = matrix_least_squares(5000, 300, 10, &random);
    int64_t bytes[2][2];
    for (int32_t many = 0; many < 2; many++) {
        SDSTuning tuning = automatic_tuning();
        tuning.threads = many ? 16 : 1;
        Fixture fixture = fixture_analyze(&matrix, (Setup){SDS_BACKEND_CPU, .tuning = &tuning});
        ASSERT_OK(sds_get_param(fixture.solver, "memory_estimates", SDS_INT64, bytes[many], 2));
        check_new_values(&fixture, &random);
        fixture_destroy(&fixture);
    }
    cr_assert_leq(bytes[1][0], 1.3 * (double)bytes[0][0]);
}

/* All updates at once would take over 130 and 1,200 bytes for each entry of L. The last matrix has
 * crowds all along its tree. */
BACKEND_TEST(batches, keep_the_memory_in_step_with_l)
{
    Random random = {3};
    TestMatrix matrices[] = {matrix_least_squares(6000, 400, 40, &random),
                             matrix_scenarios(1500, 1, 300), matrix_scenarios(200, 100, 2000)};
    SDSTuning tuning = automatic_tuning();
    tuning.threads = 2;
    for (int32_t m = 0; m < COUNT_OF(matrices); m++) {
        Fixture fixture = fixture_analyze(&matrices[m], setup_in_turn(backend, 0, &tuning));
        int64_t bytes[2];
        ASSERT_OK(sds_get_param(fixture.solver, "memory_estimates", SDS_INT64, bytes, 2));
        cr_assert_leq(bytes[backend == SDS_BACKEND_CUDA],
                      70 * get_integer(fixture.solver, "exact_nnz"), "matrix %d", m);
        fixture_destroy(&fixture);
    }
}
