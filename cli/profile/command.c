/* sds profile: the benchmark, and then a traced refactorization and a traced solve. */
#include "commands.h"
#include "profile/views.h"
#include "timing/benchmark.h"

/* Of this many traces the shortest is kept, as the one least disturbed. */
enum { MOST_TRACES = 5 };

static Status trace_phase(const Benchmark *bench, SDSPhase which, Phase *phase)
{
    SDSProfile *trace = NULL;
    TRY(check_library(sds_profile(bench->solver, which, &bench->fixture.vectors, &trace)));
    if (phase->trace && phase->trace->call <= trace->call) {
        sds_destroy_profile(trace);
    } else {
        sds_destroy_profile(phase->trace);
        phase->trace = trace;
    }
    return STATUS_OK;
}

/* In turns, as they were timed: only the first solve with a factor can have to pivot. */
static Status trace_phases(const Benchmark *bench, Phase *factor, Phase *solve)
{
    int32_t traces = 0;
    do {
        TRY(trace_phase(bench, SDS_PHASE_REFACTORIZATION, factor));
        TRY(trace_phase(bench, SDS_PHASE_SOLVE, solve));
    } while (++traces < bench->report.repeat && traces < MOST_TRACES);
    return STATUS_OK;
}

static Status find_ceilings(const Benchmark *bench, const char *kernels, Phase *phase)
{
    const SDSType precision = bench->fixture.options->precision;
#ifdef SDS_WITH_CUDA
    if (bench->fixture.stage == &cuda_stage)
        return derive_cuda_ceilings(precision, &phase->ceilings);
#endif
    return measure_cpu_ceilings(kernels, phase->trace->workers, precision, &phase->ceilings);
}

static Status gather(const Benchmark *bench, Profile *profile)
{
    const Report *report = &bench->report;
    *profile =
        (Profile){.report = report,
                  .worker = bench->fixture.stage->memory == SDS_DEVICE ? "warp" : "thread",
                  .phases = {{.name = "refactorization", .untraced_ms = report->ms.refactorization},
                             {.name = "solve", .untraced_ms = report->ms.solve}}};
    Phase *factor = &profile->phases[0], *solve = &profile->phases[1];
    TRY(get_text(bench->solver, "kernels", profile->kernels, sizeof profile->kernels));
    TRY(trace_phases(bench, factor, solve));
    TRY(find_ceilings(bench, profile->kernels, factor));
    solve->ceilings = factor->ceilings;
    if (solve->trace->workers != factor->trace->workers)
        TRY(find_ceilings(bench, profile->kernels, solve));
    return summarize(profile);
}

/* The times of a factorization or a check that failed say nothing about one that succeeds. */
static Status run(const Options *options, Benchmark *bench, Profile *profile)
{
    TRY(run_benchmark(options, bench));
    const Answer *answer = &bench->report.answer;
    if (answer->info != 0 || (answer->checked && !bench->report.accepted)) {
        print_report(&bench->report, options->json);
        return judge_benchmark(bench);
    }
    TRY(gather(bench, profile));
    if (options->json)
        print_profile_json(profile);
    else
        print_profile(profile);
    if (options->trace)
        TRY(write_trace(options->trace, profile));
    if (options->picture)
        TRY(write_picture(options->picture, profile));
    return judge_benchmark(bench);
}

Status run_profile(const Options *options)
{
    Options with_one_rhs = *options;
    with_one_rhs.nrhs = 1;
    Benchmark bench;
    Profile profile = {0};
    const Status status = run(&with_one_rhs, &bench, &profile);
    for (int k = 0; k < PHASE_COUNT; k++)
        sds_destroy_profile(profile.phases[k].trace);
    close_benchmark(&bench);
    return status;
}
