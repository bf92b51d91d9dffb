/* Mehrotra's predictor-corrector method: one analysis, then a refactorization and two solves for
 * each iteration. */
#include "qp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ITERATIONS = 100 };

/* Keeps the Newton matrix nonsingular even if A has dependent rows. The residuals leave it out,
 * so it changes the path and not the solution. */
static const double dual_regularization = 1e-8;

/* A step goes at most this share of the way to the boundary. */
static const double boundary_fraction = 0.995;

typedef struct {
    const QuadraticProgram *qp;
    int32_t n, order; /* the lengths of x and of w */
    SDSSolver *solver;
    double *kkt;      /* the values that the solver reads */
    double *gradient; /* K w + g */
    double *target;   /* what a step should make of each x[i] z[i] */
    double *w, *z, *dw, *dz;
} State;

static SDSStatus create_solver(State *s, SDSBackend backend)
{
    const SDSMatrix matrix = {
        .size = sizeof matrix,
        .n = s->order,
        .nnz = s->qp->entries,
        .rows = s->qp->rows,
        .columns = s->qp->columns,
        .values = s->kkt,
        .format = SDS_TRIPLETS,
        .view = SDS_LOWER,
        .index_type = SDS_INT32,
        .value_type = SDS_FLOAT64,
    };
    const SDSStatus status = sds_create(&matrix, SDS_INDEFINITE, backend, NULL, &s->solver);
    return status == SDS_OK ? sds_analyze(s->solver) : status;
}

/* Like fmax, but a NaN stays. */
static double worse(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

/* Updates the gradient, and returns the largest violation of the optimality conditions. */
static double evaluate(State *s)
{
    const QuadraticProgram *qp = s->qp;
    memcpy(s->gradient, qp->g, s->order * sizeof(double));
    for (int32_t k = 0; k < qp->entries; k++) {
        s->gradient[qp->rows[k]] += qp->values[k] * s->w[qp->columns[k]];
        if (qp->rows[k] != qp->columns[k])
            s->gradient[qp->columns[k]] += qp->values[k] * s->w[qp->rows[k]];
    }

    double error = 0;
    for (int32_t i = 0; i < s->n; i++)
        error = worse(error, worse(fabs(s->gradient[i] - s->z[i]), s->w[i] * s->z[i]));
    for (int32_t i = s->n; i < s->order; i++)
        error = worse(error, fabs(s->gradient[i]));
    return error;
}

/* Only the diagonal of the Newton matrix changes from one iteration to the next. */
static const char *factor_newton_matrix(State *s)
{
    for (int32_t i = 0; i < s->order; i++)
        s->kkt[i] = i < s->n ? s->qp->values[i] + s->z[i] / s->w[i] : -dual_regularization;

    SDSInertia inertia = {.size = sizeof inertia};
    if (sds_refactorize(s->solver) != SDS_OK || sds_get_inertia(s->solver, &inertia) != SDS_OK)
        return sds_error_message();
    return inertia.negative > s->qp->constraints ? "Q is not convex" : NULL;
}

/* Newton's step for K w + g = (z, 0) and x[i] z[i] = target[i]. */
static const char *find_direction(State *s)
{
    for (int32_t i = 0; i < s->order; i++)
        s->dw[i] = (i < s->n ? s->target[i] / s->w[i] : 0) - s->gradient[i];

    /* An inexact direction still serves, since `evaluate` alone decides when to stop. */
    SDSStatus status = sds_solve(s->solver, s->dw, s->dw, 1, 0, 0);
    if (status != SDS_OK && status != SDS_ERROR_INACCURATE)
        return sds_error_message();

    for (int32_t i = 0; i < s->n; i++)
        s->dz[i] = (s->target[i] - s->z[i] * s->dw[i]) / s->w[i] - s->z[i];
    return NULL;
}

static double step_length(const State *s)
{
    double shrinkage = boundary_fraction;
    for (int32_t i = 0; i < s->n; i++)
        shrinkage = fmax(shrinkage, fmax(-s->dw[i] / s->w[i], -s->dz[i] / s->z[i]));
    return boundary_fraction / shrinkage;
}

/* The mean of x[i] z[i] after a step of this length. */
static double mean_gap(const State *s, double step)
{
    double sum = 0;
    for (int32_t i = 0; i < s->n; i++)
        sum += (s->w[i] + step * s->dw[i]) * (s->z[i] + step * s->dz[i]);
    return sum / s->n;
}

/* The predictor aims at a gap of zero. How far it gets sets the corrector's aim. */
static const char *take_step(State *s)
{
    memset(s->target, 0, s->n * sizeof(double));
    const char *failure = find_direction(s);
    if (failure)
        return failure;

    double gap = mean_gap(s, 0);
    double aim = gap * pow(mean_gap(s, step_length(s)) / gap, 3);
    for (int32_t i = 0; i < s->n; i++)
        s->target[i] = aim - s->dw[i] * s->dz[i];
    failure = find_direction(s);
    if (failure)
        return failure;

    double step = step_length(s);
    for (int32_t i = 0; i < s->order; i++)
        s->w[i] += step * s->dw[i];
    for (int32_t i = 0; i < s->n; i++)
        s->z[i] += step * s->dz[i];
    return NULL;
}

static const char *iterate(State *s, const QPOptions *options)
{
    memset(s->w, 0, s->order * sizeof(double));
    for (int32_t i = 0; i < s->n; i++)
        s->w[i] = s->z[i] = 1;

    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        const Progress progress = {iteration, evaluate(s), s->kkt};
        if (progress.error <= options->tolerance)
            return NULL;
        const char *failure = factor_newton_matrix(s);
        if (!failure)
            failure = take_step(s);
        if (failure)
            return failure;
        if (options->report)
            options->report(s->qp, &progress);
    }
    return "no convergence: the problem may be infeasible or unbounded";
}

const char *qp_solve(const QuadraticProgram *qp, const QPOptions *options, double *w, double *z)
{
    State s = {.qp = qp, .n = qp->variables, .order = qp->variables + qp->constraints};
    s.w = w;
    s.z = z;
    s.kkt = calloc(qp->entries + 4 * (size_t)s.order, sizeof(double));
    if (!s.kkt)
        return "out of memory";
    s.gradient = s.kkt + qp->entries;
    s.target = s.gradient + s.order;
    s.dw = s.target + s.order;
    s.dz = s.dw + s.order;
    memcpy(s.kkt, qp->values, qp->entries * sizeof(double));

    const char *failure =
        create_solver(&s, options->backend) == SDS_OK ? iterate(&s, options) : sds_error_message();
    sds_destroy(s.solver);
    free(s.kkt);
    return failure;
}
