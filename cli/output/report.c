#include "output/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/knobs.h"
#include "output/report_json.h"
#include "output/words.h"

const char *matrix_name(const Report *report)
{
    return strcmp(report->path, "-") == 0 ? "standard input" : report->path;
}

void print_paragraph(const char *label, const char *text)
{
    printf("  %-*s", TEXT_COLUMN - 2, label);
    for (int column = TEXT_COLUMN; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > TEXT_COLUMN && column + 1 + length > LINE_COLUMNS)
            column = printf("\n%*s", TEXT_COLUMN, "") - 1;
        column += printf("%s%.*s", column > TEXT_COLUMN ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_analysis(const Report *report)
{
    print_row("matrix", "order %s, %s entries in the lower triangle\n", grouped(report->n).text,
              grouped(report->nnz).text);
    const bool on_cpu = strcmp(report->backend, "cpu") == 0;
    print_row("back end", "%s: %s%s%s", report->backend, report->device, on_cpu ? ", " : "",
              on_cpu ? counted(report->threads, "thread").text : "");
    if (report->ranks > 0)
        printf(report->ranks > 1 ? ", on each of %s" : ", on %s",
               counted(report->ranks, "rank").text);
    putchar('\n');
    print_row("factor", "%s entries in %s, %s, ordering %s\n", grouped(report->lu_nnz).text,
              counted(report->fronts, "front").text, amount(report->flops, "flop").text,
              report->ordering);
    print_row("memory", "%s%s on the host", report->ranks > 1 ? "on a rank, at most " : "",
              amount((double)report->memory[0], "B").text);
    if (report->memory[1] > 0)
        printf(", %s on the device", amount((double)report->memory[1], "B").text);
    putchar('\n');
}

/* As --set takes it, without the fields that only tune the other back end. */
static void print_tuning(const Report *report)
{
    const int32_t here = strcmp(report->backend, "cpu") == 0 ? SDS_TUNED_ON_CPU : SDS_TUNED_ON_CUDA;
    char text[2048] = "";
    for (int32_t k = 0; knob_at(k); k++) {
        const Knob *field = knob_at(k);
        if (!(field->traits & (SDS_TUNED_ON_CPU | SDS_TUNED_ON_CUDA)) || field->traits & here)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s=%d ", field->name,
                     get_knob(&report->tuning, field));
    }
    print_paragraph("tuning", text);
}

static void print_method(const Report *report, const Answer *answer)
{
    print_row(report->accepted ? "used" : "tried", "%s", answer->scaling ? "scaled, " : "");
    if (answer->pivoted)
        printf("pivoting on the host, %s", counted(answer->delays, "delay").text);
    else if (!is_perturbed(answer))
        printf("unperturbed");
    if (answer->static_shift != 0)
        printf("shift %g%s", answer->static_shift, answer->pivot_epsilon != 0 ? ", " : "");
    if (answer->pivot_epsilon != 0)
        printf("%s below %g replaced", counted(answer->npivots, "pivot").text,
               answer->pivot_epsilon);
    if (is_perturbed(answer) && report->signs)
        printf(" (signs %s)", report->signs);
    if (answer->info != 0)
        printf(": the pivot of column %" PRId64 " failed", answer->info);
    putchar('\n');
}

static void print_answer(const Report *report, const Answer *answer)
{
    print_method(report, answer);
    if (answer->gathered)
        print_row("gathered", "a check failed, so rank 0 factored the whole matrix\n");
    if (answer->info != 0)
        return;
    print_row("inertia", "%s positive, %s negative, %s zero%s\n",
              grouped(answer->inertia.positive).text, grouped(answer->inertia.negative).text,
              grouped(answer->inertia.zero).text,
              inertia_is(answer, "unchecked")    ? " (not checked)"
              : inertia_is(answer, "borderline") ? " (borderline: A is within rounding of singular)"
                                                 : "");
    print_row("backward error", "%.1e after %s", answer->backward_error,
              counted(answer->refinement_steps, "refinement step").text);
    if (report->repeat > 0 && !answer->checked)
        printf(", %.1e without", answer->unrefined_error);
    putchar('\n');
}

static void print_time(const char *name, double ms, const char *remark)
{
    if (!isnan(ms))
        print_row(name, "%8s%s\n", duration(ms).text, remark);
}

static void print_times(const Report *report)
{
    Words refactoring = {0}, solving = {0};
    if (report->repeat > 0) {
        const double rate =
            1e3 * report->flops * report->batch / fmax(report->ms.refactorization, 1e-6);
        const bool checked = report->answer.checked;
        refactoring = phrase("   median of %d, %s", report->repeat,
                             checked ? "checked" : amount(rate, "flop/s").text);
        solving = phrase("   median of %d, %s, %s", report->repeat,
                         counted(report->nrhs, "right-hand side").text,
                         checked ? "checked" : "unrefined");
    }
    const Words analysing =
        phrase("   %s reordering, %s symbolic factorization", duration(report->ms.reordering).text,
               duration(report->ms.symbolic_factorization).text);
    if (report->batch > 1)
        print_row("batch", "%s copies, timed together\n", grouped(report->batch).text);
    print_time("reading", report->ms.read, "");
    print_time("analysis", report->ms.analysis, analysing.text);
    print_time("factorization", report->ms.factorization, "");
    print_time("refactorization", report->ms.refactorization, refactoring.text);
    print_time("solve", report->ms.solve, solving.text);
}

static void print_text(const Report *report)
{
    print_plainly(stdout, matrix_name(report));
    putchar('\n');
    if (!isnan(report->ms.analysis))
        print_analysis(report);
    if (report->factored)
        print_answer(report, &report->answer);
    else
        print_tuning(report);
    print_times(report);
}

void print_report(const Report *report, bool json)
{
    if (json) {
        Json object = json_start(stdout);
        add_report(&object, report);
        json_finish(&object);
    } else {
        print_text(report);
    }
    fflush(stdout);
}
