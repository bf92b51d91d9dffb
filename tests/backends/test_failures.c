/* A failed pivot gives the exact info and inertia wherever it lies, and leaves nothing behind. */
#include <math.h>

#include "backends/cases.h"

/* Makes a column's pivot fail exactly, whatever the rounding. */
static void spoil(TestMatrix *matrix, SDSStructure structure, int32_t column, Random *random)
{
    const double bad[] = {0, NAN, INFINITY, -INFINITY, -1};
    const double value = bad[random_below(random, structure == SDS_SPD ? 5 : 4)];
    for (int32_t k = matrix->n; k < matrix->nnz && value == 0; k++)
        if (matrix->rows[k] == column || matrix->columns[k] == column)
            matrix->values[k] = 0;
    matrix->values[column] = value;
}

/* Spoils the pivot at `position` of the elimination order, and one after it. */
static void check_failure(const Fixture *fixture, int32_t position, Random *random)
{
    TestMatrix *matrix = fixture->matrix;
    const int32_t *order = fixture_order(fixture);
    const int32_t later = position + random_below(random, matrix->n - position);
    matrix_fill(matrix, fixture->setup.structure, random);
    spoil(matrix, fixture->setup.structure, order[later], random);
    spoil(matrix, fixture->setup.structure, order[position], random);
    fixture_factorize(fixture);
    const Reference reference = fixture_check(fixture, random);
    cr_assert_eq(reference.info, order[position] + 1);
    cr_assert_eq(reference.inertia.zero, matrix->n - position);
}

BACKEND_TEST(failures, anywhere_in_a_tree_then_a_success)
{
    Random random = {1};
    for (int32_t mix = 0; mix < task_mixes_on(backend); mix++) {
        const SDSTuning tuning = tuning_for(mix);
        Setup setup = setup_in_turn(backend, mix, &tuning);
        label_setup(&setup, "a mesh");
        TestMatrix matrix = matrix_grid(6, 5, 4);
        Fixture fixture = fixture_analyze(&matrix, setup);
        const int32_t positions[] = {0, random_below(&random, matrix.n), matrix.n - 12,
                                     matrix.n - 1};
        for (int32_t i = 0; i < COUNT_OF(positions); i++) {
            check_failure(&fixture, positions[i], &random);
            if (i % 2)
                check_new_values(&fixture, &random);
        }
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(failures, at_the_edges_of_panels_and_tiles)
{
    Random random = {2};
    const int32_t positions[] = {0, 15, 16, 31, 32, 63, 64, 69, 70, 139, 140, 172, 180};
    for (int32_t turn = 0; turn < 4; turn++) {
        const SDSTuning tuning = tuning_for(turn / 2 == turn % 2 ? DEFAULT_TASKS : SMALL_TILES);
        Setup setup = setup_in_turn(backend, turn, &tuning);
        setup.ordering = "natural";
        label_setup(&setup, "two wide fronts");
        TestMatrix matrix = matrix_fronts(2, 70, 40);
        Fixture fixture = fixture_analyze(&matrix, setup);
        for (int32_t i = 0; i < COUNT_OF(positions); i++)
            check_failure(&fixture, positions[i], &random);
        check_new_values(&fixture, &random);
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(failures, a_pivot_whose_reciprocal_overflows)
{
    for (int32_t turn = 0; turn < 8; turn++) {
        const SDSTuning tuning = tuning_for(turn < 4 ? DEFAULT_TASKS : ALL_SPLIT);
        const Setup setup = setup_in_turn(backend, turn, &tuning);
        TestMatrix matrix = matrix_diagonal(5);
        matrix.values[3] = setup.value_type == SDS_FLOAT32 ? 0x1p-140 : 0x1p-1060;
        Fixture fixture = fixture_analyze(&matrix, setup);
        fixture_factorize(&fixture);
        cr_assert_eq(get_integer(fixture.solver, "info"), 4);
        fixture_destroy(&fixture);
    }
}
