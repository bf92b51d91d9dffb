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

static void add_attempt(Json *json, const Attempt *attempt)
{
    static const char *const checks[] = {[INERTIA_UNCHECKED] = "unchecked",
                                         [INERTIA_CONFIRMED] = "confirmed",
                                         [INERTIA_BORDERLINE] = "borderline",
                                         [INERTIA_DOUBTFUL] = "doubtful"};
    json_boolean(json, "scaling", attempt->scaling);
    json_number(json, "static_shift", attempt->static_shift);
    json_number(json, "pivot_epsilon", attempt->pivot_epsilon);
    json_integer(json, "info", attempt->info);
    json_integer(json, "npivots", attempt->npivots);
    json_open(json, "inertia", '{');
    json_integer(json, "positive", attempt->inertia.positive);
    json_integer(json, "negative", attempt->inertia.negative);
    json_integer(json, "zero", attempt->inertia.zero);
    json_close(json, '}');
    if (attempt->info != 0)
        return;
    json_text(json, "inertia_check", checks[attempt->trust]);
    json_number(json, "backward_error", attempt->backward_error);
    json_integer(json, "ir_steps_taken", attempt->refinement_steps);
}

static void add_attempts(Json *json, const Report *report)
{
    json_open(json, "attempts", '[');
    for (int32_t k = 0; k < report->attempt_count; k++) {
        json_open(json, NULL, '{');
        const Attempt *attempt = &report->attempts[k];
        json_text(json, "ordering", attempt->ordering ? attempt->ordering : report->ordering);
        add_attempt(json, attempt);
        json_close(json, '}');
    }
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
    if (report->result) {
        json_boolean(json, "solved", report->accepted);
        add_attempt(json, report->result);
    }
    if (report->result && report->repeat > 0) {
        json_integer(json, "repeat", report->repeat);
        json_integer(json, "nrhs", report->nrhs);
        json_number(json, "unrefined_error", report->result->unrefined_error);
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
    if (report->attempt_count > 1)
        add_attempts(json, report);
    if (report->tuning.size > 0)
        add_tuning(json, &report->tuning);
}
