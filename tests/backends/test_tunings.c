/* A tuning changes the tasks, never the answer. Each solver also factors new values, so that
 * anything left over from its last pass would show. */
#include "backends/cases.h"

static const char *const orderings[] = {"auto", "amd", "nd", "metis", "natural"};

static TestMatrix random_pattern(Random *random)
{
    const int32_t size = 2 + random_below(random, 7), other = 2 + random_below(random, 5);
    switch (random_below(random, 5)) {
    case 0:
        return matrix_grid(2 * size, 2 * other, 1);
    case 1:
        return matrix_grid(size, other, 4);
    case 2:
        return matrix_random(30 * size, 1, random);
    case 3:
        return matrix_random(20 * size, other, random);
    default:
        return matrix_fronts(other, 2 * size, 1 + random_below(random, 80));
    }
}

static void check_random_pattern(SDSBackend backend, const SDSTuning *tuning, int32_t trial,
                                 Random *random)
{
    Setup setup = setup_in_turn(backend, trial, tuning);
    setup.ordering = orderings[random_below(random, COUNT_OF(orderings))];
    label_setup(&setup, "trial %d, ordered by %s", trial, setup.ordering);
    check_pattern(random_pattern(random), setup, 2, random);
}

BACKEND_TEST(tunings, every_kind_of_task_on_random_patterns)
{
    Random random = {1};
    for (int32_t trial = 0; trial < 4 * task_mixes_on(backend); trial++) {
        const SDSTuning tuning = tuning_for(trial / 4);
        check_random_pattern(backend, &tuning, trial, &random);
    }
}

BACKEND_TEST(tunings, any_valid_one_gives_the_right_answer)
{
    Random random = {2};
    for (int32_t trial = 0; trial < (backend == SDS_BACKEND_CPU ? 200 : 40); trial++) {
        const SDSTuning tuning = random_tuning(&random);
        check_random_pattern(backend, &tuning, trial, &random);
    }
}

/* From the host, so that a GPU takes them in several trips. */
static void check_columns(SDSBackend backend, const SDSTuning *tuning, int64_t count,
                          Random *random)
{
    TestMatrix matrix = random_pattern(random);
    matrix_fill(&matrix, SDS_SPD, random);
    const SDSMatrix described = matrix_describe(&matrix);
    const int64_t n = matrix.n;
    const double *b = random_values(count * n, random);
    double *x = TEST_ARRAY(double, n *count);
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&described, SDS_SPD, backend, tuning, &solver));
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_solve(solver, x, b, count, 0, 0));
    for (int64_t j = 0; j < count; j++)
        cr_assert_leq(matrix_backward_error(&matrix, x + j * n, b + j * n),
                      tolerance_of(SDS_FLOAT64), "column %d of %d is wrong with%s", (int)j,
                      (int)count, describe_tuning(tuning));
    double *product = TEST_ARRAY(double, n *count);
    ASSERT_OK(sds_multiply(solver, product, 1, x, count, 0, 0));
    cr_assert_leq(relative_difference(product, b, n * count), tolerance_of(SDS_FLOAT64),
                  "A x is not b with%s", describe_tuning(tuning));
    sds_destroy(solver);
}

BACKEND_TEST(tunings, any_valid_one_solves_several_columns)
{
    Random random = {4};
    for (int32_t trial = 0; trial < (backend == SDS_BACKEND_CPU ? 100 : 16); trial++) {
        const SDSTuning tuning = random_tuning(&random);
        check_columns(backend, &tuning, 2 + random_below(&random, 18), &random);
    }
}

BACKEND_TEST(tunings, the_defaults_on_a_mesh)
{
    Random random = {3};
    for (int32_t turn = 0; turn < 4; turn += 3)
        check_pattern(matrix_grid(9, 9, 9), setup_in_turn(backend, turn, NULL), 3, &random);
}
