/* The threads take the processors and the address space that the host can spare. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/threads.h"
#include "support/fixture.h"
#include "support/surroundings.h"

static cpu_set_t own_mask(void)
{
    cpu_set_t mask = {0};
    (void)sched_getaffinity(0, sizeof mask, &mask);
    return mask;
}

/* Leaves this thread the last of its processors, as `taskset` would. */
static void keep_last_of(cpu_set_t mask)
{
    for (int processor = 0; CPU_COUNT(&mask) > 1; processor++)
        CPU_CLR(processor, &mask);
    cr_assert_eq(sched_setaffinity(0, sizeof mask, &mask), 0);
}

static void load_binding_openmp(void)
{
    cr_assert(setenv("OMP_PROC_BIND", "true", 1) == 0 && unsetenv("OMP_PLACES") == 0);
    if (dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD) || !dlopen("libgomp.so.1", RTLD_NOW))
        cr_skip_test("this needs a libgomp that is not loaded yet");
}

typedef struct {
    cpu_set_t masks[2];
    atomic_int arrived;
} Meeting;

static void meet(void *context, int32_t worker)
{
    Meeting *meeting = context;
    meeting->masks[worker] = own_mask();
    for (meeting->arrived++; meeting->arrived < 2;)
        sched_yield();
}

/* The processors on which a team of two may run. The caller's own must stay as they were. */
static cpu_set_t mask_of_team(void)
{
    Team *team;
    Meeting meeting = {0};
    cpu_set_t mask = own_mask();
    ASSERT_OK(sds_team_create(2, 0, &team));
    sds_team_run(team, 2, meet, &meeting);
    sds_team_destroy(team);
    cr_assert(CPU_EQUAL(&meeting.masks[0], &mask));
    CPU_OR(&mask, &mask, &meeting.masks[1]);
    return mask;
}

Test(threads, spread_although_openmp_binds_the_caller)
{
    const cpu_set_t given = own_mask();
    const int32_t available = sds_available_threads();
    load_binding_openmp();
    cr_assert_eq(sds_available_threads(), available);
    const cpu_set_t used = mask_of_team();
    cr_assert(CPU_EQUAL(&used, &given));
}

static void assert_confined_to_one(void)
{
    const cpu_set_t used = mask_of_team();
    cr_assert_eq(CPU_COUNT(&used), 1);
    cr_assert_eq(sds_available_threads(), 1);
}

Test(threads, keep_within_a_mask_set_before_openmp_loads)
{
    keep_last_of(own_mask());
    assert_confined_to_one();
    load_binding_openmp();
    assert_confined_to_one();
}

Test(threads, keep_within_a_mask_set_after_openmp_loads)
{
    const cpu_set_t given = own_mask();
    load_binding_openmp();
    keep_last_of(given);
    assert_confined_to_one();
}

Test(threads, follow_a_new_mask_from_the_next_analysis_on)
{
    Team *team;
    const cpu_set_t given = own_mask();
    ASSERT_OK(sds_team_create(2, 0, &team));
    cr_assert(sds_team_suits(team, 2, 0) && !sds_team_suits(team, 3, 0));
    keep_last_of(given);
    cr_assert_eq(sds_team_suits(team, 2, 0), CPU_COUNT(&given) == 1);
    sds_team_destroy(team);
}

/* With a stack and an arena of malloc's each, these threads would fill the whole gigabyte. */
Test(threads, leave_most_of_a_limited_address_space)
{
    const int64_t megabyte = 1 << 20, kept = 650 * megabyte;
    Random random = {1};
    TestMatrix matrix = matrix_grid(24, 24, 24);
    matrix_fill(&matrix, SDS_SPD, &random);
    const double *b = random_values(matrix.n, &random);
    Fixture fixture = fixture_create(&matrix, (Setup){SDS_BACKEND_CPU, .ordering = "nd"});
    set_integer(fixture.solver, "threads", 64);
    set_integer(fixture.solver, "cpu_parallel_min_us", 0);

    limit_address_space(1000 * megabyte);
    ASSERT_OK(sds_analyze(fixture.solver));
    cr_assert_leq(matrix_backward_error(&matrix, fixture_results(&fixture, b).x, b), 1e-14);
    cr_assert_neq(mmap(NULL, kept, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), MAP_FAILED);
    fixture_destroy(&fixture);
}
