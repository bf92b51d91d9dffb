/* Fronts whose pivots, border or rows end at, before and after each edge of a warp, a vector, a
 * panel and a tile. */
#include "backends/cases.h"

static const int32_t edges[] = {1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129};
enum { FIRST_WARP_EDGE = 8 };

static void check_front(SDSBackend backend, TaskMix mix, int32_t children, int32_t pivots,
                        int32_t border, Random *random)
{
    const SDSTuning tuning = tuning_for(mix);
    Setup setup = setup_in_turn(backend, random_below(random, 4), &tuning);
    setup.ordering = "natural";
    label_setup(&setup, "%d fronts of %d pivots and %d border rows", children, pivots, border);
    TestMatrix matrix = matrix_fronts(children, pivots, border);
    Fixture fixture = fixture_analyze(&matrix, setup);
    cr_assert_eq(get_integer(fixture.solver, "nfronts"), children + 1, "%s", setup.label);
    check_new_values(&fixture, random);
    fixture_destroy(&fixture);
}

BACKEND_TEST(fronts, dense_at_every_edge)
{
    Random random = {1};
    for (int32_t i = 0; i < COUNT_OF(edges); i++)
        for (int32_t turn = 0; turn < 4; turn++) {
            const SDSTuning tuning = tuning_for((i + turn) % task_mixes_on(backend));
            Setup setup = setup_in_turn(backend, turn, &tuning);
            label_setup(&setup, "dense of order %d", edges[i]);
            check_pattern(matrix_dense(edges[i]), setup, 1, &random);
        }
}

BACKEND_TEST(fronts, every_shape_that_a_warp_takes)
{
    Random random = {2};
    for (int32_t rows = 2; rows <= 33; rows++)
        for (int32_t pivots = 1; pivots < rows; pivots += 1 + random_below(&random, 1 + rows / 4))
            check_front(backend, DEFAULT_TASKS, 2, pivots, rows - pivots, &random);
}

BACKEND_TEST(fronts, pivots_and_border_at_every_edge)
{
    Random random = {3};
    for (int32_t i = FIRST_WARP_EDGE; i < COUNT_OF(edges); i++) {
        for (int32_t j = FIRST_WARP_EDGE; j < COUNT_OF(edges); j++)
            check_front(backend, (i + j) % task_mixes_on(backend), 1, edges[i], edges[j], &random);
        check_front(backend, i % task_mixes_on(backend), 2, 1, edges[i], &random);
        check_front(backend, i % task_mixes_on(backend), 2, edges[i], 1, &random);
    }
}

BACKEND_TEST(fronts, rows_at_every_edge)
{
    Random random = {4};
    for (int32_t i = 1; i < COUNT_OF(edges); i++)
        for (int32_t mix = 0; mix < task_mixes_on(backend); mix++) {
            const int32_t pivots = 1 + random_below(&random, edges[i] - 1);
            check_front(backend, mix, 2, pivots, edges[i] - pivots, &random);
        }
}

BACKEND_TEST(fronts, many_children)
{
    Random random = {5};
    const int32_t counts[] = {31, 32, 33, 130}, borders[] = {3, 20, 70};
    for (int32_t i = 0; i < COUNT_OF(counts); i++)
        for (int32_t j = 0; j < COUNT_OF(borders); j++)
            check_front(backend, j == 0 ? DEFAULT_TASKS : i, counts[i], 1, borders[j], &random);
}

/* Past the CPU's default tile and its default limit for a whole front. */
BACKEND_TEST(fronts, several_default_tiles)
{
    Random random = {6};
    check_front(backend, DEFAULT_TASKS, 1, 193, 200, &random);
}
