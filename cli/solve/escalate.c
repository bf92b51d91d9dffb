#include "solve/escalate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solve/inertia.h"
#include "system/accuracy.h"

const Refinement solve_refinement = {.steps = 40, .tolerance = 4e-14};

/* No remedy is tried once the backward error is this small. */
static const double accurate_error = 5e-14;

/* Shifts of the scaled matrix, in the order tried. The first suits KKT systems with a zero block.
 * Smaller ones serve matrices with eigenvalues below it, and larger ones tame growth. */
static const double shifts[] = {1e-8, 1e-10, 1e-12, 1e-14, 1e-6, 1e-4, 1e-2};

/* Another ordering rounds otherwise, and so passes a pivot that cancelled by chance. */
static const char *const orderings[] = {"amd", "metis", "nd"};

enum {
    SHIFT_COUNT = sizeof shifts / sizeof *shifts,
    ORDERING_COUNT = sizeof orderings / sizeof *orderings
};
_Static_assert(1 + SHIFT_COUNT + ORDERING_COUNT <= MOST_ATTEMPTS, "a report holds every attempt");

typedef struct {
    SDSSolver *solver;
    const System *system;
    double *trial, *best; /* solutions */
    Report *report;
    double factor_ms, solve_ms; /* of all attempts */
} Ladder;

/* A shift factors even a matrix that is exactly singular, so it must leave no doubt. */
static bool is_acceptable(const Attempt *attempt)
{
    return attempt->info == 0 && attempt->backward_error <= acceptable_error(SDS_FLOAT64) &&
           (attempt->trust == INERTIA_CONFIRMED ||
            (attempt->trust == INERTIA_BORDERLINE && !is_perturbed(attempt)));
}

static bool is_final(const Attempt *attempt)
{
    return is_acceptable(attempt) && attempt->backward_error <= accurate_error;
}

static bool is_better(const Attempt *attempt, const Attempt *other)
{
    if (is_acceptable(attempt) != is_acceptable(other))
        return is_acceptable(attempt);
    if (!is_acceptable(attempt) &&
        (attempt->trust == INERTIA_BORDERLINE) != (other->trust == INERTIA_BORDERLINE))
        return attempt->trust == INERTIA_BORDERLINE; /* it names the cause */
    return attempt->info == 0 &&
           (other->info != 0 || attempt->backward_error < other->backward_error);
}

static Status set_method(SDSSolver *solver, const Attempt *method)
{
    TRY(set_number(solver, "scaling", method->scaling));
    TRY(set_number(solver, "static_shift", method->static_shift));
    return set_number(solver, "pivot_epsilon", method->pivot_epsilon);
}

/* Without `refine`, only measures the first solution. */
static Status solve_trial(Ladder *ladder, bool refine, Attempt *attempt)
{
    const Vectors *b = &ladder->system->b;
    Refinement usual;
    TRY(get_refinement(ladder->solver, &usual));
    TRY(set_refinement(ladder->solver, (Refinement){refine ? usual.steps : 0, usual.tolerance}));
    const double start = now_ms();
    TRY(solve_refined(ladder->solver, ladder->trial, b->values, b->count, attempt));
    ladder->solve_ms += now_ms() - start;
    TRY(set_refinement(ladder->solver, usual));
    return backward_error(ladder->system, ladder->trial, b->count, &attempt->backward_error);
}

static Status factor_and_solve(Ladder *ladder, Attempt *attempt)
{
    const double start = now_ms();
    TRY(check_library(sds_refactorize(ladder->solver)));
    TRY(describe_factor(ladder->solver, attempt));
    ladder->factor_ms += now_ms() - start;
    if (attempt->info != 0)
        return STATUS_OK;

    /* A remedy whose inertia is not confirmed cannot be accepted, so its test comes first. */
    const bool is_remedy = is_perturbed(attempt) && attempt != ladder->report->attempts;
    if (is_remedy)
        TRY(check_inertia(ladder->solver, ladder->system, attempt));
    TRY(solve_trial(ladder, !is_remedy || attempt->trust == INERTIA_CONFIRMED, attempt));
    const bool accurate = attempt->backward_error <= acceptable_error(SDS_FLOAT64);
    return accurate && !is_remedy ? check_inertia(ladder->solver, ladder->system, attempt)
                                  : STATUS_OK;
}

static Status try_once(Ladder *ladder, const char *ordering)
{
    Report *report = ladder->report;
    Attempt *attempt = &report->attempts[report->attempt_count++];
    attempt->ordering = ordering;
    TRY(factor_and_solve(ladder, attempt));
    if (!report->result || is_better(attempt, report->result)) {
        const Vectors *b = &ladder->system->b;
        memcpy(ladder->best, ladder->trial, (size_t)b->n * (size_t)b->count * sizeof(double));
        report->result = attempt;
        report->accepted = is_acceptable(attempt);
    }
    return STATUS_OK;
}

static Status try_shifts(Ladder *ladder)
{
    const Report *report = ladder->report;
    for (int k = 0; k < SHIFT_COUNT && !is_final(report->result); k++) {
        TRY(set_method(ladder->solver, &(Attempt){.scaling = true, .static_shift = shifts[k]}));
        TRY(try_once(ladder, NULL));
        if (report->attempts[report->attempt_count - 1].trust == INERTIA_BORDERLINE)
            break;
    }
    return set_method(ladder->solver, &report->attempts[0]);
}

static Status try_orderings(Ladder *ladder)
{
    const Report *report = ladder->report;
    for (int k = 0; k < ORDERING_COUNT && !report->accepted; k++) {
        if (strcmp(orderings[k], report->ordering) == 0)
            continue;
        TRY(check_library(sds_set_param(ladder->solver, "user_perm", SDS_INT32, NULL, 0)));
        TRY(check_library(
            sds_set_param(ladder->solver, "reordering_alg", SDS_TEXT, orderings[k], 1)));
        if (sds_analyze(ladder->solver) == SDS_OK) /* its factor may not fit */
            TRY(try_once(ladder, orderings[k]));
    }
    return STATUS_OK;
}

static Status climb(Ladder *ladder, SDSStructure structure)
{
    TRY(try_once(ladder, NULL));
    if (structure == SDS_SPD && ladder->report->result->info != 0)
        return STATUS_OK; /* Cholesky's failure is an answer: A is not positive definite */
    TRY(try_shifts(ladder));
    ladder->report->reordered = !ladder->report->accepted;
    return try_orderings(ladder);
}

Status solve_escalating(SDSSolver *solver, const System *system, SDSStructure structure, bool first,
                        double *x, Report *report)
{
    double *trial = calloc((size_t)system->b.n * (size_t)system->b.count + 1, sizeof *trial);
    Ladder ladder = {.solver = solver, .system = system, .trial = trial, .report = report};
    ladder.best = x;
    const Status status = trial ? climb(&ladder, structure) : out_of_memory();
    free(trial);
    *(first ? &report->ms.factorization : &report->ms.refactorization) = ladder.factor_ms;
    report->ms.solve = status == STATUS_OK && report->result->info == 0 ? ladder.solve_ms : NAN;
    return status;
}
