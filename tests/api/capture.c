/* Streams and graphs: a replay does work that the host never hears of. */
#include <pthread.h>

#include "api/common.h"

typedef struct {
    Random random;
    TestMatrix matrix;
    Fixture fixture;
    SDSSolver *solver;
    Buffer x, b;
    void *stream;
} Loop;

static Loop *loop_create(SDSBackend backend)
{
    Loop *loop = TEST_ARRAY(Loop, 1);
    loop->matrix = filled_grid(6, SDS_SYMMETRIC, &loop->random);
    matrix_add(&loop->matrix, 1, 0, 0); /* a duplicate */
    loop->fixture = fixture_analyze(&loop->matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    loop->solver = loop->fixture.solver;
    loop->x = buffer_create(SDS_DEVICE, SDS_FLOAT64, NULL, loop->matrix.n);
    loop->b = buffer_create(SDS_DEVICE, SDS_FLOAT64, NULL, loop->matrix.n);
    loop->stream = stream_create();
    ASSERT_OK(sds_set_param(loop->solver, "stream", SDS_POINTER, (void *)&loop->stream, 1));
    return loop;
}

static void loop_destroy(Loop *loop, void *graph)
{
    graph_destroy(graph);
    fixture_destroy(&loop->fixture);
    buffer_destroy(&loop->x);
    buffer_destroy(&loop->b);
    stream_destroy(loop->stream);
}

static SDSStatus solve(const Loop *loop)
{
    return sds_solve(loop->solver, loop->x.data, loop->b.data, 1, 0, 0);
}

static void *capture_step(const Loop *loop)
{
    capture_begin(loop->stream);
    ASSERT_OK(sds_refactorize(loop->solver));
    ASSERT_OK(solve(loop));
    return capture_end(loop->stream);
}

/* Replays on the matrix's values and a new b, and returns the backward error against `truth`. */
static double replay(Loop *loop, void *graph, const TestMatrix *truth)
{
    const double *b = random_values(truth->n, &loop->random);
    buffer_write(&loop->b, b);
    buffer_write(&loop->fixture.values, loop->matrix.values);
    graph_launch(graph, loop->stream);
    return matrix_backward_error(truth, buffer_read(&loop->x), b);
}

CUDA_TEST(capture, a_replay_sees_new_values_and_shifts)
{
    Loop *loop = loop_create(backend);
    set_integer(loop->solver, "scaling", 1);
    set_integer(loop->solver, "ir_n_steps", 2);
    set_real(loop->solver, "static_shift", 1e-8);
    set_signs(&loop->fixture);
    void *graph = capture_step(loop);
    for (int32_t round = 0; round < 3; round++) {
        matrix_fill(&loop->matrix, SDS_SYMMETRIC, &loop->random);
        set_signs(&loop->fixture);
        set_real(loop->solver, "delta_w", round);
        const TestMatrix truth = matrix_copy(&loop->matrix);
        int64_t positive = 0;
        for (int32_t i = 0; i < truth.n; i++) {
            positive += truth.signs[i] > 0;
            truth.values[i] += truth.signs[i] > 0 ? round : 0;
        }
        cr_assert_leq(replay(loop, graph, &truth), 1e-15);
        cr_assert_leq(get_real(loop->solver, "backward_error"), 1e-15);
        assert_inertia(loop->solver, positive, truth.n - positive, 0);
    }
    loop_destroy(loop, graph);
}

CUDA_TEST(capture, a_replay_may_fail_and_recover)
{
    Loop *loop = loop_create(backend);
    set_integer(loop->solver, "ir_n_steps", 1);
    const double good = loop->matrix.values[7];
    loop->matrix.values[7] = NAN;
    fixture_factorize(&loop->fixture);
    cr_assert_eq(get_integer(loop->solver, "info"), 8);
    void *graph = capture_step(loop);
    for (int32_t round = 0; round < 2; round++) {
        loop->matrix.values[7] = good;
        cr_assert_leq(replay(loop, graph, &loop->matrix), 1e-15);
        ASSERT_OK(solve(loop)); /* The failure that the host saw is past. */
        cr_assert_eq(get_integer(loop->solver, "info"), 0);

        loop->matrix.values[7] = NAN;
        cr_assert_eq(replay(loop, graph, &loop->matrix), INFINITY);
        cr_assert_eq(get_real(loop->solver, "backward_error"), INFINITY);
        set_real(loop->solver, "ir_tol", 1e-14);
        ASSERT_FAILS(solve(loop), SDS_ERROR_FAILED_FACTOR, "column 8");
        set_real(loop->solver, "ir_tol", 0);
    }
    loop_destroy(loop, graph);
}

CUDA_TEST(capture, a_graph_that_never_ran_leaves_no_factor)
{
    Loop *loop = loop_create(backend);
    void *graph = capture_step(loop);
    int64_t info = 0;
    ASSERT_FAILS(sds_get_info(loop->solver, &info), SDS_ERROR_STATE, "has not run");
    cr_assert(isnan(fixture_solve(&loop->fixture, loop->matrix.values, 1)[0]));
    loop_destroy(loop, graph);
}

CUDA_TEST(capture, what_waits_is_refused_and_spoils_nothing)
{
    Loop *loop = loop_create(backend);
    SDSSolver *solver = loop->solver, *staged = host_solver(&loop->matrix, SDS_SYMMETRIC, backend);
    double *host = random_values(loop->matrix.n, &loop->random);
    ASSERT_OK(sds_analyze(staged));
    ASSERT_OK(sds_factorize(staged));
    ASSERT_OK(sds_set_param(staged, "stream", SDS_POINTER, (void *)&loop->stream, 1));
    set_real(solver, "ir_tol", 1e-14);

    capture_begin(loop->stream);
    ASSERT_OK(sds_refactorize(solver));
    int64_t info = 0;
    const SDSStatus refusals[] = {
        solve(loop),
        sds_analyze(solver),
        sds_get_info(solver, &info),
        sds_get_inertia(solver, &(SDSInertia){.size = sizeof(SDSInertia)}),
        sds_get_param(solver, "diag", SDS_FLOAT64, host, loop->matrix.n),
        sds_set_param(solver, "delta_w", SDS_TEXT, "1", 0),
        sds_set_param(solver, "scaling", SDS_TEXT, "1", 0),
        sds_set_param(solver, "pivot_sign", SDS_INT32, loop->matrix.signs, loop->matrix.n),
        sds_factorize(staged),
        sds_solve(staged, host, host, 1, 0, 0),
        sds_multiply(staged, host, 1, loop->matrix.values, 1, 0, 0),
    };
    for (int32_t i = 0; i < COUNT_OF(refusals); i++)
        ASSERT_FAILS(refusals[i], SDS_ERROR_STATE, "graph capture");
    cr_assert_eq(get_integer(solver, "n"), loop->matrix.n);
    set_real(solver, "ir_tol", 0);
    ASSERT_OK(solve(loop));
    void *graph = capture_end(loop->stream);

    cr_assert_leq(replay(loop, graph, &loop->matrix), 1e-14);
    sds_destroy(staged);
    loop_destroy(loop, graph);
}

CUDA_TEST(capture, checked_calls_are_refused_and_spoil_nothing)
{
    Loop *loop = loop_create(backend);
    set_integer(loop->solver, "checked", 1);
    fixture_factorize(&loop->fixture);
    capture_begin(loop->stream);
    ASSERT_FAILS(sds_refactorize(loop->solver), SDS_ERROR_STATE, "a checked factorization");
    ASSERT_FAILS(solve(loop), SDS_ERROR_STATE, "a checked solve");
    graph_destroy(capture_end(loop->stream));
    cr_assert_leq(solve_error(&loop->fixture, &loop->matrix, &loop->random), 1e-14);

    set_integer(loop->solver, "checked", 0);
    fixture_factorize(&loop->fixture);
    void *graph = capture_step(loop);
    cr_assert_leq(replay(loop, graph, &loop->matrix), 1e-14);
    loop_destroy(loop, graph);
}

/* A replay replaces the pivoted factor without the host's knowledge. */
CUDA_TEST(capture, a_replay_after_pivoting_is_not_mistaken_for_it)
{
    Loop *loop = loop_create(backend);
    TestMatrix *matrix = &loop->matrix;
    set_integer(loop->solver, "scaling", 1);
    void *graph = capture_step(loop);
    set_integer(loop->solver, "checked", 1);
    memset(matrix->values, 0, (size_t)matrix->nnz * sizeof *matrix->values);
    buffer_write(&loop->fixture.values, matrix->values);
    const SDSStatus status = sds_refactorize(loop->solver);
    cr_assert(status == SDS_OK || status == SDS_ERROR_STATE);

    set_integer(loop->solver, "checked", 0);
    matrix_fill(matrix, SDS_SYMMETRIC, &loop->random);
    cr_assert_leq(replay(loop, graph, matrix), 1e-14);
    cr_assert_eq(get_integer(loop->solver, "pivoted"), 0);
    cr_assert_str_eq(get_text(loop->solver, "inertia_check"), "unchecked");
    cr_assert_leq(solve_error(&loop->fixture, matrix, &loop->random), 1e-14);
    loop_destroy(loop, graph);
}

typedef struct {
    SDSMatrix matrix;
    void *stream;
    double *x;
} Neighbour;

/* A solver's whole life, in which it reads indices from the device, allocates, waits and frees. */
static void *run_neighbour(void *argument)
{
    const Neighbour *neighbour = argument;
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&neighbour->matrix, SDS_SYMMETRIC, SDS_BACKEND_CUDA, NULL, &solver));
    ASSERT_OK(sds_set_param(solver, "stream", SDS_POINTER, &neighbour->stream, 1));
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    cr_assert_eq(get_integer(solver, "info"), 0);
    ASSERT_OK(sds_solve(solver, neighbour->x, neighbour->x, 1, 0, 0));
    sds_destroy(solver);
    return NULL;
}

CUDA_TEST(capture, a_solver_on_another_stream_is_no_part_of_it)
{
    Loop *loop = loop_create(backend);
    const TestMatrix *matrix = &loop->matrix;
    const size_t index_bytes = (size_t)matrix->nnz * sizeof(int32_t);
    void *rows = device_allocate(index_bytes), *columns = device_allocate(index_bytes);
    device_copy(rows, matrix->rows, index_bytes);
    device_copy(columns, matrix->columns, index_bytes);
    Neighbour neighbour = {matrix_describe(matrix), stream_create(), TEST_ARRAY(double, matrix->n)};
    neighbour.matrix.rows = rows;
    neighbour.matrix.columns = columns;
    neighbour.matrix.index_memory = SDS_DEVICE;

    for (int32_t own_thread = 0; own_thread < 2; own_thread++) {
        const double *b = random_values(matrix->n, &loop->random);
        memcpy(neighbour.x, b, (size_t)matrix->n * sizeof *b);
        capture_begin(loop->stream);
        ASSERT_OK(sds_refactorize(loop->solver));
        pthread_t thread;
        if (own_thread)
            cr_assert(pthread_create(&thread, NULL, run_neighbour, &neighbour) == 0 &&
                      pthread_join(thread, NULL) == 0);
        else
            run_neighbour(&neighbour);
        ASSERT_OK(solve(loop));
        void *graph = capture_end(loop->stream);
        cr_assert_leq(matrix_backward_error(matrix, neighbour.x, b), 1e-14);
        cr_assert_leq(replay(loop, graph, matrix), 1e-14);
        graph_destroy(graph);
    }
    stream_destroy(neighbour.stream);
    device_free(rows);
    device_free(columns);
    loop_destroy(loop, capture_step(loop));
}

CUDA_TEST(capture, device_indices_are_not_read_past_a_blocking_stream)
{
    const TestMatrix matrix = matrix_diagonal(3);
    void *indices = device_allocate(3 * sizeof(int32_t)), *stream = blocking_stream_create();
    device_copy(indices, matrix.rows, 3 * sizeof(int32_t));
    SDSMatrix described = matrix_describe(&matrix);
    described.rows = described.columns = indices;
    described.index_memory = SDS_DEVICE;
    SDSSolver *solver = NULL;
    capture_begin(stream);
    ASSERT_FAILS(sds_create(&described, SDS_SPD, backend, NULL, &solver), SDS_ERROR_STATE,
                 "graph capture");
    graph_destroy(capture_end(stream));
    ASSERT_OK(sds_create(&described, SDS_SPD, backend, NULL, &solver));
    sds_destroy(solver);
    stream_destroy(stream);
    device_free(indices);
}

CUDA_TEST(capture, the_product_in_a_graph)
{
    Loop *loop = loop_create(backend);
    capture_begin(loop->stream);
    ASSERT_FAILS(sds_multiply(loop->solver, loop->b.data, -1, loop->x.data, 1, 0, 0),
                 SDS_ERROR_STATE, "the first sds_multiply");
    graph_destroy(capture_end(loop->stream));
    ASSERT_OK(sds_multiply(loop->solver, NULL, 0, NULL, 0, 0, 0));

    capture_begin(loop->stream);
    ASSERT_OK(sds_refactorize(loop->solver));
    ASSERT_OK(solve(loop));
    ASSERT_OK(sds_multiply(loop->solver, loop->b.data, -1, loop->x.data, 1, 0, 0));
    void *graph = capture_end(loop->stream);
    matrix_fill(&loop->matrix, SDS_SYMMETRIC, &loop->random);
    cr_assert_leq(replay(loop, graph, &loop->matrix), 1e-14);
    const double *residual = buffer_read(&loop->b);
    for (int32_t i = 0; i < loop->matrix.n; i++)
        cr_assert_leq(fabs(residual[i]), 1e-14);
    loop_destroy(loop, graph);
}

static void assert_solves(Loop *loop)
{
    const double *b = random_values(loop->matrix.n, &loop->random);
    buffer_write(&loop->b, b);
    ASSERT_OK(solve(loop));
    cr_assert_eq(get_integer(loop->solver, "info"), 0); /* waits */
    cr_assert_leq(matrix_backward_error(&loop->matrix, buffer_read(&loop->x), b), 1e-14);
}

CUDA_TEST(capture, a_captured_factorization_may_not_change_the_scaling)
{
    for (int32_t scaling = 0; scaling <= 1; scaling++) {
        Loop *loop = loop_create(backend);
        set_integer(loop->solver, "scaling", scaling);
        ASSERT_OK(sds_factorize(loop->solver));
        set_integer(loop->solver, "scaling", !scaling);
        capture_begin(loop->stream);
        ASSERT_FAILS(sds_refactorize(loop->solver), SDS_ERROR_STATE, "before the capture");
        graph_destroy(capture_end(loop->stream));
        assert_solves(loop);

        ASSERT_OK(sds_factorize(loop->solver));
        void *graph = capture_step(loop);
        cr_assert_leq(replay(loop, graph, &loop->matrix), 1e-14);
        loop_destroy(loop, graph);
    }
}

CUDA_TEST(capture, a_graph_fixes_the_scaling_until_the_next_analysis)
{
    for (int32_t round = 0; round < 4; round++) {
        const bool scaling = round % 2, only_solves = round / 2;
        Loop *loop = loop_create(backend);
        set_integer(loop->solver, "scaling", scaling);
        ASSERT_OK(sds_factorize(loop->solver));
        capture_begin(loop->stream);
        ASSERT_OK(only_solves ? solve(loop) : sds_refactorize(loop->solver));
        void *graph = capture_end(loop->stream);

        set_integer(loop->solver, "scaling", !scaling);
        ASSERT_FAILS(sds_factorize(loop->solver), SDS_ERROR_STATE, "sds_analyze again");
        graph_launch(graph, loop->stream);
        assert_solves(loop);
        ASSERT_OK(sds_analyze(loop->solver));
        ASSERT_OK(sds_factorize(loop->solver));
        assert_solves(loop);
        loop_destroy(loop, graph);
    }
}
