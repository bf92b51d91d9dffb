/* The tuner's search, with real solvers and real answers, but costs that are made up. */
#include <math.h>

#include "harness.h"
#include "tune/search.h"

/* Neither pair is the default, so the search must take steps of its own. */
enum { BAD_TILE = 768, BEST_TILE = 48, BAD_ROWS = 192, BEST_ROWS = 24 };

FOLDER_SUITE(search);

static double doublings_from(SDSSolver *solver, const char *name, double best)
{
    return fabs(log2(fmax(1, (double)get_integer(solver, name)) / best));
}

static Status bowl_cost(const TimingFixture *fixture, SDSSolver *solver, double *ms)
{
    (void)fixture;
    *ms = 1 + doublings_from(solver, "cpu_tile", BEST_TILE) +
          doublings_from(solver, "cpu_small_front_rows", BEST_ROWS);
    return STATUS_OK;
}

static Status shallow_cost(const TimingFixture *fixture, SDSSolver *solver, double *ms)
{
    TRY(bowl_cost(fixture, solver, ms));
    *ms += 1000;
    return STATUS_OK;
}

/* As if the kernels for smaller tiles had a fault. */
static Status solve_wrongly(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                            double *ms)
{
    TRY(time_on_host(solver, phase, vectors, ms));
    if (phase == SDS_PHASE_SOLVE && get_integer(solver, "cpu_tile") < BAD_TILE)
        *(double *)vectors->x += 1;
    return STATUS_OK;
}

static Findings search_under(SDSStructure structure, int32_t tile, int32_t rows, Cost cost,
                             bool faulty)
{
    Options options = {.matrices = (const char *[]){put("a", SAMPLE)},
                       .matrix_count = 1,
                       .settings = &(Setting){"threads", "1"},
                       .setting_count = 1,
                       .structure = structure,
                       .backend = SDS_BACKEND_CPU,
                       .precision = SDS_FLOAT64,
                       .budget = INT32_MAX,
                       .min_gain = 3};
    cr_assert_eq(load_tuning(&options), STATUS_OK);
    options.loaded_tuning.cpu_tile = tile;
    options.loaded_tuning.cpu_small_front_rows = rows;
    Workload workload;
    cr_assert_eq(open_workload(&options, &workload), STATUS_OK);
    Stage stage = *workload.subjects[0].fixture.stage;
    if (faulty)
        stage.time = solve_wrongly;
    workload.subjects[0].fixture.stage = &stage;

    Findings findings;
    cr_assert_eq(search_tunings(&workload, cost, &findings), STATUS_OK);
    close_workload(&workload);
    cr_assert(findings.ending == ENDED_CONVERGED && findings.candidates > 0);
    return findings;
}

static Findings search_from(int32_t tile, int32_t rows, Cost cost, bool faulty)
{
    return search_under(SDS_SPD, tile, rows, cost, faulty);
}

static Status packing_cost(const TimingFixture *fixture, SDSSolver *solver, double *ms)
{
    (void)fixture;
    *ms = 1 + doublings_from(solver, "cpu_packed_front_entries", 8) +
          doublings_from(solver, "cpu_packed_group_entries", 1024);
    return STATUS_OK;
}

Test(search, tunes_the_packed_copy_only_for_checked_calls)
{
    const SDSTuning best =
        search_under(SDS_INDEFINITE, BEST_TILE, BEST_ROWS, packing_cost, false).best;
    cr_assert(best.cpu_packed_front_entries == 8 && best.cpu_packed_group_entries == 1024);
    cr_assert(search_from(BEST_TILE, BEST_ROWS, packing_cost, false).ratio == 1);
}

Test(search, reaches_the_best_tuning_from_a_bad_one)
{
    const Findings found = search_from(BAD_TILE, BAD_ROWS, bowl_cost, false);
    SDSTuning wanted = found.start;
    wanted.cpu_tile = BEST_TILE;
    wanted.cpu_small_front_rows = BEST_ROWS;
    cr_assert_arr_eq(&found.best, &wanted, sizeof wanted);
    cr_assert(fabs(found.ratio - 1.0 / 8) < 1e-12 && found.dropped == 0);
}

Test(search, keeps_the_start_unless_another_is_clearly_better)
{
    const Findings cases[] = {search_from(BEST_TILE, BEST_ROWS, bowl_cost, false),
                              search_from(BAD_TILE, BAD_ROWS, shallow_cost, false)};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        cr_assert_arr_eq(&cases[k].best, &cases[k].start, sizeof(SDSTuning));
        cr_assert(cases[k].ratio == 1 && cases[k].dropped == 0);
    }
}

Test(search, refuses_a_faster_tuning_whose_answer_is_wrong)
{
    const Findings found = search_from(BAD_TILE, BAD_ROWS, bowl_cost, true);
    cr_assert(found.best.cpu_tile == BAD_TILE && found.best.cpu_small_front_rows == BEST_ROWS);
    cr_assert(found.dropped > 0);
}
