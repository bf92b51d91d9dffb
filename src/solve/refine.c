#include "solve/refine.h"

#include "solve/measure.h"

/* Plain steps go on while each leaves at most this share of the error or the residual. */
static const double PLAIN_RATE = 0.1;

/* GCR gives up after IDLE_CYCLES cycles in a row that leave more than this share of both. */
static const double CYCLE_RATE = 0.9;
enum { IDLE_CYCLES = 2 };

/* If x grows by more than this factor, its residual must fall by the square root of the growth. */
static const double FREE_GROWTH = 16;

/* In the norms of the search, each row's size gains this share of their root mean square. */
static const double LEAST_WEIGHT = 1e-9;

SDSStatus sds_refine_add_vectors(const Executor *on, Pool *pool, RefinementVectors *vectors)
{
    const Pool before = *pool;
    vectors->b = new_vector(on, pool);
    vectors->residual = new_vector(on, pool);
    vectors->row_size = new_vector(on, pool);
    vectors->previous = new_vector(on, pool);
    vectors->cleared = new_vector(on, pool);
    vectors->solved[0] = new_vector(on, pool);
    vectors->solved[1] = new_vector(on, pool);
    vectors->errors = sds_pool_zeros(pool, ERROR_SLOTS, sizeof(double), on->stream);
    vectors->partials = POOL_ARRAY(pool, double, PARTIAL_COUNT);
    vectors->error = sds_pool_upload(pool, &(double){INFINITY}, 1, sizeof(double), on->stream);
    return sds_pool_settle(pool, before, on->stream);
}

SDSStatus sds_refine_add_krylov(const Executor *on, Pool *pool, RefinementVectors *vectors)
{
    const Pool before = *pool;
    vectors->best = new_vector(on, pool);
    vectors->weights = new_vector(on, pool);
    vectors->first_size = new_vector(on, pool);
    for (int32_t k = 0; k < KRYLOV_STEPS; k++) {
        vectors->directions[k] = new_vector(on, pool);
        vectors->images[k] = new_vector(on, pool);
    }
    return sds_pool_settle(pool, before, on->stream);
}

static SDSStatus apply_factor(const Refinement *r, void *x, const void *b)
{
    return sds_factor_solve(r->factor,
                            &(SDSVectors){sizeof(SDSVectors), x, b, 1, r->on->n, r->on->n});
}

static SDSStatus dot(const Refinement *r, const void *u, const void *v, const void *row_size,
                     double *result)
{
    return r->operations->dot(r->on, u, v, row_size, r->vectors->partials, result);
}

static SDSStatus copy_vector(const Refinement *r, void *to, const void *from)
{
    return r->on->space->copy(to, from, vector_bytes(r->on), r->on->stream);
}

/* The first solve. *b then points to a right-hand side that it has not overwritten. */
static SDSStatus start(const Refinement *r, void *x, const void **b)
{
    if (x == *b) {
        SDS_TRY(copy_vector(r, r->vectors->b, *b));
        *b = r->vectors->b;
    }
    return apply_factor(r, x, *b);
}

static SDSStatus move(const Refinement *r, void *x, double length, const void *direction)
{
    SDS_TRY(copy_vector(r, r->vectors->previous, x));
    return r->operations->axpy(r->on, x, length, direction);
}

/* Uses up the residual. */
static SDSStatus plain_step(const Refinement *r, void *x)
{
    void *correction = r->vectors->residual;
    SDS_TRY(apply_factor(r, correction, correction));
    return move(r, x, 1, correction);
}

SDSStatus sds_refine_fixed(const Refinement *r, void *x, const void *b)
{
    Refinement now = *r;
    SDS_TRY(start(r, x, &b));
    for (; now.taken < r->steps; now.taken++) {
        SDS_TRY(sds_find_residual(&now, x, b));
        SDS_TRY(plain_step(r, x));
    }
    return sds_measure(&now, x, b, r->vectors->error);
}

/* Two norms that, unlike the backward error, do not change with the iterate. */
typedef struct {
    double x;
    double residual; /* with each row divided by its size for the first solve */
} Norms;

/* The state of a refinement to a tolerance. */
typedef struct {
    const Refinement *r;
    void *x;
    const void *b;
    int64_t steps;
    double error;      /* of x */
    double kept_error; /* of vectors->best */
    Norms norms;       /* of x */
    Norms earned;      /* the length that x last grew to, and the least residual since */
    double least_residual;
} Search;

static double best_error(const Search *s)
{
    return fmin(s->error, s->kept_error);
}

static bool goes_on(const Search *s)
{
    return s->error > s->r->tolerance && s->error < INFINITY && s->steps < s->r->steps;
}

static SDSStatus measure(Search *s)
{
    const Refinement *r = s->r;
    double *error = &r->vectors->errors[ERROR_MEASURED];
    SDS_TRY(r->on->space->clear(error, sizeof *error, r->on->stream));
    Refinement now = *r;
    now.taken = s->steps;
    SDS_TRY(sds_measure(&now, s->x, s->b, error));
    return r->on->space->download(&s->error, error, sizeof s->error, r->on->stream);
}

/* The rows' sizes, with a floor. Without it the rows that hold only noise would rule every norm. */
static SDSStatus find_weights(const Refinement *r, void *weights)
{
    double square = 0;
    SDS_TRY(dot(r, r->vectors->row_size, r->vectors->row_size, NULL, &square));
    SDS_TRY(copy_vector(r, weights, r->vectors->row_size));
    const double floor = LEAST_WEIGHT * sqrt(square / r->on->n);
    return isfinite(floor) ? r->operations->axpy(r->on, weights, floor, NULL) : SDS_OK;
}

static SDSStatus find_norms(const Search *s, Norms *norms)
{
    const Refinement *r = s->r;
    const void *residual = r->vectors->residual;
    Norms squares = {0};
    SDS_TRY(dot(r, s->x, s->x, NULL, &squares.x));
    SDS_TRY(dot(r, residual, residual, r->vectors->first_size, &squares.residual));
    *norms = (Norms){sqrt(squares.x), sqrt(squares.residual)};
    return SDS_OK;
}

/* Measures an iterate after the first. Where A is singular and b is outside its range, x can run
 * off along the null space: the rows' sizes grow with it, and the backward error falls though the
 * residual does not. Such an iterate counts as worse than the best, but the search goes on. */
static SDSStatus judge(Search *s)
{
    SDS_TRY(measure(s));
    SDS_TRY(find_norms(s, &s->norms));
    Norms norms = s->norms;
    s->least_residual = fmin(s->least_residual, norms.residual);
    if (norms.x > FREE_GROWTH * s->earned.x) { /* Settled rows are zeros in the residual. */
        const RefinementVectors *v = s->r->vectors;
        double square = 0;
        SDS_TRY(dot(s->r, v->row_size, v->row_size, v->first_size, &square));
        norms.residual += fmin(s->error, s->r->tolerance) * sqrt(square);
    }
    if (norms.x <= FREE_GROWTH * s->earned.x)
        s->earned.residual = fmin(s->earned.residual, norms.residual);
    else if (norms.residual <= s->earned.residual * sqrt(s->earned.x / norms.x))
        s->earned = norms;
    else
        s->error = fmax(s->error, nextafter(s->kept_error, INFINITY));
    return SDS_OK;
}

/* Counts a step that is about to change x, and keeps x if it is the best so far. */
static SDSStatus begin_step(Search *s)
{
    s->steps++;
    if (s->error >= s->kept_error)
        return SDS_OK;
    s->kept_error = s->error;
    return copy_vector(s->r, s->r->vectors->best, s->x);
}

/* Leaves the residual and the rows' sizes stale. */
static SDSStatus return_to_best(Search *s)
{
    if (s->error <= s->kept_error)
        return SDS_OK;
    s->error = s->kept_error;
    return copy_vector(s->r, s->x, s->r->vectors->best);
}

/* The error stays near 1 until the smallest rows are right, so the residual shows progress too.
 * One whose square has underflowed counts as falling. */
static bool has_gained(const Search *s, const Search *before, double rate)
{
    return best_error(s) <= rate * best_error(before) ||
           s->least_residual <= rate * before->least_residual;
}

static SDSStatus take_plain_steps(Search *s)
{
    for (bool fast = true; fast && goes_on(s);) {
        const Search before = *s;
        SDS_TRY(begin_step(s));
        SDS_TRY(plain_step(s->r, s->x));
        SDS_TRY(judge(s));
        fast = has_gained(s, &before, PLAIN_RATE);
        if (!fast && !(s->norms.residual < before.norms.residual))
            return return_to_best(s);
    }
    return SDS_OK;
}

/* Makes direction k from the residual. Its image under A is orthogonal to the earlier images, and
 * squares[k] is that image's squared norm. */
static SDSStatus add_direction(const Refinement *r, int32_t k, double *squares)
{
    void *const *directions = r->vectors->directions, *const *images = r->vectors->images;
    SDS_TRY(apply_factor(r, directions[k], r->vectors->residual));
    SDS_TRY(r->on->space->clear(images[k], vector_bytes(r->on), r->on->stream));
    SDS_TRY(r->operations->multiply(r->on, &r->a, images[k], 1, directions[k], ROUNDED_TERMS));
    for (int32_t j = 0; j < k; j++) {
        double overlap = 0;
        SDS_TRY(dot(r, images[k], images[j], r->vectors->weights, &overlap));
        SDS_TRY(r->operations->axpy(r->on, images[k], -overlap / squares[j], images[j]));
        SDS_TRY(r->operations->axpy(r->on, directions[k], -overlap / squares[j], directions[j]));
    }
    return dot(r, images[k], images[k], r->vectors->weights, &squares[k]);
}

/* GCR, with the factor as its preconditioner. Its norm divides each row by the size that the
 * backward error gives it, so it minimises what is judged, however the rows are scaled. */
static SDSStatus run_cycle(Search *s)
{
    const Refinement *r = s->r;
    double squares[KRYLOV_STEPS];
    SDS_TRY(judge(s));
    SDS_TRY(find_weights(r, r->vectors->weights));
    for (int32_t k = 0; k < KRYLOV_STEPS && goes_on(s); k++) {
        double along = 0;
        SDS_TRY(begin_step(s));
        SDS_TRY(add_direction(r, k, squares));
        SDS_TRY(dot(r, r->vectors->residual, r->vectors->images[k], r->vectors->weights, &along));
        if (!isfinite(along / squares[k]))
            break;
        SDS_TRY(move(r, s->x, along / squares[k], r->vectors->directions[k]));
        SDS_TRY(judge(s));
    }
    return SDS_OK;
}

SDSStatus sds_refine_to_tolerance(const Refinement *r, void *x, const void *b, Refined *result)
{
    SDS_TRY(start(r, x, &b));
    Search s = {.r = r, .x = x, .b = b, .kept_error = INFINITY};
    SDS_TRY(measure(&s));
    if (goes_on(&s)) {
        SDS_TRY(find_weights(r, r->vectors->first_size));
        SDS_TRY(find_norms(&s, &s.norms));
        s.earned = s.norms;
        s.least_residual = s.norms.residual;
    }
    SDS_TRY(take_plain_steps(&s));
    for (int32_t idle = 0; goes_on(&s) && idle < IDLE_CYCLES;) {
        const Search before = s;
        SDS_TRY(run_cycle(&s));
        idle = has_gained(&s, &before, CYCLE_RATE) ? 0 : idle + 1;
    }
    SDS_TRY(return_to_best(&s));
    *result = (Refined){s.error, s.steps};
    return SDS_OK;
}
