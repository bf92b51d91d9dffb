/* Any allocation may fail on any one rank. All ranks then fail alike, and nothing leaks. */
#include "emulator.h"
#include "memory/watched_heap.h"
#include "mpi/spread.h"
#include "support/random_tuning.h"

/* One solver's life. A step allocates nothing outside the library. */
typedef struct {
    Known known;
    Spread spread;
    Columns b, x, y;
    int32_t *signs;
} Life;

enum { CREATE, MULTIPLY, GIVE_SIGNS, ANALYZE, FACTORIZE, SOLVE, READ_PIVOTS, STEPS };

static SDSStatus take_step(Life *life, int32_t step)
{
    SDSSolver *solver = life->spread.fixture.solver;
    const int64_t owned = life->spread.owned_count;
    switch (step) {
    case CREATE:
        return spread_try_create(&life->spread);
    case MULTIPLY:
        return sds_multiply(solver, life->y.data, 1, life->b.data, 1, 0, 0);
    case GIVE_SIGNS:
        return sds_set_param(solver, "pivot_sign", SDS_INT32, life->signs, owned);
    case ANALYZE:
        return sds_analyze(solver);
    case FACTORIZE:
        if (life->known.has_trap)
            spring_traps(solver);
        return sds_factorize(solver);
    case SOLVE:
        return sds_solve(solver, life->x.data, life->b.data, 1, 0, 0);
    default:
        return sds_get_param(solver, "diag", SDS_FLOAT64, life->y.data, owned);
    }
}

typedef struct {
    void (*fail)(int64_t count);
    int64_t (*made)(void), (*live)(void);
} Heap;

/* Takes the step again and again, with the culprit's next allocation failing each time, until it
 * has run through. The count starts anew when a failed attempt keeps something for the next. */
static int32_t fail_each_in_turn(Life *life, int32_t step, bool is_culprit, Heap heap)
{
    int64_t most_live = heap.live();
    for (int32_t count = 1, failures = 0;; count++) {
        const int64_t before = heap.made();
        heap.fail(is_culprit ? count : 0);
        heap_watch(true);
        const SDSStatus status = take_step(life, step);
        heap_watch(false);
        heap.fail(0);

        int64_t seen[] = {is_culprit && heap.made() - before >= count,
                          is_culprit && heap.live() > most_live, status};
        MPI_Allreduce(MPI_IN_PLACE, seen, COUNT_OF(seen), MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
        cr_assert_eq(status, seen[2], "step %d: the ranks disagree at allocation %d", step, count);
        if (!seen[0]) {
            ASSERT_OK(status);
            return failures;
        }
        if (status != SDS_OK) {
            ASSERT_ALL_FAIL(status, SDS_ERROR_MEMORY, "out of");
            failures++;
        }
        if (seen[1])
            count = 0, most_live = heap.live();
    }
}

static void live(Life *life, int32_t first_step, int culprit, Heap heap)
{
    Spread *spread = &life->spread;
    life->x = spread_columns(spread, NULL, 1, 0);
    int32_t failures = 0;
    for (int32_t step = 0; step < STEPS; step++)
        failures += fail_each_in_turn(life, step,
                                      step >= first_step && rank_in(spread->comm) == culprit, heap);
    cr_assert_gt(failures, 0, "no allocation failed on rank %d", culprit);

    assert_known_inertia(&spread->fixture, &life->known);
    assert_known_solution(&spread->fixture, &life->known, spread_gather(spread, &life->x));
    cr_assert_eq(get_integer(spread->fixture.solver, "gathered"), life->known.has_trap);
    spread_destroy(spread);
    cr_assert_eq(heap_allocations_live(), 0, "host memory has leaked");
    cr_assert_eq(emulator_allocations_live(), 0, "device memory has leaked");
}

static void fail_on_each_rank(SDSBackend backend, bool has_trap, Heap heap)
{
    Random random = {1};
    TestMatrix matrix = matrix_scenarios(4, 5, 2);
    for (int32_t k = 0; k < matrix.nnz; k++)
        matrix.values[k] = k < matrix.n ? 8 : -1;
    Life life = {.known = known_from(matrix, matrix.n, 0, &random)};
    if (has_trap)
        life.known = known_join(life.known, known_trap(&random), 0, &random);

    SDSTuning tuning = automatic_tuning();
    tuning.amalgamation_zeros = 0;
    tuning.threads = tuning.max_blocks = 1;
    const Setup setup = {backend, SDS_INDEFINITE, .tuning = &tuning};
    life.spread = spread_deal(&life.known.matrix, (Layout){setup, .view = SDS_FULL}, &random);
    life.b = spread_columns(&life.spread, life.known.b, 1, 0);
    life.y = spread_columns(&life.spread, life.known.b, 1, 0);
    life.signs = TEST_ARRAY(int32_t, life.spread.owned_count);
    for (int culprit = 0; culprit < size_of(MPI_COMM_WORLD); culprit++)
        live(&life, has_trap ? FACTORIZE : CREATE, culprit, heap);
}

static const Heap host = {heap_fail_request, heap_requests_made, heap_allocations_live};
static const Heap device = {emulator_fail_allocation, emulator_allocations_made,
                            emulator_allocations_live};

RANKS_TEST(memory, each_allocation_may_fail, 2)
{
    fail_on_each_rank(SDS_BACKEND_CPU, false, host);
}

RANKS_TEST(memory, each_allocation_of_a_gathered_factor_may_fail, 2)
{
    fail_on_each_rank(SDS_BACKEND_CPU, true, host);
}

RANKS_TEST(memory, each_device_allocation_may_fail_cuda, 2)
{
    fail_on_each_rank(SDS_BACKEND_CUDA, false, device);
}
