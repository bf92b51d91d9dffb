/* The backward error under the static structures: no row is exempt, and noise raises no alarm. */
#include "api/common.h"

static Fixture refining(TestMatrix *matrix, SDSBackend backend, double shift, int32_t steps,
                        double tolerance)
{
    const Fixture fixture =
        fixture_analyze(matrix, (Setup){backend, SDS_SYMMETRIC, .ordering = "natural"});
    set_signs(&fixture);
    set_real(fixture.solver, "static_shift", shift);
    set_integer(fixture.solver, "ir_n_steps", steps);
    set_real(fixture.solver, "ir_tol", tolerance);
    fixture_factorize(&fixture);
    return fixture;
}

/* The factor is of older values, so that the error is far above rounding. */
static double error_in_units(SDSBackend backend, SDSStructure structure, int32_t most)
{
    Random random = {1};
    TestMatrix matrix = filled_grid(4, structure, &random);
    double *b = random_values(matrix.n, &random);
    const double *scale = matrix_scale(&matrix, most, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = structure});
    set_integer(fixture.solver, "ir_n_steps", 1);
    fixture_factorize(&fixture);
    for (int32_t i = 0; i < matrix.n; i++) {
        matrix.values[i] *= 1.125;
        b[i] *= scale[i];
    }
    buffer_write(&fixture.values, matrix.values);
    const double truth = matrix_backward_error(&matrix, fixture_solve(&fixture, b, 1), b);
    const double error = get_real(fixture.solver, "backward_error");
    cr_assert(truth > 1e-4 && fabs(error - truth) < 1e-12, "%g is reported as %g", truth, error);
    fixture_destroy(&fixture);
    return error;
}

BACKEND_TEST(backward_error, it_is_the_same_in_any_units)
{
    for (SDSStructure structure = SDS_SPD; structure <= SDS_SYMMETRIC; structure++) {
        const double error = error_in_units(backend, structure, 0);
        cr_assert_eq(error_in_units(backend, structure, 40), error);
        cr_assert_eq(error_in_units(backend, structure, 200), error);
    }
}

/* The shift spoils only the second block, whose terms are negligible beside the first's. */
BACKEND_TEST(backward_error, a_large_unknown_does_not_hide_a_wrong_one)
{
    TestMatrix matrix = matrix_dense(3);
    memcpy(matrix.values, (double[]){0x1p80, 2, 2, 0, 0, 1}, 6 * sizeof(double));
    const double b[] = {0x1p140, 0x3p-60, 0x3p-60};
    Fixture fixture = refining(&matrix, backend, 1, 0, 1e-10);
    double *x = NULL;
    ASSERT_FAILS(try_solve(&fixture, b, &x), SDS_ERROR_INACCURATE, "backward error");
    cr_assert(x[0] == 0x1p60 && fabs(x[1] / 0x1p-60 - 0.75) < 1e-15);
    cr_assert_float_eq(get_real(fixture.solver, "backward_error"), 1.0 / 7, 1e-15);

    set_integer(fixture.solver, "ir_n_steps", 10);
    x = fixture_solve(&fixture, b, 1);
    cr_assert_float_eq(x[1] / 0x1p-60, 1, 1e-9);
    fixture_destroy(&fixture);
}

/* A saddle point whose first constraints each fix one unknown at `tiny`, which may be 0. A solve
 * leaves rounding errors in those unknowns, and they are all that their rows hold. */
enum { DUALS = 4, PRIMALS = 9, FIXED = 2 };

typedef struct {
    TestMatrix matrix;
    double *x, *b;
} System;

static System with_fixed_unknowns(double tiny, Random *random)
{
    System system = {saddle_point(DUALS, PRIMALS, random), random_values(DUALS + PRIMALS, random),
                     NULL};
    TestMatrix *matrix = &system.matrix;
    for (int32_t k = matrix->n; k < matrix->nnz; k++)
        if (matrix->columns[k] < FIXED && matrix->rows[k] >= 2 * DUALS)
            matrix->values[k] = 0;
    for (int32_t i = 0; i < FIXED; i++)
        system.x[DUALS + i] = tiny;
    system.b = product_of(matrix, system.x);
    return system;
}

static void assert_no_alarm(const Fixture *fixture, const System *system, const double *x)
{
    cr_assert_leq(get_real(fixture->solver, "backward_error"), 1e-14);
    cr_assert_leq(matrix_backward_error(&system->matrix, x, system->b), 1e-14);
    cr_assert_leq(relative_difference(x, system->x, system->matrix.n), 1e-12);
    for (int32_t i = DUALS; i < DUALS + FIXED; i++)
        cr_assert_leq(fabs(x[i] - system->x[i]), 1e-13 * system->x[i]);
}

static const double tiny_values[] = {0, 1e-50};

static void check_tiny_rows(SDSBackend backend, int32_t steps, double tolerance)
{
    Random random = {2};
    for (int32_t round = 0; round < (backend == SDS_BACKEND_CPU ? 100 : 2); round++) {
        System system = with_fixed_unknowns(tiny_values[round % 2], &random);
        Fixture fixture = refining(&system.matrix, backend, 1e-8, steps, tolerance);
        assert_no_alarm(&fixture, &system, fixture_solve(&fixture, system.b, 1));
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(backward_error, tiny_rows_raise_no_alarm_with_a_tolerance)
{
    check_tiny_rows(backend, 3, 1e-14);
}

BACKEND_TEST(backward_error, tiny_rows_raise_no_alarm_with_fixed_steps)
{
    check_tiny_rows(backend, 2, 0);
}

CUDA_TEST(backward_error, tiny_rows_raise_no_alarm_in_a_graph)
{
    System system = with_fixed_unknowns(1, &(Random){3});
    Fixture fixture = refining(&system.matrix, backend, 1e-8, 2, 0);
    Buffer x = buffer_create(SDS_DEVICE, SDS_FLOAT64, NULL, system.matrix.n);
    void *stream = stream_create();
    ASSERT_OK(sds_set_param(fixture.solver, "stream", SDS_POINTER, (void *)&stream, 1));
    capture_begin(stream);
    ASSERT_OK(sds_solve(fixture.solver, x.data, x.data, 1, 0, 0));
    void *graph = capture_end(stream);
    for (int32_t i = 0; i < COUNT_OF(tiny_values); i++) {
        system = with_fixed_unknowns(tiny_values[i], &(Random){3});
        buffer_write(&x, system.b);
        graph_launch(graph, stream);
        assert_no_alarm(&fixture, &system, buffer_read(&x));
    }
    graph_destroy(graph);
    fixture_destroy(&fixture);
    buffer_destroy(&x);
    stream_destroy(stream);
}
