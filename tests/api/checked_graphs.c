/* Graphs that hold the checks, under `check_steps`. */
#include "api/common.h"

enum { DUALS = 3, PRIMALS = 8, N = DUALS + PRIMALS, STEPS = 4 };

/* Its solves are in place. */
typedef struct {
    Random random;
    TestMatrix matrix;
    Fixture fixture;
    SDSSolver *solver;
    Buffer x;
    void *stream;
} Loop;

static Loop *loop_create(SDSBackend backend, SDSType type, int64_t columns)
{
    Loop *loop = TEST_ARRAY(Loop, 1);
    loop->matrix = saddle_point(DUALS, PRIMALS, &loop->random);
    loop->fixture =
        fixture_analyze(&loop->matrix, (Setup){backend, SDS_SYMMETRIC, .value_type = type});
    loop->solver = loop->fixture.solver;
    loop->x = buffer_create(SDS_DEVICE, type, NULL, columns * N);
    loop->stream = stream_create();
    ASSERT_OK(sds_set_param(loop->solver, "stream", SDS_POINTER, (void *)&loop->stream, 1));
    set_signs(&loop->fixture);
    set_integer(loop->solver, "checked", 1);
    set_integer(loop->solver, "check_steps", STEPS);
    return loop;
}

static void loop_destroy(Loop *loop, void *graph)
{
    graph_destroy(graph);
    fixture_destroy(&loop->fixture);
    buffer_destroy(&loop->x);
    stream_destroy(loop->stream);
}

static SDSStatus solve(const Loop *loop)
{
    return sds_solve(loop->solver, loop->x.data, loop->x.data, loop->x.count / N, 0, 0);
}

static void *capture_step(const Loop *loop)
{
    capture_begin(loop->stream);
    ASSERT_OK(sds_refactorize(loop->solver));
    ASSERT_OK(solve(loop));
    return capture_end(loop->stream);
}

static double *draw_b(Loop *loop)
{
    return random_values(loop->x.count, &loop->random);
}

/* Asserts that what is confirmed holds for `truth`. */
static SDSOutcome replay_for(const Loop *loop, void *graph, const TestMatrix *truth,
                             const double *b)
{
    buffer_write(&loop->x, b);
    buffer_write(&loop->fixture.values, loop->matrix.values);
    graph_launch(graph, loop->stream);
    const SDSOutcome outcome = outcome_of(&loop->fixture);
    const double *x = buffer_read(&loop->x);
    if (outcome.inertia_check == SDS_CONFIRMED)
        assert_inertia(loop->solver, PRIMALS, DUALS, 0);
    for (int64_t i = 0; outcome.solve_check == SDS_CONFIRMED && i < loop->x.count; i += N) {
        const double error = matrix_backward_error(truth, x + i, b + i);
        cr_assert_leq(error, loop->x.type == SDS_FLOAT32 ? 1e-4 : 1e-10,
                      "column %d is confirmed with an error of %g", (int)(i / N), error);
    }
    return outcome;
}

static void assert_replay(Loop *loop, void *graph, SDSCheck wanted)
{
    const SDSOutcome outcome = replay_for(loop, graph, &loop->matrix, draw_b(loop));
    cr_assert(outcome.inertia_check == wanted && outcome.solve_check == wanted);
}

CUDA_TEST(checked_graphs, each_replay_has_its_own_verdicts)
{
    for (SDSType type = SDS_FLOAT64; type <= SDS_FLOAT32; type++) {
        Loop *loop = loop_create(backend, type, 1);
        TestMatrix *matrix = &loop->matrix;
        void *graph = capture_step(loop);
        const double first_rows[] = {1, 0, 4, NAN, -1}; /* times the first constraint */
        const TestMatrix given = matrix_copy(matrix);
        for (int32_t round = 0; round < COUNT_OF(first_rows); round++) {
            for (int32_t k = N; k < matrix->nnz; k++)
                if (matrix->columns[k] == 0)
                    matrix->values[k] = given.values[k] * first_rows[round];
            assert_replay(loop, graph, round % 2 ? SDS_UNCHECKED : SDS_CONFIRMED);
            cr_assert_str_eq(get_text(loop->solver, "inertia_check"),
                             round % 2 ? "unchecked" : "confirmed");
        }
        loop_destroy(loop, graph);
    }
}

CUDA_TEST(checked_graphs, any_column_that_fails_leaves_the_solve_unchecked)
{
    Loop *loop = loop_create(backend, SDS_FLOAT64, 5);
    void *graph = capture_step(loop);
    const int64_t failing[] = {0, 4, 1};
    for (int32_t k = 0; k < COUNT_OF(failing); k++) {
        double *b = draw_b(loop);
        b[failing[k] * N] = NAN;
        const SDSOutcome outcome = replay_for(loop, graph, &loop->matrix, b);
        cr_assert(outcome.inertia_check == SDS_CONFIRMED && outcome.solve_check == SDS_UNCHECKED);
        cr_assert_eq(get_real(loop->solver, "backward_error"), INFINITY);
    }
    assert_replay(loop, graph, SDS_CONFIRMED);
    loop_destroy(loop, graph);
}

CUDA_TEST(checked_graphs, a_replay_sees_new_deltas)
{
    Loop *loop = loop_create(backend, SDS_FLOAT64, 1);
    void *graph = capture_step(loop);
    const double deltas[] = {1e-4, 8, 0};
    for (int32_t k = 0; k < COUNT_OF(deltas); k++) {
        const TestMatrix truth = matrix_copy(&loop->matrix);
        for (int32_t i = DUALS; i < N; i++)
            truth.values[i] += deltas[k];
        set_real(loop->solver, "delta_w", deltas[k]);
        cr_assert_eq(replay_for(loop, graph, &truth, draw_b(loop)).solve_check, SDS_CONFIRMED);
    }
    loop_destroy(loop, graph);
}

CUDA_TEST(checked_graphs, checks_that_may_pivot_never_meet_a_graph)
{
    Loop *loop = loop_create(backend, SDS_FLOAT64, 1);
    set_integer(loop->solver, "check_steps", 0);
    fixture_factorize(&loop->fixture);
    set_integer(loop->solver, "check_steps", STEPS);
    capture_begin(loop->stream);
    ASSERT_FAILS(sds_refactorize(loop->solver), SDS_ERROR_STATE, "before the capture");
    ASSERT_FAILS(solve(loop), SDS_ERROR_STATE, "a checked solve");
    graph_destroy(capture_end(loop->stream));

    fixture_factorize(&loop->fixture);
    capture_begin(loop->stream);
    ASSERT_OK(solve(loop));
    void *graph = capture_end(loop->stream);
    set_integer(loop->solver, "check_steps", 0);
    ASSERT_FAILS(sds_refactorize(loop->solver), SDS_ERROR_STATE, "sds_analyze again");
    assert_replay(loop, graph, SDS_CONFIRMED);

    ASSERT_OK(sds_analyze(loop->solver));
    fixture_factorize(&loop->fixture);
    cr_assert_leq(solve_error(&loop->fixture, &loop->matrix, &loop->random), 1e-14);
    loop_destroy(loop, graph);
}

static void stop_checking(const Loop *loop)
{
    set_integer(loop->solver, "checked", 0);
    set_integer(loop->solver, "scaling", 1);
    set_real(loop->solver, "static_shift", 1e-6);
    fixture_factorize(&loop->fixture);
}

CUDA_TEST(checked_graphs, checked_and_unchecked_ones_take_turns)
{
    Loop *loop = loop_create(backend, SDS_FLOAT64, 1);
    void *checked = capture_step(loop);
    stop_checking(loop);
    void *unchecked = capture_step(loop);
    for (int32_t round = 0; round < 2; round++) {
        assert_replay(loop, checked, SDS_CONFIRMED);
        assert_replay(loop, unchecked, SDS_UNCHECKED);
    }
    graph_destroy(checked);
    loop_destroy(loop, unchecked);
}

CUDA_TEST(checked_graphs, an_unchecked_solve_does_not_inherit_a_verdict)
{
    Loop *loop = loop_create(backend, SDS_FLOAT64, 1);
    void *checked = capture_step(loop);
    stop_checking(loop);
    capture_begin(loop->stream);
    ASSERT_OK(solve(loop));
    void *unchecked = capture_end(loop->stream);
    assert_replay(loop, checked, SDS_CONFIRMED);
    cr_assert_eq(replay_for(loop, unchecked, &loop->matrix, draw_b(loop)).solve_check,
                 SDS_UNCHECKED);
    graph_destroy(checked);
    loop_destroy(loop, unchecked);
}
