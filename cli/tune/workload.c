#include "tune/workload.h"

#include <stdlib.h>

#include "tune/stop.h"

/* Once, since it may come through a pipe. */
static Status load_order(Workload *workload)
{
    const System *first = &workload->subjects[0].fixture.system;
    for (int32_t k = 1; k < workload->count; k++)
        if (!same_pattern(&first->matrix, &workload->subjects[k].fixture.system.matrix))
            return complain(STATUS_INPUT, "--ordering serves one pattern, but %s and %s differ",
                            first->path, workload->subjects[k].fixture.system.path);
    TRY(ALLOCATE(workload->order, first->matrix.n));
    FileError error;
    return check_file(
        read_ordering(workload->options->ordering, &first->matrix, workload->order, &error),
        &error);
}

Status open_workload(const Options *options, Workload *workload)
{
    *workload = (Workload){.options = options};
    TRY(ALLOCATE(workload->subjects, options->matrix_count));
    for (int32_t k = 0; k < options->matrix_count; k++) {
        TimingFixture *fixture = &workload->subjects[workload->count++].fixture;
        TRY(load_system(options, k, &workload->shared, &fixture->system));
        TRY(open_fixture(options, fixture));
        TRY(stage_values(fixture, 0));
    }
    return options->ordering ? load_order(workload) : STATUS_OK;
}

void close_workload(Workload *workload)
{
    for (int32_t k = 0; k < workload->count; k++)
        close_fixture(&workload->subjects[k].fixture);
    free_shared_inputs(&workload->shared);
    free(workload->subjects);
    free(workload->order);
}

static int is_interrupted(void *context)
{
    (void)context;
    return should_stop();
}

static Status prepare(const Workload *workload, Subject *subject, const SDSTuning *tuning,
                      SDSSolver **solver, bool *right)
{
    TRY(create_fixture_solver(&subject->fixture, &(Report){0}, solver));
    TRY(set_knobs(*solver, tuning));
    if (workload->order)
        TRY(check_library(sds_set_param(*solver, "user_perm", SDS_INT32, workload->order,
                                        subject->fixture.system.matrix.n)));
    TRY(check_library(sds_set_interrupt(*solver, is_interrupted, NULL)));
    const SDSStatus analysed = sds_analyze(*solver);
    if (analysed == SDS_ERROR_INTERRUPTED)
        return STATUS_OK;
    TRY(check_library(analysed));

    Answer answer = {0};
    TRY(check_library(sds_factorize(*solver)));
    TRY(describe_factor(*solver, &answer));
    if (answer.info == 0) {
        TRY(time_phase(&subject->fixture, *solver, SDS_PHASE_SOLVE, &(double){0}));
        TRY(check_answer(&subject->fixture, *solver, &answer));
    }
    if (!subject->has_answer)
        subject->answer = answer;
    subject->has_answer = true;
    *right = is_as_good(&answer, &subject->answer, acceptable_error(workload->options->precision));
    return STATUS_OK;
}

Status open_contender(const Workload *workload, const SDSTuning *tuning, Contender *contender)
{
    *contender = (Contender){.tuning = *tuning, .fastest_ms = INFINITY};
    TRY(ALLOCATE(contender->solvers, workload->count));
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
