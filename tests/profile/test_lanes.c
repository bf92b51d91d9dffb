/* The lanes and bytes that the mathematics needs, on fronts that are small enough to count on
 * paper. A column of L with c entries needs c (c + 1) / 2 lanes, so a dense front of order n needs
 * n (n + 1) (n + 2) / 6. What the kernels spend on them is in test_counts.c. */
#include "profile/checker.h"

/* Vectors of 2 doubles on the CPU, the given tiles, and no amalgamation. */
static SDSTuning shapes(int32_t whole_front_rows, int32_t tile)
{
    SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    tuning.cpu_isa = 0;
    tuning.whole_front_rows = whole_front_rows;
    tuning.cpu_tile = tuning.cpu_solve_rows = tile;
    tuning.factor_workgroup = tile == 64 ? 256 : 64;
    tuning.solve_workgroup = tile == 64 ? 64 : 32;
    tuning.solve_whole_front_entries = whole_front_rows * whole_front_rows;
    return tuning;
}

typedef struct {
    double bytes;
    SDSLanes lanes;
} Total;

/* The sum over the tasks of one kind, with the matrix in its natural order. */
static Total total_for(SDSBackend backend, TestMatrix matrix, SDSTuning tuning, SDSTaskKind kind)
{
    Random random = {1};
    matrix_fill(&matrix, SDS_SPD, &random);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){backend, .tuning = &tuning, .ordering = "natural"});
    SDSProfile *profile = checked_factorization(&fixture);
    if (kind >= SDS_TASK_FORWARD_CHAIN) {
        sds_destroy_profile(profile);
        profile = checked_solve(&fixture, random_values(matrix.n, &random), NULL);
    }
    cr_assert_eq(profile->lanes, backend == SDS_BACKEND_CPU ? 2 : 32);
    Total sum = {0};
    for (int64_t t = 0; t < profile->task_count; t++) {
        const SDSTask *task = profile->tasks[t];
        if (task->kind != kind)
            continue;
        sum.bytes += task->bytes;
        sum.lanes.useful += task->lanes->useful;
        sum.lanes.zeros += task->lanes->zeros;
        sum.lanes.gathered += task->lanes->gathered;
    }
    sds_destroy_profile(profile);
    fixture_destroy(&fixture);
    return sum;
}

#define ASSERT_COUNT(got, wanted) cr_assert_float_eq(got, wanted, 1e-9, #got " is %g", got)

BACKEND_TEST(lanes, of_a_dense_front)
{
    const Total whole = total_for(backend, matrix_dense(3), shapes(32, 64), SDS_TASK_CHAIN);
    ASSERT_COUNT(whole.lanes.useful, 10);
    ASSERT_COUNT(whole.lanes.zeros, 0);
    ASSERT_COUNT(whole.lanes.gathered, 6);
    ASSERT_COUNT(whole.bytes, (6 + 6) * 8); /* A and L */

    const Total panel = total_for(backend, matrix_dense(128), shapes(0, 64), SDS_TASK_PANEL_TILE);
    ASSERT_COUNT(panel.lanes.useful, 64 * 2080);
}

/* Two children have an update tile of 64 x 64 under 64 pivots. */
BACKEND_TEST(lanes, of_update_tiles)
{
    const Total update =
        total_for(backend, matrix_fronts(2, 64, 64), shapes(0, 64), SDS_TASK_UPDATE_TILE);
    ASSERT_COUNT(update.lanes.useful, 2 * 64 * 2080);
    ASSERT_COUNT(update.bytes, 2 * (64 * 64 + 2080) * 8);
}

/* A sweep needs a lane for each entry of L, but going forward none for the diagonal. */
BACKEND_TEST(lanes, of_the_sweeps)
{
    for (int32_t split = 0; split < 2; split++) {
        const TestMatrix matrix = matrix_dense(split ? 64 : 16);
        const SDSTuning tuning = shapes(split ? 0 : 32, 32);
        const Total forward = total_for(backend, matrix, tuning, SDS_TASK_FORWARD_CHAIN + split);
        const Total backward = total_for(backend, matrix, tuning, SDS_TASK_BACKWARD_CHAIN + split);
        ASSERT_COUNT(forward.lanes.useful, matrix.nnz - matrix.n);
        ASSERT_COUNT(backward.lanes.useful, matrix.nnz);
    }
}

/* A path of 3 becomes one front, whose columns have 3, 2 and 1 entries instead of 2, 2 and 1. */
BACKEND_TEST(lanes, on_the_zeros_of_amalgamation_are_apart)
{
    SDSTuning tuning = shapes(32, 64);
    tuning.amalgamation_zeros = 16;
    const struct {
        SDSTaskKind kind;
        double useful, zeros;
    } cases[] = {{SDS_TASK_CHAIN, 3 + 3 + 1, 6 - 3},
                 {SDS_TASK_FORWARD_CHAIN, 2, 1},
                 {SDS_TASK_BACKWARD_CHAIN, 5, 1}};
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        const Total task = total_for(backend, matrix_path(3), tuning, cases[i].kind);
        ASSERT_COUNT(task.lanes.useful, cases[i].useful);
        ASSERT_COUNT(task.lanes.zeros, cases[i].zeros);
    }
}

/* Two children with one pivot each send 3 values to a root of order 3, and A has 12 entries. */
BACKEND_TEST(lanes, of_the_assembly_are_apart)
{
    const Total task = total_for(backend, matrix_fronts(2, 1, 2), shapes(32, 64), SDS_TASK_CHAIN);
    ASSERT_COUNT(task.lanes.gathered, 12 + 2 * 3);
}
