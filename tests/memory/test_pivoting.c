/* Any allocation of the pivoted factor may fail, none leaks, and the fused path makes none. */
#include <string.h>

#include "emulator.h"
#include "memory/watched_heap.h"
#include "support/known.h"

typedef enum { NO_PIVOTING, AT_FACTORIZATION, WITH_NULL_PIVOTS, AT_SOLVE } Path;

static Known system_for(Path path)
{
    Random random = {1};
    const Recipe recipe = {BIPARTITE, 1, 2, path == WITH_NULL_PIVOTS, .layers = 1};
    const Known block = known_draw(recipe, &random);
    return path == AT_FACTORIZATION ? known_join(block, known_trap(&random), 0, &random) : block;
}

static Fixture begin(Known *known, SDSBackend backend, Path path)
{
    const SDSTuning tuning = {.size = offsetof(SDSTuning, nd_nseps), .threads = 1};
    heap_watch(true);
    Fixture fixture = {.matrix = &known->matrix, .setup.label = "the retry"};
    const SDSMatrix described = matrix_describe(&known->matrix);
    ASSERT_OK(sds_create(&described, SDS_INDEFINITE, backend, &tuning, &fixture.solver));
    set_integer(fixture.solver, "max_blocks", 1);
    if (known->has_trap)
        spring_traps(fixture.solver);
    if (path == AT_SOLVE) { /* One step cannot refine this shift away. */
        ASSERT_OK(sds_set_param(fixture.solver, "static_shift", SDS_TEXT, "1e-3", 0));
        set_integer(fixture.solver, "ir_n_steps", 1);
    }
    ASSERT_OK(sds_analyze(fixture.solver));
    return fixture;
}

static void end(const Fixture *fixture, const Known *known, const double *x)
{
    heap_watch(false);
    assert_known_inertia(fixture, known);
    assert_known_solution(fixture, known, x);
    sds_destroy(fixture->solver);
    cr_assert_eq(heap_allocations_live(), 0, "host memory has leaked");
    cr_assert_eq(emulator_allocations_live(), 0, "device memory has leaked");
}

/* Repeats a call that ran out of memory. The solve is in place, so it must not have lost b. */
static int32_t factorize_and_solve(SDSSolver *solver, double *x)
{
    const SDSStatus factored = sds_factorize(solver);
    if (factored != SDS_OK) {
        ASSERT_FAILS(factored, SDS_ERROR_MEMORY, "out of");
        ASSERT_FAILS(sds_solve(solver, x, x, 1, 0, 0), SDS_ERROR_STATE, "factor");
        ASSERT_OK(sds_factorize(solver));
    }
    const SDSStatus solved = sds_solve(solver, x, x, 1, 0, 0);
    if (solved != SDS_OK) {
        ASSERT_FAILS(solved, SDS_ERROR_MEMORY, "out of");
        ASSERT_OK(sds_solve(solver, x, x, 1, 0, 0));
    }
    return (factored != SDS_OK) + (solved != SDS_OK);
}

static void fail_each_in_turn(SDSBackend backend, Path path, void (*fail)(int64_t count))
{
    Known known = system_for(path);
    double *x = TEST_ARRAY(double, known.matrix.n);
    for (int32_t count = 1, failures = 1; failures > 0; count++) {
        memcpy(x, known.b, (size_t)known.matrix.n * sizeof *x);
        const Fixture fixture = begin(&known, backend, path);
        fail(count);
        failures = factorize_and_solve(fixture.solver, x);
        fail(0);
        cr_assert(failures > 0 || count > 1, "no allocation failed");
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), 1);
        end(&fixture, &known, x);
    }
}

BACKEND_TEST(pivoting, each_host_allocation_may_fail_in_a_factorization)
{
    fail_each_in_turn(backend, WITH_NULL_PIVOTS, heap_fail_request);
    if (backend == SDS_BACKEND_CPU)
        fail_each_in_turn(backend, AT_FACTORIZATION, heap_fail_request);
}

BACKEND_TEST(pivoting, each_host_allocation_may_fail_in_a_solve)
{
    fail_each_in_turn(backend, AT_SOLVE, heap_fail_request);
}

CUDA_TEST(pivoting, each_device_allocation_may_fail)
{
    fail_each_in_turn(backend, AT_FACTORIZATION, emulator_fail_allocation);
    fail_each_in_turn(backend, AT_SOLVE, emulator_fail_allocation);
}

BACKEND_TEST(pivoting, checks_that_pass_allocate_nothing)
{
    Known known = system_for(NO_PIVOTING);
    double *x = TEST_ARRAY(double, known.matrix.n);
    const Fixture fixture = begin(&known, backend, NO_PIVOTING);
    const int64_t host = heap_requests_made(), device = emulator_allocations_made();
    ASSERT_OK(sds_factorize(fixture.solver));
    ASSERT_OK(sds_solve(fixture.solver, x, known.b, 1, 0, 0));
    cr_assert_eq(heap_requests_made(), host);
    cr_assert_eq(emulator_allocations_made(), device);
    end(&fixture, &known, x);
}
