#include "solve/refine.h"

/* GCR gives up after IDLE_CYCLES cycles in a row that leave more than this share of both gains. */
static const double CYCLE_RATE = 0.9;
enum { IDLE_CYCLES = 2 };

static void *new_columns(const Executor *on, Pool *pool)
{
    return sds_pool_array(pool, (int64_t)on->n * REFINED_COLUMNS, real_bytes(on->value_type));
}

SDSStatus sds_refine_add_vectors(const Executor *on, const ScanOperations *scans, Pool *pool,
                                 RefinementVectors *vectors)
{
    const Pool before = *pool;
    SearchScratch *shared = &vectors->shared;
    void **const singles[] = {&shared->row_size, &shared->previous,       &shared->trial,
                              &shared->changed,  &shared->trial_residual, &shared->trial_size};
    for (size_t k = 0; k < sizeof singles / sizeof *singles; k++)
        *singles[k] = new_vector(on, pool);
    vectors->b = new_columns(on, pool);
    vectors->residuals = new_columns(on, pool);
    vectors->searches = POOL_ARRAY(pool, Search, REFINED_COLUMNS);
    vectors->wanted = sds_pool_zeros(pool, 1, sizeof *vectors->wanted, on->stream);
    vectors->error = sds_pool_upload(pool, &(double){INFINITY}, 1, sizeof(double), on->stream);
    scans->reserve(on, pool, &vectors->scratch);
    return sds_pool_settle(pool, before, on->stream);
}

SDSStatus sds_refine_add_krylov(const Executor *on, Pool *pool, RefinementVectors *vectors)
{
    const Pool before = *pool;
    vectors->best = new_columns(on, pool);
    vectors->weights = new_columns(on, pool);
    vectors->cycle_weights = new_vector(on, pool);
    for (int32_t k = 0; k < KRYLOV_STEPS; k++) {
        vectors->directions[k] = new_vector(on, pool);
        vectors->images[k] = new_vector(on, pool);
    }
    vectors->partials = POOL_ARRAY(pool, double, PARTIAL_COUNT);
    return sds_pool_settle(pool, before, on->stream);
}

/* Fixed steps on floats go on to what the residual's doubles can tell. */
Goal sds_refine_goal(const Refinement *r, Accuracy accuracy)
{
    static const Goal doubles = {.settled = 1e-14, .good = 1e-14, .large = 1e-10, .most = 1e-6};
    static const Goal floats = {.settled = 1e-6, .good = 1e-6, .large = 1e-4, .most = 1e-3};
    const bool is_float = r->on->value_type == SDS_FLOAT32;
    Goal goal = is_float ? floats : doubles;
    goal.steps = accuracy.ir_n_steps;
    goal.tolerance = accuracy.ir_tol;
    goal.rounding = is_float ? FLT_EPSILON : DBL_EPSILON;
    goal.is_last_resort = r->is_pivoted;
    goal.settled = goal.tolerance > 0 ? fmin(goal.settled, goal.tolerance) : doubles.settled;
    if (goal.tolerance > 0) {
        goal.good = goal.most = goal.tolerance;
        goal.large = fmax(goal.large, goal.tolerance);
        goal.has_krylov = true;
    }
    return goal;
}

static SearchJob job_for(const Refinement *r, const Goal *goal, const Batch *batch, int32_t column)
{
    const Executor *on = r->on;
    const RefinementVectors *own = r->vectors;
    void *residual = column_of(on, own->residuals, on->n, column);
    const bool weighs = goal->tolerance > 0;
    return (SearchJob){.a = r->a,
                       .scratch = own->scratch,
                       .shared = own->shared,
                       .goal = *goal,
                       .n = on->n,
                       .scale = r->factor->is_scaled ? r->factor->scale : NULL,
                       .search = &own->searches[column],
                       .x = column_of(on, batch->v.x, batch->v.ldx, column),
                       .b = column_of(on, batch->v.b, batch->v.ldb, column),
                       .residual = residual,
                       .direction = residual,
                       .best = weighs ? column_of(on, own->best, on->n, column) : NULL,
                       .weights = weighs ? column_of(on, own->weights, on->n, column) : NULL,
                       .wanted = own->wanted,
                       .bit = 1U << column,
                       .is_first = batch->is_first && column == 0,
                       .worst_error = own->error,
                       .record = r->factor->record};
}

static SDSStatus scan_columns(const Refinement *r, const Goal *goal, const Batch *batch,
                              const Search *start)
{
    for (int32_t column = 0; column < batch->v.count; column++) {
        const SearchJob job = job_for(r, goal, batch, column);
        SDS_TRY(r->scans->search(r->on, &job, start));
    }
    return SDS_OK;
}

static bool wants_sweeps(const Batch *batch)
{
    for (int32_t column = 0; column < batch->v.count; column++)
        if (batch->searches[column].due == DUE_SWEEPS)
            return true;
    return false;
}

SDSStatus sds_refine_plainly(const Refinement *r, const Goal *goal, Batch *batch)
{
    const Executor *on = r->on;
    const Search start = {.due = SCAN_RESIDUAL, .length = 1, .kept_error = INFINITY};
    SDS_TRY(sds_factor_solve(r->factor, &batch->v, NULL));
    SDS_TRY(lap(on, r->is_pivoted ? PART_PIVOTING : PART_KERNELS));
    SDS_TRY(scan_columns(r, goal, batch, &start));
    SDS_TRY(lap(on, r->is_pivoted ? PART_PIVOTING : PART_CHECKS));
    for (int64_t steps = steps_ahead(r, batch->expected_steps, goal->steps);;
         steps = 1 + runs_ahead(r)) {
        for (int64_t step = 0; step < steps; step++) {
            SDS_TRY(sweep_if_wanted(r, r->vectors->residuals, batch->v.count));
            SDS_TRY(scan_columns(r, goal, batch, NULL));
        }
        if (r->never_waits)
            return SDS_OK;
        SDS_TRY(on->space->download(batch->searches, r->vectors->searches,
                                    (size_t)batch->v.count * sizeof(Search), on->stream));
        if (!wants_sweeps(batch))
            return SDS_OK;
    }
}

/* Runs one scan of the host's choice, and those that follow from it. */
static SDSStatus steer(const Refinement *r, const SearchJob *job, Search *s, Due scan)
{
    s->due = scan;
    s->is_steered = true;
    SDS_TRY(r->scans->search(r->on, job, s));
    return r->on->space->download(s, job->search, sizeof *s, r->on->stream);
}

static SDSStatus dot(const Refinement *r, const void *u, const void *v, double *result)
{
    return r->operations->dot(r->on, u, v, r->vectors->cycle_weights, r->vectors->partials, result);
}

/* Makes direction k from the residual. Its image under A is orthogonal to the earlier images, and
 * squares[k] is that image's squared norm. */
static SDSStatus add_direction(const Refinement *r, const void *residual, int32_t k,
                               double *squares)
{
    const Executor *on = r->on;
    void *const *directions = r->vectors->directions, *const *images = r->vectors->images;
    const SDSVectors vectors = {sizeof vectors, directions[k], residual, 1, on->n, on->n};
    SDS_TRY(sds_factor_solve(r->factor, &vectors, NULL));
    SDS_TRY(on->space->clear(images[k], vector_bytes(on), on->stream));
    SDS_TRY(r->operations->multiply(on, &r->a, images[k], 1, directions[k]));
    for (int32_t j = 0; j < k; j++) {
        double overlap = 0;
        SDS_TRY(dot(r, images[k], images[j], &overlap));
        SDS_TRY(r->operations->axpy(on, images[k], -overlap / squares[j], images[j]));
        SDS_TRY(r->operations->axpy(on, directions[k], -overlap / squares[j], directions[j]));
    }
    return dot(r, images[k], images[k], &squares[k]);
}

/* GCR, with the factor as its preconditioner. Its norm divides each row by the size that the
 * backward error gives it, so it minimises what is judged, however the rows are scaled. */
static SDSStatus run_cycle(const Refinement *r, SearchJob job, Search *s)
{
    double squares[KRYLOV_STEPS];
    SearchJob reweighing = job;
    reweighing.weights = r->vectors->cycle_weights;
    s->trial = SOLVING; /* This x has had its trials. */
    SDS_TRY(steer(r, &job, s, SCAN_RESIDUAL));
    SDS_TRY(steer(r, &reweighing, s, SCAN_WEIGH));
    for (int32_t k = 0; k < KRYLOV_STEPS && goes_on(&job.goal, s); k++) {
        double along = 0;
        SDS_TRY(add_direction(r, job.residual, k, squares));
        SDS_TRY(dot(r, job.residual, r->vectors->images[k], &along));
        s->length = along / squares[k];
        if (!isfinite(s->length)) {
            s->steps++; /* or the cycles might never end */
            break;
        }
        job.direction = r->vectors->directions[k];
        SDS_TRY(steer(r, &job, s, SCAN_MOVE));
    }
    return SDS_OK;
}

SDSStatus sds_refine_further(const Refinement *r, const Goal *goal, Batch *batch, int32_t column)
{
    const SearchJob job = job_for(r, goal, batch, column);
    Search *s = &batch->searches[column];
    for (int32_t idle = 0; goal->has_krylov && goes_on(goal, s) && idle < IDLE_CYCLES;) {
        const Gains before = gains_of(s);
        SDS_TRY(run_cycle(r, job, s));
        idle = has_gained(s, before, CYCLE_RATE) ? 0 : idle + 1;
    }
    return goal->has_krylov && s->error > s->kept_error ? steer(r, &job, s, SCAN_RESTORE) : SDS_OK;
}
