#include "output/report_json.h"

#include "base/knobs.h"

static void add_analysis(Json *json, const Report *report)
{
    json_text(json, "matrix", report->path);
    json_integer(json, "n", report->n);
    json_integer(json, "nnz", report->nnz);
    json_text(json, "backend", report->backend);
    json_text(json, "device", report->device);
    json_integer(json, "threads", report->threads);
    if (report->ranks > 0) {
        json_integer(json, "ranks", report->ranks);
        json_boolean(json, "gathered", report->answer.gathered);
    }
    json_text(json, "ordering", report->ordering);
    json_integer(json, "lu_nnz", report->lu_nnz);
    json_number(json, "flops", report->flops);
    json_integer(json, "nfronts", report->fronts);
    json_open(json, "memory_bytes", '{');
    json_integer(json, "host", report->memory[0]);
    json_integer(json, "device", report->memory[1]);
    json_close(json, '}');
}

void add_tuning(Json *json, const SDSTuning *tuning)
{
    json_open(json, "tuning", '{');
    for (int32_t k = 0; knob_at(k); k++)
        json_integer(json, knob_at(k)->name, get_knob(tuning, knob_at(k)));
    json_close(json, '}');
}

static void add_answer(Json *json, const Answer *answer)
{
    json_boolean(json, "scaling", answer->scaling);
    json_number(json, "static_shift", answer->static_shift);
    json_number(json, "pivot_epsilon", answer->pivot_epsilon);
    json_boolean(json, "pivoted", answer->pivoted);
    json_integer(json, "ndelays", answer->delays);
    json_integer(json, "info", answer->info);
    json_integer(json, "npivots", answer->npivots);
    json_open(json, "inertia", '{');
    json_integer(json, "positive", answer->inertia.positive);
    json_integer(json, "negative", answer->inertia.negative);
    json_integer(json, "zero", answer->inertia.zero);
    json_close(json, '}');
    if (answer->info != 0)
        return;
    json_text(json, "inertia_check", answer->inertia_check);
    json_number(json, "backward_error", answer->backward_error);
    json_integer(json, "ir_steps_taken", answer->refinement_steps);
}

/* Released programs look for this list where a factor needed a remedy. */
static void add_attempts(Json *json, const Report *report)
{
    json_open(json, "attempts", '[');
    json_open(json, NULL, '{');
    json_text(json, "ordering", report->ordering);
    add_answer(json, &report->answer);
    json_close(json, '}');
    json_close(json, ']');
}

static void add_time(Json *json, const char *key, double ms)
{
    if (!isnan(ms))
        json_number(json, key, ms);
}

void add_report(Json *json, const Report *report)
{
    add_analysis(json, report);
    if (report->factored) {
        json_boolean(json, "solved", report->accepted);
        add_answer(json, &report->answer);
    }
    if (report->repeat > 0) {
        json_integer(json, "repeat", report->repeat);
        json_integer(json, "nrhs", report->nrhs);
        json_integer(json, "batch", report->batch);
        json_number(json, "unrefined_error", report->answer.unrefined_error);
    }
    json_open(json, "time_ms", '{');
    add_time(json, "read", report->ms.read);
    add_time(json, "analysis", report->ms.analysis);
    add_time(json, "reordering", report->ms.reordering);
    add_time(json, "symbolic_factorization", report->ms.symbolic_factorization);
    add_time(json, "factorization", report->ms.factorization);
    add_time(json, "refactorization", report->ms.refactorization);
    add_time(json, "solve", report->ms.solve);
    json_close(json, '}');
    const Answer *answer = &report->answer;
    if (answer->checked && (answer->pivoted || answer->static_shift != 0))
        add_attempts(json, report);
    if (report->tuning.size > 0)
        add_tuning(json, &report->tuning);
}
