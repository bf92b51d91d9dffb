#include "timing/benchmark.h"

#include <stdlib.h>

static Status prepare(const Options *options, Benchmark *bench)
{
    System *system = &bench->fixture.system;
    const double start = now_ms();
    TRY(load_system(options, 0, &bench->shared, system));
    bench->report.ms.read = now_ms() - start;
    TRY(ALLOCATE(bench->factor_ms, options->repeat + 1));
    TRY(ALLOCATE(bench->solve_ms, options->repeat + 1));
    TRY(open_fixture(options, &bench->fixture));
    TRY(create_fixture_solver(&bench->fixture, &bench->report, &bench->solver));
    TRY(analyze_pattern(options, &system->matrix, bench->solver, &bench->report));
    TRY(describe_analysis(bench->solver, &bench->report));
    return describe_tuning(bench->solver, &bench->report);
}

/* The last round has A's own values, so its factor and its solution can be checked. */
Status run_benchmark(const Options *options, Benchmark *bench)
{
    *bench = (Benchmark){.report = empty_report(options->matrices[0])};
    TimingFixture *fixture = &bench->fixture;
    Report *report = &bench->report;
    Answer *answer = &report->answer;
    report->factored = true;
    TRY(prepare(options, bench));
    for (int32_t round = 0; round <= options->repeat; round++) {
        const SDSPhase phase = round == 0 ? SDS_PHASE_FACTORIZATION : SDS_PHASE_REFACTORIZATION;
        TRY(stage_values(fixture, options->repeat - round));
        TRY(time_phase(fixture, bench->solver, phase, &bench->factor_ms[round]));
        report->ms.factorization = bench->factor_ms[0];
        TRY(describe_factor(bench->solver, answer));
        if (answer->info != 0)
            return STATUS_OK;
        TRY(time_phase(fixture, bench->solver, SDS_PHASE_SOLVE, &bench->solve_ms[round]));
    }
    report->repeat = options->repeat;
    report->batch = copies_for(options);
    report->nrhs = fixture->system.b.count;
    report->ms.refactorization = median(bench->factor_ms + 1, report->repeat);
    report->ms.solve = median(bench->solve_ms + 1, report->repeat);
    TRY(check_answer(fixture, bench->solver, answer));
    report->accepted = is_right(answer, acceptable_error(options->precision));
    return STATUS_OK;
}

Status judge_benchmark(const Benchmark *bench)
{
    const Report *report = &bench->report;
    return report->accepted ? STATUS_OK : explain_answer(&bench->fixture, &report->answer);
}

void close_benchmark(Benchmark *bench)
{
    call_destroy(bench->solver);
    close_fixture(&bench->fixture);
    free_shared_inputs(&bench->shared);
    free(bench->factor_ms);
    free(bench->solve_ms);
}
