/* sds tune */
#include "base/knobs.h"
#include "commands.h"
#include "output/report_json.h"
#include "tune/search.h"
#include "tune/stop.h"

enum { TUNING_TEXT_BYTES = 4096 };

static const struct {
    const char *name, *reason; /* for JSON, and for people */
} endings[] = {[ENDED_CONVERGED] = {"converged", "no further change helps"},
               [ENDED_BUDGET] = {"budget", "the budget ran out"},
               [ENDED_INTERRUPTED] = {"interrupted", "interrupted"},
               [ENDED_ERROR] = {"error", "an error ended the search"}};

static const char *backend_name(const Findings *findings)
{
    return findings->backend == SDS_BACKEND_CUDA ? "cuda" : "cpu";
}

/* A knob at its default stays automatic, and so follows the library, except for threads
 * that the command line gives. */
static Status save(const Options *options, const Findings *findings)
{
    SDSTuning tuning = findings->best;
    for (int32_t k = 0; knob_at(k); k++)
        if (get_knob(&tuning, knob_at(k)) == get_knob(&findings->defaults, knob_at(k)))
            set_knob(&tuning, knob_at(k), SDS_AUTOMATIC);
    if (is_set(options, "threads"))
        tuning.threads = findings->best.threads;
    char text[TUNING_TEXT_BYTES];
    TRY(check_library(sds_format_tuning(&tuning, findings->backend, text, sizeof text)));
    FileError error;
    Output output;
    TRY(check_file(open_output(options->out, &output, &error), &error));
    fputs(text, output.file);
    return check_file(close_output(&output), &error);
}

static void print_findings(const Options *options, const Findings *findings)
{
    printf("Tried %d tunings on the %s back end in %.1f s; %s.\n", findings->candidates,
           backend_name(findings), findings->seconds, endings[findings->ending].reason);
    if (findings->dropped > 0)
        printf("Dropped %d for an error, a failed pivot or a poor answer.\n", findings->dropped);
    for (int32_t k = 0; knob_at(k); k++) {
        const Knob *knob = knob_at(k);
        const int32_t start = get_knob(&findings->start, knob),
                      best = get_knob(&findings->best, knob);
        if (best != start)
            printf("  %-28s %d -> %d\n", knob->name, start, best);
    }
    if (findings->ratio < 1)
        printf("A refactorization and a solve are %.2f times as fast as at the start.\n",
               1 / findings->ratio);
    else
        printf("None was clearly faster than the start.\n");
    printf("Use it with --tuning ");
    print_plainly(stdout, options->out);
    putchar('\n');
}

static void print_findings_json(const Findings *findings)
{
    Json json = json_start(stdout);
    json_text(&json, "backend", backend_name(findings));
    json_number(&json, "speedup", 1 / findings->ratio);
    json_integer(&json, "candidates", findings->candidates);
    json_integer(&json, "dropped", findings->dropped);
    json_text(&json, "ending", endings[findings->ending].name);
    add_tuning(&json, &findings->best);
    json_finish(&json);
}

static Status tune(const Options *options, Workload *workload)
{
    Findings findings;
    TRY(open_workload(options, workload));
    catch_stop_signals();
    TRY(search_tunings(workload, time_step, &findings));
    TRY(save(options, &findings));
    if (options->json)
        print_findings_json(&findings);
    else
        print_findings(options, &findings);
    return findings.ending == ENDED_ERROR ? STATUS_OTHER : STATUS_OK;
}

Status run_tune(const Options *options)
{
    Workload workload;
    const Status status = tune(options, &workload);
    close_workload(&workload);
    return status;
}
