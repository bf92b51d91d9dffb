/* Several right-hand sides, leading dimensions and solves in place. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "backends/cases.h"

typedef struct {
    int64_t count, ldx, ldb;
    bool in_place;
} Shape;

static void check_shape(const Fixture *fixture, const Reference *reference, Shape shape,
                        Random *random)
{
    const SDSMemory memory = fixture->values.memory;
    const SDSType type = fixture->values.type;
    const int32_t n = fixture->matrix->n;
    const double *b = random_values(shape.count * shape.ldb, random);
    const double *before = shape.in_place ? b : random_values(shape.count * shape.ldx, random);
    Buffer input = buffer_create(memory, type, b, shape.count * shape.ldb);
    Buffer output = buffer_create(memory, type, before, shape.count * shape.ldx);
    ASSERT_OK(sds_solve(fixture->solver, output.data, shape.in_place ? output.data : input.data,
                        shape.count, shape.ldx, shape.ldb));

    const double *x = buffer_read(&output);
    for (int64_t j = 0; j < shape.count; j++) {
        const int64_t start = j * shape.ldx;
        const double *wanted = reference_solve(reference, b + j * shape.ldb);
        cr_assert_leq(relative_difference(x + start, wanted, n), tolerance_of(type),
                      "%s: column %d of %d is wrong", fixture->setup.label, (int)j,
                      (int)shape.count);
        cr_assert_eq(relative_difference(x + start + n, before + start + n, shape.ldx - n), 0,
                     "%s: the solve wrote between the columns", fixture->setup.label);
    }
    cr_assert_eq(relative_difference(buffer_read(&input), b, input.count), 0, "b has changed");
    buffer_destroy(&input);
    buffer_destroy(&output);
}

BACKEND_TEST(solves, any_count_and_layout)
{
    Random random = {1};
    TestMatrix matrix = matrix_grid(5, 5, 5);
    const int32_t n = matrix.n;
    const Shape shapes[] = {
        {1, n, n, true},          {2, n + 3, n, false}, {3, n + 1, n + 1, true}, {4, n, n, false},
        {5, n + 2, n + 7, false}, {8, n, n, true},      {9, n, n + 1, false},    {17, n, n, true},
    };
    for (int32_t mix = 0; mix < task_mixes_on(backend); mix++) {
        const SDSTuning tuning = tuning_for(mix);
        Setup setup = setup_in_turn(backend, mix, &tuning);
        label_setup(&setup, "a mesh");
        Fixture fixture = fixture_analyze(&matrix, setup);
        matrix_fill(&matrix, setup.structure, &random);
        fixture_factorize(&fixture);
        const Reference reference = reference_factor(&matrix, setup.structure, NULL);
        for (int32_t i = mix % 2; i < COUNT_OF(shapes); i += backend == SDS_BACKEND_CPU ? 1 : 2)
            check_shape(&fixture, &reference, shapes[i], &random);
        fixture_destroy(&fixture);
    }
}

/* The updates of thousands of leaves leave room for only some of the columns at once: on CUDA, for
 * 12, 8 and 4. */
BACKEND_TEST(solves, go_in_several_passes_where_memory_is_short)
{
    enum { COUNT = 14 };
    Random random = {4};
    const SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    for (int32_t residuals = 2000; residuals <= 4500; residuals += residuals / 2) {
        TestMatrix matrix = matrix_least_squares(residuals, 40, 24, &random);
        Setup setup = {backend, SDS_SPD, SDS_FLOAT64, .tuning = &tuning};
        label_setup(&setup, "%d residuals", residuals);
        Fixture fixture = fixture_analyze(&matrix, setup);
        matrix_fill(&matrix, setup.structure, &random);
        fixture_factorize(&fixture);
        const int64_t n = matrix.n;
        const double *b = random_values(COUNT * n, &random), *x = fixture_solve(&fixture, b, COUNT);
        for (int64_t j = 0; j < COUNT; j++)
            cr_assert_leq(matrix_backward_error(&matrix, x + j * n, b + j * n), 1e-13,
                          "%s: column %d", setup.label, (int)j);
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(solves, an_overflow_stays_in_its_own_column_and_call)
{
    Random random = {2};
    const SDSTuning tuning = tuning_for(SMALL_TILES);
    TestMatrix matrix = matrix_grid(9, 8, 1);
    const int64_t n = matrix.n;
    Fixture fixture = fixture_analyze(&matrix, setup_in_turn(backend, 0, &tuning));
    check_new_values(&fixture, &random);

    const double *b = random_values(3 * n, &random), *clean = fixture_solve(&fixture, b, 3);
    double *huge = TEST_ARRAY(double, 3 * n);
    for (int64_t i = 0; i < 3 * n; i++)
        huge[i] = i / n == 1 ? DBL_MAX : b[i];
    const double *x = fixture_solve(&fixture, huge, 3);
    cr_assert(isinf(matrix_backward_error(&matrix, x + n, huge + n)));
    cr_assert_eq(relative_difference(x, clean, n), 0);
    cr_assert_eq(relative_difference(x + 2 * n, clean + 2 * n, n), 0);
    cr_assert_eq(relative_difference(fixture_solve(&fixture, b, 3), clean, 3 * n), 0);
    fixture_destroy(&fixture);
}

/* The counts meet each of the CPU's row lengths, full and not. */
Test(solves, a_column_has_the_same_bits_among_any_others_cpu)
{
    enum { MOST = 13 };
    Random random = {3};
    for (int32_t turn = 0; turn < 36; turn++) {
        SDSTuning tuning = random_tuning(&random);
        tuning.cpu_isa = turn % 3;
        tuning.solve_columns = turn % 4 == 0 ? tuning.solve_columns : SDS_AUTOMATIC;
        TestMatrix matrix = turn % 9 < 5 ? matrix_grid(7, 6, 5) : matrix_random(200, 2, &random);
        Setup setup = {SDS_BACKEND_CPU, SDS_SYMMETRIC, turn % 2 ? SDS_FLOAT32 : SDS_FLOAT64,
                       .tuning = &tuning};
        label_setup(&setup, "turn %d", turn);
        Fixture fixture = fixture_analyze(&matrix, setup);
        check_new_values(&fixture, &random);
        const int64_t n = matrix.n;
        const double *b = random_values(MOST * n, &random);
        double *alone = TEST_ARRAY(double, MOST *n);
        for (int64_t j = 0; j < MOST; j++)
            memcpy(alone + j * n, fixture_solve(&fixture, b + j * n, 1), n * sizeof *alone);
        for (int64_t count = 2; count <= MOST; count++)
            cr_assert_arr_eq(fixture_solve(&fixture, b, count), alone, count * n * sizeof *alone,
                             "%s: %d columns", setup.label, (int)count);
        fixture_destroy(&fixture);
    }
}
