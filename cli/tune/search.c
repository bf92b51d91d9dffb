#include "tune/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/knobs.h"
#include "tune/stop.h"

#define IS_KNOB(knob, name) ((knob)->offset == offsetof(SDSTuning, name))

enum { BAR_WIDTH = 30 };

typedef struct {
    const Workload *workload;
    Cost cost;
    Findings *findings;
    Contender holder;
    SDSSolver *probe; /* never analysed: it tells what a tuning resolves to */
    SDSTuning *tried; /* resolved */
    size_t tried_count;
    double start_ms;
    double slowest_ms; /* of the challenges so far */
} Search;

static double budget_ms(const Search *search)
{
    return 1e3 * search->workload->options->budget;
}

/* Leaves time for this challenge and for the closing one. */
static bool may_go_on(Search *search)
{
    if (should_stop())
        search->findings->ending = ENDED_INTERRUPTED;
    else if (now_ms() - search->start_ms + 2 * search->slowest_ms > budget_ms(search))
        search->findings->ending = ENDED_BUDGET;
    return search->findings->ending == ENDED_CONVERGED;
}

static void show_progress(const Search *search, const char *subject)
{
    if (!isatty(STDERR_FILENO))
        return;
    const double elapsed_ms = now_ms() - search->start_ms;
    fputs("\r[", stderr);
    for (int k = 0; k < BAR_WIDTH; k++)
        fputc(k < BAR_WIDTH * elapsed_ms / budget_ms(search) ? '#' : '.', stderr);
    fprintf(stderr, "] %3.0f s  %.2fx  %s\033[K", elapsed_ms / 1e3, 1 / search->findings->ratio,
            subject);
}

/* The winner becomes the holder. A challenger that cannot be set up, as for want of memory or of a
 * library, has said why and is only dropped. */
static Status challenge(Search *search, const SDSTuning *tuning, const char *subject,
                        Verdict *verdict)
{
    show_progress(search, subject);
    const double start = now_ms();
    Contender challenger = {0};
    *verdict = (Verdict){0};
    const bool fit =
        open_contender(search->workload, tuning, &challenger) == STATUS_OK && !challenger.failed;
    const Status status =
        fit ? compare_tunings(search->workload, search->cost, &search->holder, &challenger, verdict)
            : STATUS_OK;
    search->findings->candidates += !should_stop();
    search->findings->dropped += !should_stop() && !fit;
    close_contender(search->workload, verdict->won ? &search->holder : &challenger);
    if (verdict->won) {
        search->holder = challenger;
        search->findings->best = challenger.tuning;
        search->findings->ratio *= verdict->ratio;
    }
    search->slowest_ms = fmax(search->slowest_ms, now_ms() - start);
    return status;
}

static Status resolve(const Search *search, const SDSTuning *tuning, SDSTuning *resolved)
{
    resolved->size = sizeof *resolved;
    TRY(set_knobs(search->probe, tuning));
    return check_library(sds_resolve_tuning(search->probe, resolved));
}

/* Tunings that resolve alike are the same. */
static Status remember(Search *search, const SDSTuning *tuning, bool *is_new)
{
    SDSTuning resolved;
    TRY(resolve(search, tuning, &resolved));
    *is_new = false;
    for (size_t k = 0; k < search->tried_count; k++)
        if (memcmp(&resolved, &search->tried[k], sizeof resolved) == 0)
            return STATUS_OK;
    SDSTuning *tried = reallocarray(search->tried, search->tried_count + 1, sizeof *tried);
    if (!tried)
        return out_of_memory();
    tried[search->tried_count++] = resolved;
    search->tried = tried;
    *is_new = true;
    return STATUS_OK;
}

/* Challenges the holder with a tuning, unless that has been tried, or time is up. */
static Status try_tuning(Search *search, const SDSTuning *tuning, const char *subject, bool *won)
{
    bool is_new = false;
    TRY(remember(search, tuning, &is_new));
    Verdict verdict = {0};
    if (is_new && may_go_on(search))
        TRY(challenge(search, tuning, subject, &verdict));
    *won = verdict.won;
    return STATUS_OK;
}

/* Threads that the command line gives are a limit, not a starting point. */
static bool is_searched(const Search *search, const Knob *knob)
{
    const Options *options = search->workload->options;
    const bool on_cuda = search->findings->backend == SDS_BACKEND_CUDA;
    if (!(knob->traits & (on_cuda ? SDS_TUNED_ON_CUDA : SDS_TUNED_ON_CPU)))
        return false;
    if (knob->traits & SDS_ONLY_ORDERS)
        return !options->ordering;
    if (IS_KNOB(knob, threads))
        return !is_set(options, knob->name);
    if (IS_KNOB(knob, solve_columns))
        return search->workload->subjects[0].fixture.system.b.count > 1;
    if (IS_KNOB(knob, wide_strategy) || IS_KNOB(knob, wide_host_min))
        return options->structure == SDS_SPD;
    if (IS_KNOB(knob, cpu_packed_front_entries) || IS_KNOB(knob, cpu_packed_group_entries))
        return search->workload->subjects[0].answer.checked;
    return true;
}

static Status try_defaults(Search *search)
{
    SDSTuning tuning = search->holder.tuning;
    for (int32_t k = 0; knob_at(k); k++)
        if (is_searched(search, knob_at(k)))
            set_knob(&tuning, knob_at(k), get_knob(&search->findings->defaults, knob_at(k)));
    return try_tuning(search, &tuning, "the defaults", &(bool){false});
}

/* The first valid value at or beyond `value` times `factor`, or else the end of the range. Zero
 * grows as one step would. */
static int32_t scale_knob(const Knob *knob, int32_t value, double factor)
{
    const double target = factor * (value == 0 && factor > 1 ? knob->step : value);
    const double steps = (target - knob->least) / knob->step;
    const double valid = knob->least + knob->step * (factor > 1 ? ceil(steps) : floor(steps));
    return (int32_t)fmax(knob->least, fmin(valid, knob->most));
}

static Status try_step(Search *search, const Knob *knob, double factor, bool *won)
{
    SDSTuning tuning = search->holder.tuning, used;
    TRY(resolve(search, &tuning, &used));
    const int32_t processors = search->findings->defaults.threads;
    set_knob(&tuning, knob, scale_knob(knob, get_knob(&used, knob), factor));
    if (IS_KNOB(knob, threads) && tuning.threads > processors)
        tuning.threads = processors;
    if (IS_KNOB(knob, wide_host_min))
        tuning.wide_strategy = 1; /* It means nothing otherwise. */
    return try_tuning(search, &tuning, knob->name, won);
}

/* Multiplies the knob by `factor` for as long as that wins; if it never does, divides likewise. */
static Status walk(Search *search, const Knob *knob, double factor, bool *improved)
{
    bool moved = false;
    for (int upwards = 1; upwards >= 0 && !moved; upwards--)
        for (bool won = true; won; moved |= won)
            TRY(try_step(search, knob, upwards ? factor : 1 / factor, &won));
    *improved |= moved;
    return STATUS_OK;
}

/* Long strides cross the plateaus where a doubling gains too little to tell. */
static Status descend(Search *search)
{
    static const double factors[] = {2, 4, 1.3, 16};
    TRY(remember(search, &search->holder.tuning, &(bool){false}));
    TRY(try_defaults(search));
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t f = 0; f < sizeof factors / sizeof *factors; f++)
            for (int32_t k = 0; knob_at(k); k++)
                if (is_searched(search, knob_at(k)))
                    TRY(walk(search, knob_at(k), factors[f], &improved));
    }
    return STATUS_OK;
}

/* Among many comparisons some are won by luck, so the best must beat the start once more. */
static Status confirm(Search *search)
{
    Findings *findings = search->findings;
    if (should_stop() || memcmp(&findings->best, &findings->start, sizeof findings->best) == 0)
        return STATUS_OK;
    close_contender(search->workload, &search->holder);
    TRY(open_contender(search->workload, &findings->start, &search->holder));
    if (search->holder.failed)
        return STATUS_OK;
    const double estimate = findings->ratio;
    Verdict verdict;
    TRY(challenge(search, &findings->best, "confirming", &verdict));
    if (should_stop()) {
        findings->ratio = estimate;
    } else {
        findings->ratio = verdict.won ? verdict.ratio : 1;
        findings->best = search->holder.tuning;
    }
    return STATUS_OK;
}

static Status open_start(Search *search)
{
    const Workload *workload = search->workload;
    TimingFixture *fixture = &workload->subjects[0].fixture;
    Findings *findings = search->findings;
    findings->backend = fixture->stage->memory == SDS_DEVICE ? SDS_BACKEND_CUDA : SDS_BACKEND_CPU;
    findings->defaults.size = sizeof findings->defaults;
    TRY(check_library(sds_default_tuning(findings->backend, &findings->defaults)));
    TRY(create_fixture_solver(fixture, &(Report){0}, &search->probe));
    TRY(get_knobs(search->probe, &findings->start));
    findings->best = findings->start;
    TRY(open_contender(workload, &findings->start, &search->holder));
    if (!search->holder.failed || should_stop())
        return STATUS_OK;
    const Subject *failed = &workload->subjects[search->holder.failed - 1];
    return explain_answer(&failed->fixture, &failed->answer);
}

/* An error after the start has said why, and only ends the search. */
static Status run(Search *search)
{
    Findings *findings = search->findings;
    TRY(open_start(search));
    if (!should_stop() && (descend(search) != STATUS_OK || confirm(search) != STATUS_OK))
        findings->ending = ENDED_ERROR;
    else if (should_stop())
        findings->ending = ENDED_INTERRUPTED;
    else if (findings->candidates > 0 && findings->dropped == findings->candidates)
        return complain(STATUS_NUMERICAL,
                        "all %d tunings that were tried failed or gave a poor answer",
                        findings->candidates);
    return STATUS_OK;
}

Status search_tunings(const Workload *workload, Cost cost, Findings *findings)
{
    *findings = (Findings){.ratio = 1};
    Search search = {
        .workload = workload, .cost = cost, .findings = findings, .start_ms = now_ms()};
    const Status status = run(&search);
    close_contender(workload, &search.holder);
    sds_destroy(search.probe);
    free(search.tried);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    findings->seconds = (now_ms() - search.start_ms) / 1e3;
    return status;
}
