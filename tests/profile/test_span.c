/* The span, from a real plan with made-up times whose critical path is known. */
#include "api/solver.h"
#include "profile/checker.h"
#include "profile/from_trace.h"

/* Gives the busy time of a piece of a split front, and the part of that after its last wait. */
typedef void (*Timer)(Stage stage, const Task *task, int64_t *busy, int64_t *tail);

/* One worker takes the tasks in order. A permutation takes 1 ns. */
static void make_up_stamps(const Trace *trace, Timer timer)
{
    int64_t now = 1000;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const int32_t slots = sds_trace_slots(trace, stage);
        for (int32_t turn = 0; turn < slots; turn++) {
            const int32_t slot = stage == STAGE_BACKWARD ? slots - 1 - turn : turn;
            int64_t busy = 1, tail = 1;
            if (stage != STAGE_READ_B && stage != STAGE_WRITE_X)
                timer(stage, &trace->plan->tasks[slot], &busy, &tail);
            trace->stamps[stage][slot] =
                (Stamp){.start = now, .end = now + busy, .resumed = now + busy - tail, .ran = true};
            now += busy;
        }
    }
}

static SDSProfile *made_up_profile(TestMatrix matrix, bool of_solve, Timer timer)
{
    SDSTuning tuning = tuning_for(ALL_SPLIT);
    tuning.cpu_tile = tuning.cpu_solve_rows = 16;
    Fixture fixture = fixture_analyze(
        &matrix, (Setup){SDS_BACKEND_CPU, .tuning = &tuning, .ordering = "natural"});
    const SDSSolver *solver = fixture.solver;
    Trace trace = {0};
    ASSERT_OK(sds_pass_begin_trace(
        solver->analysis->passes[of_solve ? PASS_SWEEPS : PASS_FACTORIZATION], &trace));
    cr_assert_eq(trace.plan->chain_count, 0);
    make_up_stamps(&trace, timer);
    SDSProfile *profile = NULL;
    ASSERT_OK(sds_profile_build(&trace, &solver->pattern, &profile));
    sds_trace_free(&trace);
    fixture_destroy(&fixture);
    return profile;
}

static const SDSTask *critical_task(const SDSProfile *profile, int64_t i)
{
    return profile->tasks[profile->critical_path[i]];
}

/* Two children and their root. Going backward the other child is the slow one. */
static void time_by_front(Stage stage, const Task *task, int64_t *busy, int64_t *tail)
{
    const int64_t up[] = {10, 30, 5}, down[] = {20, 7, 6};
    *busy = *tail = stage == STAGE_BACKWARD ? down[task->front] : up[task->front];
}

Test(span, follows_the_slower_child)
{
    SDSProfile *profile = made_up_profile(matrix_fronts(2, 3, 2), false, time_by_front);
    cr_assert(profile->work == 45 && profile->elapsed == 45);
    cr_assert_eq(profile->span, 30 + 5);
    cr_assert_eq(profile->critical_count, 2);
    cr_assert(critical_task(profile, 0)->fronts[0] == 1 &&
              critical_task(profile, 0)->critical == 30);
    sds_destroy_profile(profile);
}

Test(span, of_a_solve_goes_up_and_down_the_tree)
{
    SDSProfile *profile = made_up_profile(matrix_fronts(2, 3, 2), true, time_by_front);
    cr_assert_eq(profile->span, 1 + 30 + 5 + 6 + 20 + 1);
    cr_assert_eq(profile->critical_count, 6);
    cr_assert_eq(critical_task(profile, 4)->fronts[0], 0);
    sds_destroy_profile(profile);
}

static void time_with_look_ahead(Stage stage, const Task *task, int64_t *busy, int64_t *tail)
{
    (void)stage;
    (void)task;
    *busy = 10;
    *tail = 4;
}

/* Of 3 x 3 tiles, the path takes the diagonal ones and the two between them. */
Test(span, counts_only_what_a_tile_cannot_do_ahead)
{
    SDSProfile *profile = made_up_profile(matrix_dense(48), false, time_with_look_ahead);
    cr_assert_eq(profile->work, 6L * 10);
    cr_assert_eq(profile->span, 10 + 4 * 4);
    cr_assert_eq(profile->critical_count, 5);
    for (int64_t i = 0; i < 5; i++)
        cr_assert(critical_task(profile, i)->row == (i + 1) / 2 * 16 &&
                  critical_task(profile, i)->column == i / 2 * 16);
    sds_destroy_profile(profile);
}

/* 3 blocks in each sweep follow each other. */
Test(span, runs_through_every_block_of_pivots)
{
    SDSProfile *profile = made_up_profile(matrix_dense(48), true, time_with_look_ahead);
    cr_assert_eq(profile->span, 1 + 10 + 5 * 4 + 1);
    sds_destroy_profile(profile);
}
