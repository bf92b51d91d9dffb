#include "timing/fixture.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "timing/accuracy.h"
#include "timing/signs.h"

/* A solver must be told where its values are when it is made, so an empty one is asked first. */
static Status choose_stage(SDSBackend backend, const Stage **stage)
{
    *stage = &host_stage;
    if (solver_is_distributed)
        return STATUS_OK;
    const int32_t start = 0;
    const SDSMatrix empty = {.size = sizeof empty,
                             .rows = &start,
                             .columns = &start,
                             .index_type = SDS_INT32,
                             .value_type = SDS_FLOAT64};
    SDSSolver *solver = NULL;
    char chosen[16] = "";
    TRY(check_library(sds_create(&empty, SDS_SYMMETRIC, backend, NULL, &solver)));
    const Status status = get_text(solver, "backend", chosen, sizeof chosen);
    sds_destroy(solver);
    if (strcmp(chosen, "cuda") != 0)
        return status;
#ifdef SDS_WITH_CUDA
    *stage = &cuda_stage;
    return STATUS_OK;
#else
    return complain(STATUS_OTHER, "this program was built without CUDA, and cannot time it");
#endif
}

enum { CHECK_STEPS = 30 };

static size_t value_bytes(const TimingFixture *fixture)
{
    return fixture->narrow ? sizeof(float) : sizeof(double);
}

/* Gives each member of the batch a copy of the values in `wide`. */
static Status upload(const TimingFixture *fixture, void *to, size_t count)
{
    for (size_t k = 0; fixture->narrow && k < count; k++) {
        if (fabs(fixture->wide[k]) > FLT_MAX)
            return complain(STATUS_INPUT, "%s: the value %g does not fit a float",
                            fixture->system.path, fixture->wide[k]);
        fixture->narrow[k] = (float)fixture->wide[k];
    }
    const size_t bytes = count * value_bytes(fixture);
    for (int32_t member = 0; member < copies_for(fixture->options); member++)
        TRY(fixture->stage->copy((char *)to + member * bytes,
                                 fixture->narrow ? (void *)fixture->narrow : fixture->wide, bytes));
    return STATUS_OK;
}

/* Further columns are multiples of those given. */
static Status resize_rhs(Vectors *b, int32_t count)
{
    const size_t n = (size_t)b->n, given = n * (size_t)b->count;
    double *values = reallocarray(b->values, n * (size_t)count + 1, sizeof *values);
    if (!values)
        return out_of_memory();
    for (size_t k = given; k < n * (size_t)count; k++) {
        const size_t copy = k / given;
        values[k] = values[k % given] / (double)(copy + 1);
    }
    *b = (Vectors){b->n, count, values};
    return STATUS_OK;
}

Status open_fixture(const Options *options, TimingFixture *fixture)
{
    fixture->options = options;
    if (options->nrhs > 0)
        TRY(resize_rhs(&fixture->system.b, options->nrhs));
    TRY(choose_stage(options->backend, &fixture->stage));
    const Vectors *b = &fixture->system.b;
    const size_t entries = (size_t)fixture->system.matrix.nnz;
    const size_t length = (size_t)b->n * (size_t)b->count;
    const size_t most = entries > length ? entries : length;
    TRY(ALLOCATE(fixture->wide, most));
    if (options->precision == SDS_FLOAT32)
        TRY(ALLOCATE(fixture->narrow, most));
    const size_t bytes = value_bytes(fixture) * (size_t)copies_for(options);
    TRY(fixture->stage->allocate(&fixture->values, (entries + 1) * bytes));
    TRY(fixture->stage->allocate(&fixture->b, (length + 1) * bytes));
    TRY(fixture->stage->allocate(&fixture->x, (length + 1) * bytes));
    fixture->vectors = (SDSVectors){sizeof(SDSVectors), fixture->x, fixture->b, .count = b->count};
    return STATUS_OK;
}

void close_fixture(TimingFixture *fixture)
{
    if (fixture->stage) {
        fixture->stage->release(fixture->values);
        fixture->stage->release(fixture->b);
        fixture->stage->release(fixture->x);
    }
    free(fixture->wide);
    free(fixture->narrow);
    free_system(&fixture->system);
}

static Status set_refinement(SDSSolver *solver, double steps, double tolerance)
{
    TRY(set_number(solver, "ir_tol", tolerance));
    return set_number(solver, "ir_n_steps", steps);
}

/* An unchecked shift needs the signs. The deltas change A itself, so they never rest on a guess. */
Status create_fixture_solver(TimingFixture *fixture, Report *report, SDSSolver **solver)
{
    System *system = &fixture->system;
    TRY(create_solver(fixture->options, &system->matrix, fixture->stage->memory, solver));
    TRY(set_refinement(*solver, 0, 0));
    TRY(exchange_signs(*solver, system, report));
    if (!system->signs_given && system->delta_w != 0) {
        report->signs = NULL;
    } else if (!system->signs_given && fixture->options->structure != SDS_INDEFINITE) {
        infer_signs(&system->matrix, system->signs);
        TRY(exchange_signs(*solver, system, report));
    }
    return call_update(*solver, fixture->values);
}

/* 1 or 1/2, so that nothing overflows; neighbouring variants differ in every row. */
static double row_factor(int32_t row, int32_t variant)
{
    const uint32_t scattered = (uint32_t)row * 2654435761U >> 31;
    return variant != 0 && (scattered + (uint32_t)variant) % 2 ? 0.5 : 1;
}

Status stage_values(TimingFixture *fixture, int32_t variant)
{
    const SparseMatrix *a = &fixture->system.matrix;
    for (int32_t j = 0; j < a->n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++)
            fixture->wide[k] =
                a->values[k] * row_factor(a->rows[k], variant) * row_factor(j, variant);
    TRY(upload(fixture, fixture->values, (size_t)a->nnz));
    const Vectors *b = &fixture->system.b;
    size_t k = 0;
    for (int32_t column = 0; column < b->count; column++)
        for (int32_t i = 0; i < b->n; i++, k++)
            fixture->wide[k] = b->values[k] * row_factor(i, variant);
    return upload(fixture, fixture->b, k);
}

Status time_phase(const TimingFixture *fixture, SDSSolver *solver, SDSPhase phase, double *ms)
{
    return fixture->stage->time(solver, phase, &fixture->vectors, ms);
}

/* Of the latest solve, over all its members and columns. */
static Status staged_error(const TimingFixture *fixture, double *error)
{
    const Vectors *b = &fixture->system.b;
    const size_t length = (size_t)b->n * (size_t)b->count, bytes = length * value_bytes(fixture);
    *error = 0;
    for (int32_t member = 0; member < copies_for(fixture->options); member++) {
        double own = 0;
        TRY(fixture->stage->copy(fixture->narrow ? (void *)fixture->narrow : fixture->wide,
                                 (char *)fixture->x + member * bytes, bytes));
        for (size_t k = 0; fixture->narrow && k < length; k++)
            fixture->wide[k] = fixture->narrow[k];
        TRY(backward_error(&fixture->system, fixture->wide, b->count, &own));
        *error = fmax(*error, own);
    }
    return STATUS_OK;
}

/* A solve that does not wait leaves its verdict nowhere else. */
static Status read_solve_check(const TimingFixture *fixture, SDSSolver *solver, Answer *answer)
{
    const void *address = NULL;
    SDSOutcome outcome;
    TRY(get_first(solver, "outcome", SDS_POINTER, (void *)&address, 1));
    TRY(fixture->stage->copy(&outcome, address, sizeof outcome));
    answer->failed_check = fixture->system.b.n > 0 && outcome.solve_check != SDS_CONFIRMED;
    return describe_solve(solver, answer);
}

Status check_answer(const TimingFixture *fixture, SDSSolver *solver, Answer *answer)
{
    TRY(describe_factor(solver, answer)); /* A checked solve may have replaced it. */
    TRY(staged_error(fixture, &answer->unrefined_error));
    if (answer->checked)
        return read_solve_check(fixture, solver, answer);
    TRY(set_refinement(solver, CHECK_STEPS, acceptable_error(fixture->options->precision) / 10));
    const SDSVectors first = {sizeof first, fixture->x, fixture->b, .count = 1};
    double ms = 0;
    TRY(time_on_host(solver, SDS_PHASE_SOLVE, &first, &ms));
    TRY(describe_solve(solver, answer));
    return set_refinement(solver, 0, 0);
}

Status explain_answer(const TimingFixture *fixture, const Answer *answer)
{
    const char *path = fixture->system.path;
    const char *remedy = "; try --set preset=kkt, or --structure indefinite";
    if (answer->checked)
        remedy = answer->check_steps > 0 ? "; try more check_steps, or 0 to allow pivoting" : "";
    if (answer->info != 0)
        print_error("%s: the pivot of column %" PRId64 " failed%s", path, answer->info, remedy);
    else if (answer->checked && inertia_is(answer, "unchecked"))
        print_error("%s: the inertia did not pass its check%s", path, remedy);
    else if (isfinite(answer->unrefined_error) && answer->failed_check)
        print_error("%s: the solution did not pass its check, with a backward error of %.1e%s",
                    path, answer->backward_error, remedy);
    else if (isfinite(answer->unrefined_error))
        print_error("%s: the backward error is still %.1e%s", path, answer->backward_error, remedy);
    else if (inertia_is(answer, "borderline"))
        print_error("%s: there is no solution: the matrix is singular, or within rounding of it",
                    path);
    else
        print_error("%s: the timed solution is not finite", path);
    return STATUS_NUMERICAL;
}

static int compare_samples(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *samples, int32_t count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}
