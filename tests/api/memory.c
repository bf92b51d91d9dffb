/* The memory limit, the estimates and the caller's allocator. */
#include <malloc.h>

#include "api/common.h"

typedef struct {
    int64_t host, device;
} Estimates;

static Estimates estimates_of(SDSSolver *solver)
{
    int64_t bytes[2];
    ASSERT_OK(sds_get_param(solver, "memory_estimates", SDS_INT64, bytes, 2));
    return (Estimates){bytes[0], bytes[1]};
}

static int64_t backend_bytes(const Fixture *fixture)
{
    const Estimates estimates = estimates_of(fixture->solver);
    return fixture->setup.backend == SDS_BACKEND_CUDA ? estimates.device : estimates.host;
}

BACKEND_TEST(memory, a_huge_factor_is_counted_and_refused)
{
    TestMatrix matrix = matrix_arrow(70000);
    Fixture fixture = fixture_create(&matrix, (Setup){backend, .ordering = "natural"});
    set_real(fixture.solver, "memory_limit", 1e9);
    ASSERT_FAILS(sds_analyze(fixture.solver), SDS_ERROR_TOO_LARGE, "L has 2450035000 entries");
    set_text(fixture.solver, "reordering_alg", "auto");
    ASSERT_OK(sds_analyze(fixture.solver));
    cr_assert_eq(get_integer(fixture.solver, "exact_nnz"), 2 * 70000 - 1);
    fixture_destroy(&fixture);
}

BACKEND_TEST(memory, the_limit_covers_what_the_estimate_counts)
{
    Random random = {1};
    TestMatrix matrix = filled_grid(16, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
    const int64_t needed = backend_bytes(&fixture);
    fixture_factorize(&fixture);
    const int64_t limits[] = {1, needed / 2, needed - needed / 50};
    for (int32_t i = 0; i < COUNT_OF(limits); i++) {
        set_integer(fixture.solver, "memory_limit", limits[i]);
        ASSERT_FAILS(sds_analyze(fixture.solver), SDS_ERROR_TOO_LARGE, "memory_limit");
    }
    fixture_check(&fixture, &random);

    set_integer(fixture.solver, "memory_limit", needed);
    ASSERT_OK(sds_analyze(fixture.solver));
    ASSERT_FAILS(sds_set_param(fixture.solver, "preset", SDS_TEXT, "kkt", 0), SDS_ERROR_TOO_LARGE,
                 "memory_limit");
    cr_assert_str_eq(get_text(fixture.solver, "preset"), "default");
    cr_assert_eq(backend_bytes(&fixture), needed);
    fixture_factorize(&fixture);
    fixture_check(&fixture, &random);
    fixture_destroy(&fixture);
}

/* Analyses again, with a limit that leaves nothing over. */
static void leave_no_room(const Fixture *fixture)
{
    set_integer(fixture->solver, "memory_limit", backend_bytes(fixture));
    ASSERT_OK(sds_analyze(fixture->solver));
}

BACKEND_TEST(memory, the_limit_may_refuse_a_factorization_that_must_pivot)
{
    Random random = {5};
    TestMatrix matrix = matrix_grid(4, 4, 1); /* of rank 0 */
    memset(matrix.values, 0, (size_t)matrix.n * sizeof *matrix.values);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    leave_no_room(&fixture);
    const SDSStatus status = sds_factorize(fixture.solver);
    ASSERT_FAILS(status, SDS_ERROR_TOO_LARGE, "needs pivoting");
    ASSERT_FAILS(status, SDS_ERROR_TOO_LARGE, "memory_limit");
    double *x = NULL;
    ASSERT_FAILS(try_solve(&fixture, matrix.values, &x), SDS_ERROR_STATE, "factor");

    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    fixture_factorize(&fixture);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 1e-14);
    fixture_destroy(&fixture);
}

BACKEND_TEST(memory, the_limit_may_refuse_a_solve_that_must_pivot)
{
    Random random = {6};
    TestMatrix matrix = saddle_point(3, 8, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    weaken_fused_factor(fixture.solver);
    leave_no_room(&fixture);
    fixture_factorize(&fixture);
    double *b = random_values(matrix.n, &random), *x = NULL;
    const SDSStatus status = try_solve(&fixture, b, &x);
    ASSERT_FAILS(status, SDS_ERROR_TOO_LARGE, "needs pivoting");
    ASSERT_FAILS(status, SDS_ERROR_TOO_LARGE, "memory_limit");
    cr_assert_arr_eq(x, b, matrix.n * sizeof *b, "a solve in place has lost b");

    assert_inertia(fixture.solver, 8, 3, 0);
    set_integer(fixture.solver, "ir_n_steps", 0);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 5e-14);
    cr_assert_eq(get_integer(fixture.solver, "pivoted"), 0);
    fixture_destroy(&fixture);
}

/* Wherever the limit stops the pivoting, what is held stays under it, and b stays whole. */
Test(memory, the_limit_holds_at_every_stage_of_pivoting)
{
    Random random = {7};
    TestMatrix matrix = saddle_point(20, 50, &random);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){SDS_BACKEND_CPU, .structure = SDS_INDEFINITE});
    weaken_fused_factor(fixture.solver);
    const int64_t fused = backend_bytes(&fixture);
    double *b = random_values(matrix.n, &random), *x = b;
    for (int64_t limit = fused; memcmp(x, b, matrix.n * sizeof *b) == 0; limit += 256) {
        set_integer(fixture.solver, "memory_limit", limit);
        ASSERT_OK(sds_analyze(fixture.solver));
        fixture_factorize(&fixture);
        const SDSStatus status = try_solve(&fixture, b, &x);
        if (memcmp(x, b, matrix.n * sizeof *b) == 0)
            ASSERT_FAILS(status, SDS_ERROR_TOO_LARGE, "memory_limit");
        else
            ASSERT_OK(status);
        cr_assert_leq(backend_bytes(&fixture), limit);
    }
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
    cr_assert_geq(backend_bytes(&fixture) - fused, 8 * get_integer(fixture.solver, "pivoted_nnz"));
    fixture_destroy(&fixture);
}

Test(memory, stricter_pivoting_past_the_limit_leaves_the_earlier_factor)
{
    Random random = {8};
    TestMatrix matrix = saddle_point(20, 50, &random);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){SDS_BACKEND_CPU, .structure = SDS_INDEFINITE});
    double log_det = 0, *before = TEST_ARRAY(double, 70), *after = TEST_ARRAY(double, 70);
    SDSStatus status = SDS_ERROR_TOO_LARGE;
    for (int64_t limit = backend_bytes(&fixture); status != SDS_OK; limit += 256) {
        set_integer(fixture.solver, "memory_limit", limit);
        ASSERT_OK(sds_analyze(fixture.solver));
        fixture_factorize(&fixture);
        status = sds_get_param(fixture.solver, "log_det", SDS_FLOAT64, &log_det, 1);
    }
    ASSERT_OK(sds_get_param(fixture.solver, "diag", SDS_FLOAT64, before, 70));
    ASSERT_FAILS(sds_get_param(fixture.solver, "perm_row", SDS_FLOAT64, after, 70),
                 SDS_ERROR_TOO_LARGE, "memory_limit");
    ASSERT_OK(sds_get_param(fixture.solver, "diag", SDS_FLOAT64, after, 70));
    cr_assert_arr_eq(before, after, 70 * sizeof *after);
    cr_assert_eq(get_real(fixture.solver, "log_det"), log_det);
    cr_assert_eq(get_integer(fixture.solver, "pivoted"), 1);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 5e-14);
    fixture_destroy(&fixture);
}

static int64_t heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

Test(memory, the_host_estimate_is_what_the_heap_holds)
{
    Random random = {2};
    const TestMatrix matrix = filled_grid(120, SDS_SPD, &random);
    double *x = random_values(matrix.n, &random);
    /* A mapped block counts the untouched pages that align it. In the heap they are given back. */
    mallopt(M_MMAP_MAX, 0);
    const int64_t before = heap_bytes();
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, SDS_BACKEND_CPU);
    set_text(solver, "preset", "kkt");
    set_text(solver, "reordering_alg", "amd");
    ASSERT_OK(sds_analyze(solver));
    const Estimates estimates = estimates_of(solver);
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_solve(solver, x, x, 1, 0, 0));
    const int64_t used = heap_bytes() - before;
    sds_destroy(solver);
    if (used < matrix.n)
        cr_skip_test("a sanitizer has replaced the C library's heap");
    cr_assert_float_eq((double)estimates.host / (double)used, 1, 0.05);
    cr_assert_eq(estimates.device, 0);
}

typedef struct {
    int64_t bytes; /* ever given out */
    int32_t calls, live;
    bool refuses;
} Ledger;

static void *allocate(void *context, size_t bytes)
{
    Ledger *ledger = context;
    if (ledger->refuses)
        return NULL;
    ledger->bytes += (int64_t)bytes;
    ledger->calls++;
    ledger->live++;
    return device_allocate(bytes);
}

static void release(void *context, void *memory)
{
    ((Ledger *)context)->live--;
    device_free(memory);
}

CUDA_TEST(memory, the_callers_allocator_gives_all_device_memory)
{
    Random random = {3};
    TestMatrix matrix = filled_grid(8, SDS_SPD, &random);
    Fixture fixture = fixture_create(&matrix, (Setup){.backend = backend});
    Ledger ledger = {.refuses = true};
    ASSERT_FAILS(sds_set_allocator(fixture.solver,
                                   &(SDSAllocator){sizeof(SDSAllocator), allocate, NULL, NULL}),
                 SDS_ERROR_ARGUMENT, "allocator.release is NULL");
    ASSERT_OK(sds_set_allocator(fixture.solver,
                                &(SDSAllocator){sizeof(SDSAllocator), allocate, release, &ledger}));
    ASSERT_FAILS(sds_analyze(fixture.solver), SDS_ERROR_MEMORY, "allocator refused");
    ledger.refuses = false;
    ASSERT_OK(sds_analyze(fixture.solver));
    const int64_t plain = backend_bytes(&fixture);
    cr_assert_eq(plain, ledger.bytes);

    set_text(fixture.solver, "preset", "kkt");
    cr_assert(ledger.bytes > plain && backend_bytes(&fixture) == ledger.bytes);
    const int32_t calls = ledger.calls;
    fixture_factorize(&fixture);
    cr_assert_leq(solve_error(&fixture, &matrix, &random), 1e-14);

    ASSERT_OK(sds_set_allocator(fixture.solver, NULL));
    ASSERT_OK(sds_analyze(fixture.solver));
    cr_assert(ledger.calls == calls && ledger.live == 0);
    fixture_destroy(&fixture);
}

static void *allocate_for_stream(void *stream, size_t bytes)
{
    (void)stream;
    return device_allocate(bytes);
}

/* cudaFree would wait by itself, but a caller's pool hands the memory on at once. */
static void release_if_idle(void *stream, void *memory)
{
    cr_assert(stream_is_idle(stream), "memory is released while the stream may use it");
    device_free(memory);
}

CUDA_TEST(memory, destroy_waits_for_the_work_in_flight)
{
    Random random = {4};
    TestMatrix matrix = filled_grid(12, SDS_SPD, &random);
    const double *b = random_values(matrix.n, &random);
    Buffer x = buffer_create(SDS_DEVICE, SDS_FLOAT64, b, matrix.n);
    Fixture fixture = fixture_create(&matrix, (Setup){.backend = backend});
    void *stream = stream_create();
    const SDSAllocator pool = {sizeof pool, allocate_for_stream, release_if_idle, stream};
    ASSERT_OK(sds_set_allocator(fixture.solver, &pool));
    ASSERT_OK(sds_set_param(fixture.solver, "stream", SDS_POINTER, &stream, 1));
    ASSERT_OK(sds_analyze(fixture.solver));
    ASSERT_OK(sds_factorize(fixture.solver));
    ASSERT_OK(sds_solve(fixture.solver, x.data, x.data, 1, 0, 0));
    fixture_destroy(&fixture);
    cr_assert_leq(matrix_backward_error(&matrix, buffer_read(&x), b), 1e-14);
    buffer_destroy(&x);
    stream_destroy(stream);
}

CUDA_TEST(memory, a_device_chosen_automatically_is_named_when_it_fails)
{
    (void)backend;
    const TestMatrix matrix = matrix_diagonal(3);
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, SDS_BACKEND_AUTO);
    Ledger ledger = {.refuses = true};
    ASSERT_OK(sds_set_allocator(solver,
                                &(SDSAllocator){sizeof(SDSAllocator), allocate, release, &ledger}));
    ASSERT_FAILS(sds_analyze(solver), SDS_ERROR_MEMORY, "chosen automatically");
    cr_assert_str_eq(get_text(solver, "backend"), "cuda");
    sds_destroy(solver);
}
