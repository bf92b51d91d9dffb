/* The soak test with its data on the device. */
#include "soak/soak.h"

/* A solver on a stream of its own. It always reads the same arrays, as a graph must. */
typedef struct {
    Soak soak;
    Fixture fixture;
    Buffer all_values[2], all_b[2], b, x;
    void *stream, *graph;
} Loop;

static Loop *loop_create(const TestMatrix *pattern, SDSStructure structure, int32_t columns)
{
    Random random = {(uint64_t)columns};
    const int64_t count = (int64_t)pattern->n * columns;
    Loop *loop = TEST_ARRAY(Loop, 1);
    Soak *soak = &loop->soak;
    *soak = soak_create(pattern, pattern->n, columns, &random);
    for (int32_t system = 0; system < 2; system++) {
        loop->all_values[system] =
            buffer_create(SDS_DEVICE, SDS_FLOAT64, soak->matrices[system].values, pattern->nnz);
        loop->all_b[system] = buffer_create(SDS_DEVICE, SDS_FLOAT64, soak->b[system], count);
    }
    loop->b = buffer_create(SDS_DEVICE, SDS_FLOAT64, NULL, count);
    loop->x = buffer_create(SDS_DEVICE, SDS_FLOAT64, NULL, count);
    loop->stream = stream_create();
    loop->fixture =
        fixture_analyze(soak->matrices, (Setup){SDS_BACKEND_CUDA, .structure = structure});
    ASSERT_OK(sds_set_param(loop->fixture.solver, "stream", SDS_POINTER, &loop->stream, 1));
    return loop;
}

static void loop_destroy(Loop *loop)
{
    if (loop->graph)
        graph_destroy(loop->graph);
    fixture_destroy(&loop->fixture);
    for (int32_t system = 0; system < 2; system++) {
        buffer_destroy(&loop->all_values[system]);
        buffer_destroy(&loop->all_b[system]);
    }
    buffer_destroy(&loop->b);
    buffer_destroy(&loop->x);
    stream_destroy(loop->stream);
}

static void copy(const Loop *loop, void *to, const Buffer *from)
{
    stream_copy(to, from->data, (size_t)from->count * sizeof(double), loop->stream);
}

static void enqueue_step(const Loop *loop)
{
    SDSSolver *solver = loop->fixture.solver;
    ASSERT_OK(sds_refactorize(solver));
    ASSERT_OK(sds_solve(solver, loop->x.data, loop->b.data, loop->soak.columns, 0, 0));
}

static void start_turn(const Loop *loop, int32_t turn)
{
    copy(loop, loop->fixture.values.data, &loop->all_values[turn % 2]);
    copy(loop, loop->b.data, &loop->all_b[turn % 2]);
    if (loop->graph)
        graph_launch(loop->graph, loop->stream);
    else
        enqueue_step(loop);
}

static void finish_turn(const Loop *loop, int32_t turn)
{
    copy(loop, loop->soak.x, &loop->x);
    stream_wait(loop->stream);
    cr_assert_eq(get_integer(loop->fixture.solver, "info"), 0, "a pivot failed on turn %d", turn);
    soak_check(&loop->soak, turn);
}

/* All start a turn before any is waited for, so their kernels share the device. */
static void run_side_by_side(Loop *const *loops, int32_t count)
{
    for (int32_t turn = 0; soak_goes_on(turn, 1); turn++) {
        for (int32_t k = 0; k < count; k++)
            start_turn(loops[(k + turn / 2) % count], turn);
        for (int32_t k = 0; k < count; k++)
            finish_turn(loops[k], turn);
    }
    for (int32_t k = 0; k < count; k++)
        loop_destroy(loops[k]);
}

CUDA_TEST(soak, on_a_stream)
{
    (void)backend;
    const TestMatrix pattern = soak_pattern();
    run_side_by_side((Loop *[]){loop_create(&pattern, SDS_SPD, 1)}, 1);
}

CUDA_TEST(soak, in_a_graph)
{
    (void)backend;
    const TestMatrix pattern = soak_pattern();
    Loop *loop = loop_create(&pattern, SDS_SYMMETRIC, 1);
    capture_begin(loop->stream);
    enqueue_step(loop);
    loop->graph = capture_end(loop->stream);
    run_side_by_side(&loop, 1);
}

/* Several right-hand sides have a kernel of their own. */
CUDA_TEST(soak, beside_a_second_solver)
{
    (void)backend;
    const TestMatrix pattern = soak_pattern();
    Loop *const loops[] = {loop_create(&pattern, SDS_SPD, 1),
                           loop_create(&pattern, SDS_SYMMETRIC, 2)};
    run_side_by_side(loops, 2);
}
