/* The same promises for a batch, and for the results that need a factor of A itself. */
#include "emulator.h"
#include "memory/watched_heap.h"
#include "support/dense.h"
#include "support/fixture.h"

enum { MEMBERS = 4, ORDER = 6, ENTRIES = 2 * ORDER - 1 };

/* A path whose last member has a zero diagonal, if the structure allows that. */
typedef struct {
    SDSBackend backend;
    SDSStructure structure;
    int32_t schur_rows;
    TestMatrix pattern;
    double values[MEMBERS][ENTRIES], result[MEMBERS * ENTRIES], x[MEMBERS * ORDER];
    SDSSolver *solver;
} Life;

static Life plan_life(SDSBackend backend, SDSStructure structure, int32_t schur_rows)
{
    Life life = {backend, structure, schur_rows, .pattern = matrix_path(ORDER)};
    for (int member = 0; member < MEMBERS; member++)
        for (int e = 0; e < ENTRIES; e++)
            life.values[member][e] = e >= ORDER ? 1
                                     : member == MEMBERS - 1 && structure == SDS_INDEFINITE
                                         ? 0
                                         : 3 + member;
    return life;
}

enum { STEPS = 9, FIRST_HOT_STEP = 6 };

static SDSStatus take_step(Life *life, int step)
{
    SDSMatrix matrix = matrix_describe(&life->pattern);
    matrix.values = life->values;
    const double b[MEMBERS * ORDER] = {1, 2, 3};
    switch (step) {
    case 0:
        return sds_create(&matrix, life->structure, life->backend, NULL, &life->solver);
    case 1:
        return sds_set_param(life->solver, "ubatch_size", SDS_INT32, &(int32_t){MEMBERS}, 1);
    case 2:
        return sds_set_param(life->solver, "schur_rows", SDS_INT32, (int32_t[]){5, 4},
                             life->schur_rows);
    case 3:
        return sds_analyze(life->solver);
    case 5:
        return sds_get_param(life->solver, "perm_row", SDS_FLOAT64, life->result,
                             (int64_t)MEMBERS * ORDER);
    case 7:
        return sds_execute(life->solver,
                           life->schur_rows > 0 ? SDS_PHASE_CONDENSATION : SDS_PHASE_SOLVE,
                           &(SDSVectors){sizeof(SDSVectors), life->x, b, .count = 1});
    case 8:
        return life->schur_rows > 0 ? sds_get_schur(life->solver, life->result, 0)
                                    : sds_get_inverse(life->solver, NULL, life->result);
    default:
        return sds_factorize(life->solver);
    }
}

/* Each step is taken again if it runs out of memory. */
static int32_t live(Life *life)
{
    int32_t failures = 0;
    heap_watch(true);
    for (int step = 0; step < STEPS; step++) {
        const SDSStatus status = take_step(life, step);
        if (status != SDS_OK) {
            ASSERT_FAILS(status, SDS_ERROR_MEMORY, "out of");
            ASSERT_OK(take_step(life, step));
            failures++;
        }
    }
    heap_watch(false);
    return failures;
}

/* The last member's Schur complement in row 4, or its inverse's entry (1, 0). */
static void end_life(Life *life)
{
    life->pattern.values = life->values[MEMBERS - 1];
    const Dense a = dense_of(&life->pattern);
    const Dense block = dense_inverse(dense_block(a, (int32_t[]){0, 1, 2, 3}, 4));
    if (life->schur_rows > 0)
        cr_assert_float_eq(life->result[4 * MEMBERS - 1],
                           (double)(*dense_at(a, 4, 4) - *dense_at(block, 3, 3)), 1e-14);
    else
        cr_assert_float_eq(life->result[(MEMBERS - 1) * ENTRIES + ORDER],
                           (double)*dense_at(dense_inverse(a), 1, 0), 1e-14);
    sds_destroy(life->solver);
    cr_assert_eq(heap_allocations_live(), 0, "host memory has leaked");
    cr_assert_eq(emulator_allocations_live(), 0, "device memory has leaked");
}

static void fail_each_in_turn(SDSBackend backend, void (*fail)(int64_t count),
                              int64_t (*made)(void))
{
    for (int kind = 0; kind < 3; kind++) {
        int32_t failures = 0;
        bool was_reached = true;
        for (int64_t count = 1; was_reached; count++) {
            Life life = plan_life(backend, kind == 0 ? SDS_SPD : SDS_INDEFINITE, kind == 2 ? 2 : 0);
            const int64_t before = made();
            fail(count);
            failures += live(&life);
            was_reached = made() - before >= count;
            fail(0);
            end_life(&life);
        }
        cr_assert_geq(failures, 10, "only %d allocations failed", failures);
    }
}

Test(batch, each_host_allocation_may_fail)
{
    fail_each_in_turn(SDS_BACKEND_CPU, heap_fail_request, heap_requests_made);
}

CUDA_TEST(batch, each_device_allocation_may_fail)
{
    fail_each_in_turn(backend, emulator_fail_allocation, emulator_allocations_made);
}

Test(batch, later_steps_allocate_nothing)
{
    for (int32_t schur_rows = 0; schur_rows <= 2; schur_rows += 2) {
        Life life = plan_life(SDS_BACKEND_CPU, SDS_SPD, schur_rows);
        cr_assert_eq(live(&life), 0);
        const int64_t before = heap_requests_made();
        heap_watch(true);
        for (int step = FIRST_HOT_STEP; step < STEPS; step++)
            ASSERT_OK(take_step(&life, step));
        heap_watch(false);
        cr_assert_eq(heap_requests_made(), before);
        end_life(&life);
    }
}
