/* The bits of the factor and of the solution do not depend on the number of workers. */
#include "backends/cases.h"

BACKEND_TEST(schedules, the_same_bits_on_1_2_and_5_workers)
{
    Random random = {1};
    const int32_t workers[] = {1, 2, 5};
    TestMatrix matrix = backend == SDS_BACKEND_CPU ? matrix_grid(14, 13, 12) : matrix_grid(7, 6, 6);
    const double *b = random_values(matrix.n, &random);
    for (int32_t mix = 0; mix < task_mixes_on(backend); mix++) {
        SDSTuning tuning = tuning_for(mix);
        Setup setup = setup_in_turn(backend, mix, &tuning);
        matrix_fill(&matrix, setup.structure, &random);
        Results first = {0};
        for (int32_t i = 0; i < COUNT_OF(workers); i++) {
            tuning.threads = tuning.max_blocks = workers[i];
            label_setup(&setup, "a mesh");
            Fixture fixture = fixture_analyze(&matrix, setup);
            if (i == 0)
                first = fixture_results(&fixture, b);
            assert_same_bits(&fixture, fixture_results(&fixture, b), first);
            fixture_destroy(&fixture);
        }
        cr_assert_leq(matrix_backward_error(&matrix, first.x, b), tolerance_of(setup.value_type));
    }
}
