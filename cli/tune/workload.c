#include "tune/workload.h"

#include <stdlib.h>
#include <string.h>

#include "base/knobs.h"
#include "tune/stop.h"

static bool same_pattern(const SparseMatrix *a, const SparseMatrix *b)
{
    return a->n == b->n && a->nnz == b->nnz &&
           memcmp(a->starts, b->starts, ((size_t)a->n + 1) * sizeof *a->starts) == 0 &&
           (a->nnz == 0 || memcmp(a->rows, b->rows, (size_t)a->nnz * sizeof *a->rows) == 0);
}

/* Once, since it may come through a pipe. */
static Status load_order(Workload *workload)
{
    const System *first = &workload->subjects[0].system;
    for (int32_t k = 1; k < workload->count; k++)
        if (!same_pattern(&first->matrix, &workload->subjects[k].system.matrix))
            return complain(STATUS_INPUT, "--ordering serves one pattern, but %s and %s differ",
                            first->path, workload->subjects[k].system.path);
    workload->order = reallocarray(NULL, (size_t)first->matrix.n + 1, sizeof *workload->order);
    if (!workload->order)
        return out_of_memory();
    FileError error;
    return check_file(
        read_ordering(workload->options->ordering, &first->matrix, workload->order, &error),
        &error);
}

Status open_workload(const Options *options, Workload *workload)
{
    *workload = (Workload){.options = options,
                           .subjects = calloc((size_t)options->matrix_count, sizeof(Subject))};
    Status status = workload->subjects ? STATUS_OK : out_of_memory();
    SharedInputs shared = {0};
    while (status == STATUS_OK && workload->count < options->matrix_count) {
        Subject *subject = &workload->subjects[workload->count];
        status = load_system(options, workload->count++, &shared, &subject->system);
        if (status == STATUS_OK)
            status = open_fixture(options, &subject->system, &subject->fixture);
        if (status == STATUS_OK)
            status = stage_values(&subject->fixture, 0);
    }
    free_shared_inputs(&shared);
    return status == STATUS_OK && options->ordering ? load_order(workload) : status;
}

void close_workload(Workload *workload)
{
    for (int32_t k = 0; k < workload->count; k++) {
        close_fixture(&workload->subjects[k].fixture);
        free_system(&workload->subjects[k].system);
    }
    free(workload->subjects);
    free(workload->order);
}

static int is_interrupted(void *context)
{
    (void)context;
    return should_stop();
}

static Status find_answer(const TimingFixture *fixture, SDSSolver *solver, Answer *answer)
{
    Attempt attempt = {0};
    TRY(check_library(sds_factorize(solver)));
    TRY(describe_factor(solver, &attempt));
    *answer = (Answer){.info = attempt.info, .inertia = attempt.inertia};
    if (attempt.info != 0)
        return STATUS_OK;
    double ms = 0;
    TRY(time_solve(fixture, solver, &ms));
    TRY(staged_error(fixture, fixture->system->b.count, &answer->timed_error));
    TRY(check_refined(fixture, solver, &attempt));
    answer->refined_error = attempt.backward_error;
    answer->refinement_steps = attempt.refinement_steps;
    return STATUS_OK;
}

static Status prepare(const Workload *workload, Subject *subject, const SDSTuning *tuning,
                      SDSSolver **solver, bool *right)
{
    Report report = empty_report(subject->system.path);
    TRY(create_fixture_solver(&subject->fixture, &report, solver));
    TRY(set_knobs(*solver, tuning));
    if (workload->order)
        TRY(check_library(sds_set_param(*solver, "user_perm", SDS_INT32, workload->order,
                                        subject->system.matrix.n)));
    TRY(check_library(sds_set_interrupt(*solver, is_interrupted, NULL)));
    const SDSStatus analysed = sds_analyze(*solver);
    if (analysed == SDS_ERROR_INTERRUPTED)
        return STATUS_OK;
    TRY(check_library(analysed));

    Answer answer;
    TRY(find_answer(&subject->fixture, *solver, &answer));
    if (!subject->has_answer)
        subject->answer = answer;
    subject->has_answer = true;
    *right = is_as_good(&answer, &subject->answer, acceptable_error(workload->options->precision));
    return STATUS_OK;
}

Status open_contender(const Workload *workload, const SDSTuning *tuning, Contender *contender)
{
    *contender = (Contender){.tuning = *tuning,
                             .solvers = calloc((size_t)workload->count, sizeof(SDSSolver *)),
                             .fastest_ms = INFINITY};
    if (!contender->solvers)
        return out_of_memory();
    for (int32_t k = 0; k < workload->count && !contender->failed; k++) {
        bool right = false;
        TRY(prepare(workload, &workload->subjects[k], tuning, &contender->solvers[k], &right));
        contender->failed = right ? 0 : k + 1;
    }
    return STATUS_OK;
}

void close_contender(const Workload *workload, Contender *contender)
{
    for (int32_t k = 0; contender->solvers && k < workload->count; k++)
        sds_destroy(contender->solvers[k]);
    free((void *)contender->solvers);
    contender->solvers = NULL;
}
