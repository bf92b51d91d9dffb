#include "system/session.h"

#include <stdlib.h>
#include <string.h>

#include "base/knobs.h"

double acceptable_error(SDSType precision)
{
    return precision == SDS_FLOAT64 ? 1e-10 : 1e-4;
}

Status get_first(SDSSolver *solver, const char *name, SDSType type, void *values, size_t count)
{
    int64_t members = 0, *all = NULL;
    TRY(check_library(sds_get_param(solver, "ubatch_size", SDS_INT64, &members, 1)));
    TRY(ALLOCATE(all, count * (size_t)members));
    const Status status =
        check_library(sds_get_param(solver, name, type, all, (int64_t)count * members));
    if (status == STATUS_OK)
        memcpy(values, all, count * sizeof *all);
    free(all);
    return status;
}

static Status get_integer(SDSSolver *solver, const char *name, int64_t *value)
{
    return get_first(solver, name, SDS_INT64, value, 1);
}

Status get_number(SDSSolver *solver, const char *name, double *value)
{
    return get_first(solver, name, SDS_FLOAT64, value, 1);
}

Status get_text(SDSSolver *solver, const char *name, char *text, int64_t size)
{
    return check_library(sds_get_param(solver, name, SDS_TEXT, text, size));
}

Status set_number(SDSSolver *solver, const char *name, double value)
{
    return call_set_param(solver, name, SDS_FLOAT64, &value, 1);
}

Status get_knobs(SDSSolver *solver, SDSTuning *tuning)
{
    tuning->size = sizeof *tuning;
    for (int32_t k = 0; knob_at(k); k++) {
        int32_t value = 0;
        TRY(check_library(sds_get_param(solver, knob_at(k)->name, SDS_INT32, &value, 1)));
        set_knob(tuning, knob_at(k), value);
    }
    return STATUS_OK;
}

Status set_knobs(SDSSolver *solver, const SDSTuning *tuning)
{
    for (int32_t k = 0; knob_at(k); k++) {
        const int32_t value = get_knob(tuning, knob_at(k));
        TRY(call_set_param(solver, knob_at(k)->name, SDS_INT32, &value, 1));
    }
    return STATUS_OK;
}

Status create_solver(const Options *options, const SparseMatrix *matrix, SDSMemory value_memory,
                     SDSSolver **solver)
{
    const SDSMatrix pattern = {.size = sizeof pattern,
                               .n = matrix->n,
                               .nnz = matrix->nnz,
                               .rows = matrix->rows,
                               .columns = matrix->starts,
                               .format = SDS_CSC,
                               .view = SDS_LOWER,
                               .index_type = SDS_INT32,
                               .value_type = options->precision,
                               .index_memory = SDS_HOST,
                               .value_memory = value_memory};
    TRY(call_create(&pattern, options->structure, options->backend, &options->loaded_tuning,
                    solver));
    TRY(set_number(*solver, "ubatch_size", copies_for(options)));
    for (int32_t k = 0; k < options->setting_count; k++) {
        const Setting *setting = &options->settings[k];
        TRY(call_set_param(*solver, setting->name, SDS_TEXT, setting->value, 1));
    }
    return STATUS_OK;
}

Status check_phase(SDSStatus status)
{
    const bool is_verdict = status == SDS_ERROR_INACCURATE || status == SDS_ERROR_SINGULAR;
    return is_verdict ? STATUS_OK : check_library(status);
}

Status time_on_host(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors, double *ms)
{
    Execution execution;
    TRY(call_execute(solver, phase, vectors, &execution));
    *ms = execution.ms;
    return check_phase(execution.status);
}

/* `order` is scratch space. */
static Status analyze_with(const Options *options, const SparseMatrix *matrix, SDSSolver *solver,
                           int32_t *order, Report *report)
{
    FileError error;
    if (options->ordering) {
        TRY(check_file(read_ordering(options->ordering, matrix, order, &error), &error));
        TRY(call_set_param(solver, "user_perm", SDS_INT32, order, matrix->n));
    }
    Times *ms = &report->ms;
    TRY(time_on_host(solver, SDS_PHASE_REORDERING, NULL, &ms->reordering));
    TRY(time_on_host(solver, SDS_PHASE_SYMBOLIC_FACTORIZATION, NULL, &ms->symbolic_factorization));
    ms->analysis = ms->reordering + ms->symbolic_factorization;
    if (!options->save_ordering)
        return STATUS_OK;
    TRY(call_get_perm(solver, order, matrix->n));
    return check_file(write_ordering(options->save_ordering, matrix, order, &error), &error);
}

Status analyze_pattern(const Options *options, const SparseMatrix *matrix, SDSSolver *solver,
                       Report *report)
{
    int32_t *order = malloc(((size_t)matrix->n + 1) * sizeof *order);
    const Status status =
        order ? analyze_with(options, matrix, solver, order, report) : out_of_memory();
    free(order);
    return status;
}

Status describe_analysis(SDSSolver *solver, Report *report)
{
    char metis_mode[16];
    TRY(get_text(solver, "metis_mode", metis_mode, sizeof metis_mode));
    if (strcmp(metis_mode, "shared") == 0)
        print_error("warning: METIS could not be isolated, so the ordering may differ from usual");
    TRY(get_integer(solver, "n", &report->n));
    TRY(get_integer(solver, "nnz", &report->nnz));
    TRY(get_text(solver, "backend", report->backend, sizeof report->backend));
    TRY(get_text(solver, "device", report->device, sizeof report->device));
    if (solver_is_distributed)
        TRY(get_integer(solver, "ranks", &report->ranks));
    TRY(get_integer(solver, "threads", &report->threads));
    TRY(get_text(solver, "ordering_used", report->ordering, sizeof report->ordering));
    TRY(get_integer(solver, "lu_nnz", &report->lu_nnz));
    TRY(get_number(solver, "flops", &report->flops));
    TRY(get_integer(solver, "nfronts", &report->fronts));
    return check_library(sds_get_param(solver, "memory_estimates", SDS_INT64, report->memory, 2));
}

Status describe_tuning(const SDSSolver *solver, Report *report)
{
    report->tuning.size = sizeof report->tuning;
    return check_library(sds_resolve_tuning(solver, &report->tuning));
}

Status exchange_signs(SDSSolver *solver, System *system, Report *report)
{
    TRY(get_number(solver, "delta_w", &system->delta_w));
    TRY(get_number(solver, "delta_c", &system->delta_c));
    if (!system->signs_given && system->delta_c != 0)
        return complain(STATUS_INPUT, "delta_c needs --signs, to tell which rows are dual");
    report->signs = system->signs_given ? "given" : "inferred";
    return call_set_param(solver, "pivot_sign", SDS_INT32, system->signs, system->matrix.n);
}

Status describe_factor(SDSSolver *solver, Answer *answer)
{
    int64_t checked = 0, scaling = 0, pivoted = 0, gathered = 0;
    TRY(get_integer(solver, "checked", &checked));
    TRY(get_integer(solver, "scaling", &scaling));
    TRY(get_integer(solver, "pivoted", &pivoted));
    if (solver_is_distributed)
        TRY(get_integer(solver, "gathered", &gathered));
    *answer = (Answer){checked, checked || scaling, .pivoted = pivoted, .gathered = gathered};
    TRY(get_integer(solver, "check_steps", &answer->check_steps));
    TRY(get_number(solver, "shift_used", &answer->static_shift));
    if (!pivoted)
        TRY(get_number(solver, "pivot_epsilon", &answer->pivot_epsilon));
    TRY(check_library(sds_get_info(solver, &answer->info)));
    TRY(get_integer(solver, "npivots", &answer->npivots));
    TRY(get_integer(solver, "ndelays", &answer->delays));
    TRY(get_text(solver, "inertia_check", answer->inertia_check, sizeof answer->inertia_check));
    int64_t counts[3] = {0};
    TRY(get_first(solver, "inertia", SDS_INT64, counts, 3));
    answer->inertia = (SDSInertia){sizeof answer->inertia, counts[0], counts[1], counts[2]};
    return STATUS_OK;
}

Status describe_solve(SDSSolver *solver, Answer *answer)
{
    TRY(get_number(solver, "backward_error", &answer->backward_error));
    return get_integer(solver, "ir_steps_taken", &answer->refinement_steps);
}
