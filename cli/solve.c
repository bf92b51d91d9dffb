/* sds solve */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "system/session.h"

/* What lasts from one matrix to the next. */
typedef struct {
    const Options *options;
    SharedInputs shared;
    System system, previous;
    SDSSolver *solver;
    Vectors x; /* the solutions, side by side, if they are to be written; else the latest */
} Run;

/* Under every structure, and a loose `ir_tol` does not weaken them. */
static Status require_checks(SDSSolver *solver)
{
    double tolerance = 0;
    TRY(get_number(solver, "ir_tol", &tolerance));
    if (tolerance > acceptable_error(SDS_FLOAT64))
        TRY(set_number(solver, "ir_tol", 0));
    return set_number(solver, "checked", 1);
}

static Status start_solver(Run *run, Report *report)
{
    if (run->solver && run->options->save_ordering &&
        !same_pattern(&run->system.matrix, &run->previous.matrix))
        return complain(STATUS_INPUT,
                        "%s has another pattern than %s, and --save-ordering holds one",
                        run->system.path, run->previous.path);
    call_destroy(run->solver);
    run->solver = NULL;
    TRY(create_solver(run->options, &run->system.matrix, SDS_HOST, &run->solver));
    TRY(require_checks(run->solver));
    return analyze_pattern(run->options, &run->system.matrix, run->solver, report);
}

/* *x is where this system's solutions go. */
static Status extend_solutions(Run *run, double **x)
{
    const Vectors *b = &run->system.b;
    const size_t kept = run->options->out ? (size_t)run->x.count : 0;
    if (kept > 0 && b->n != run->x.n)
        return complain(STATUS_INPUT,
                        "%s has order %d and %s has %d, so --out cannot hold both solutions",
                        run->previous.path, run->x.n, run->system.path, b->n);
    const size_t count = kept + (size_t)b->count;
    double *values = reallocarray(run->x.values, count * (size_t)b->n + 1, sizeof *values);
    if (!values)
        return out_of_memory();
    run->x = (Vectors){b->n, (int32_t)count, values};
    *x = values + kept * (size_t)b->n;
    return STATUS_OK;
}

/* *row is the first row of A, from 1, that holds only zeros; 0 if there is none. */
static Status find_zero_row(const System *system, int32_t *row)
{
    const SparseMatrix *a = &system->matrix;
    bool *filled = NULL;
    TRY(ALLOCATE(filled, a->n));
    *row = 0;
    for (int32_t j = 0; j < a->n && *row == 0; j++) {
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++)
            if (a->values[k] != 0)
                filled[j] = filled[a->rows[k]] = true;
        if (!filled[j] && diagonal_addition(system, j) == 0)
            *row = j + 1;
    }
    free(filled);
    return STATUS_OK;
}

static Status explain_failure(const Run *run, const Answer *answer)
{
    const char *path = run->system.path;
    int32_t row = 0;
    TRY(find_zero_row(&run->system, &row));
    if (row != 0)
        print_error("%s: the matrix is singular: row %d is empty, or all zeros", path, row);
    else if (answer->info != 0 && run->options->structure == SDS_SPD)
        print_error("%s: not positive definite, or too near singular for Cholesky: the pivot of "
                    "column %" PRId64 " failed; try --structure indefinite",
                    path, answer->info);
    else
        print_error("%s: %s", path, sds_error_message());
    return STATUS_NUMERICAL;
}

/* A missed `ir_tol` is no failure while the answer is accurate. */
static Status factor_and_solve(const Run *run, bool first, double *x, Report *report)
{
    const Vectors *b = &run->system.b;
    Times *ms = &report->ms;
    TRY(time_on_host(run->solver, SDS_PHASE_REFACTORIZATION, NULL,
                     first ? &ms->factorization : &ms->refactorization));
    const SDSVectors vectors = {sizeof vectors, x, b->values, .count = b->count};
    Execution solve;
    TRY(call_execute(run->solver, SDS_PHASE_SOLVE, &vectors, &solve));
    const SDSStatus status = solve.status;
    if (status != SDS_ERROR_FAILED_FACTOR)
        TRY(check_phase(status));
    report->factored = true;
    TRY(describe_factor(run->solver, &report->answer));
    if (report->answer.info != 0)
        return STATUS_OK;
    ms->solve = solve.ms;
    TRY(describe_solve(run->solver, &report->answer));
    report->answer.failed_check = status != SDS_OK;
    report->accepted =
        status != SDS_ERROR_SINGULAR && is_accurate(&report->answer, acceptable_error(SDS_FLOAT64));
    return STATUS_OK;
}

static Status solve_matrix(Run *run, int32_t index)
{
    System *system = &run->system;
    Report report = empty_report(run->options->matrices[index]);
    const double start = now_ms();
    TRY(load_system(run->options, index, &run->shared, system));
    report.ms.read = now_ms() - start;

    double *x = NULL;
    TRY(extend_solutions(run, &x));
    const bool first = index == 0 || !same_pattern(&system->matrix, &run->previous.matrix);
    if (first)
        TRY(start_solver(run, &report));
    TRY(call_update(run->solver, system->matrix.values));
    TRY(exchange_signs(run->solver, system, &report));
    TRY(factor_and_solve(run, first, x, &report));
    TRY(describe_analysis(run->solver, &report));
    print_report(&report, run->options->json);
    if (!report.accepted)
        return explain_failure(run, &report.answer);
    if (inertia_is(&report.answer, "borderline"))
        print_error("%s: warning: the matrix is within rounding of singular, so the inertia is "
                    "that of a nearby one, and other solutions fit as well",
                    system->path);
    return STATUS_OK;
}

/* A numerical failure does not stop the matrices after it. */
static Status solve_all(Run *run)
{
    bool solved = true;
    for (int32_t index = 0; index < run->options->matrix_count; index++) {
        free_system(&run->previous);
        run->previous = run->system;
        const Status status = solve_matrix(run, index);
        if (status != STATUS_OK && status != STATUS_NUMERICAL)
            return status;
        solved &= status == STATUS_OK;
    }
    if (!solved)
        return STATUS_NUMERICAL;
    FileError error;
    return check_file(!run->options->out || write_vectors(run->options->out, &run->x, &error),
                      &error);
}

Status run_solve(const Options *options)
{
    Run run = {.options = options};
    const Status status = solve_all(&run);
    call_destroy(run.solver);
    free_system(&run.system);
    free_system(&run.previous);
    free_shared_inputs(&run.shared);
    free_vectors(&run.x);
    return status;
}
