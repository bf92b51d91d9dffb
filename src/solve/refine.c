#include "solve/refine.h"

/* GCR gives up after IDLE_CYCLES cycles in a row that leave more than this share of both gains. */
static const double CYCLE_RATE = 0.9;
enum { IDLE_CYCLES = 2 };

static void *new_columns(const Executor *on, Pool *pool)
{
    return new_scratch(on, pool, (int64_t)on->n * REFINED_COLUMNS);
}

/* Infinite, for a graph that has not run. */
static double *new_errors(const Executor *on, Pool *pool)
{
    Pool scratch = {.status = pool->status};
    double *errors = POOL_ARRAY(&scratch, double, on->members);
    for (int32_t member = 0; errors && member < on->members; member++)
        errors[member] = INFINITY;
    pool->status = scratch.status;
    errors = sds_pool_upload(pool, errors, on->members, sizeof *errors, on->stream);
    sds_pool_free(&scratch);
    return errors;
}

SDSStatus sds_refine_add_vectors(const Executor *on, const ScanOperations *scans, Pool *pool,
                                 RefinementVectors *vectors)
{
    const Pool before = *pool;
    SearchScratch *shared = &vectors->shared;
    void **const singles[] = {&shared->row_size, &shared->previous,       &shared->trial,
                              &shared->changed,  &shared->trial_residual, &shared->trial_size};
    for (size_t k = 0; k < sizeof singles / sizeof *singles; k++)
        *singles[k] = new_scratch(on, pool, on->n);
    vectors->b = new_columns(on, pool);
    vectors->residuals = new_columns(on, pool);
    const int64_t copies = scratch_copies(on);
    vectors->searches = sds_pool_zeros(pool, REFINED_COLUMNS * copies, sizeof(Search), on->stream);
    vectors->wanted = sds_pool_zeros(pool, copies, sizeof *vectors->wanted, on->stream);
    vectors->error = new_errors(on, pool);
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

static SearchJob job_for(const Refinement *r, const Goal *goal, const ColumnSet *set,
                         int32_t column)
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
                       .x = column_of(on, set->v.x, set->v.ldx, column),
                       .b = column_of(on, set->v.b, set->v.ldb, column),
                       .x_step = set->v.x_step,
                       .b_step = set->v.b_step,
                       .residual = residual,
                       .direction = residual,
                       .best = weighs ? column_of(on, own->best, on->n, column) : NULL,
                       .weights = weighs ? column_of(on, own->weights, on->n, column) : NULL,
                       .wanted = own->wanted,
                       .bit = 1U << column,
                       .is_first = set->is_first && column == 0,
                       .worst_error = own->error,
                       .record = r->factor->record};
}

static SDSStatus scan_columns(const Refinement *r, const Goal *goal, const ColumnSet *set,
                              const Search *start)
{
    for (int32_t column = 0; column < set->v.count; column++) {
        const SearchJob job = job_for(r, goal, set, column);
        SDS_TRY(r->scans->search(r->on, &job, start));
    }
    return SDS_OK;
}

static bool wants_sweeps(Members members, const ColumnSet *set)
{
    for (int64_t member = 0; member < members.count; member++)
        for (int32_t column = 0; is_selected(members, member) && column < set->v.count; column++)
            if (set->searches[member * REFINED_COLUMNS + column].due == DUE_SWEEPS)
                return true;
    return false;
}

SDSStatus sds_refine_plainly(const Refinement *r, const Goal *goal, ColumnSet *set)
{
    const Executor *on = r->on;
    const Search start = {.due = SCAN_RESIDUAL, .length = 1, .kept_error = INFINITY};
    const Members members = r->a.members;
    const SDSVectors vectors = vectors_of(&set->v);
    SolveJob job = sds_solve_job(r->factor, &vectors);
    job.x_step = set->v.x_step;
    job.b_step = set->v.b_step;
    job.members = members;
    SDS_TRY(r->factor->methods->solve(r->factor, &job));
    SDS_TRY(lap(on, r->is_pivoted ? PART_PIVOTING : PART_KERNELS));
    SDS_TRY(scan_columns(r, goal, set, &start));
    SDS_TRY(lap(on, r->is_pivoted ? PART_PIVOTING : PART_CHECKS));
    for (int64_t steps = steps_ahead(r, set->expected_steps, goal->steps);;
         steps = 1 + runs_ahead(r)) {
        for (int64_t step = 0; step < steps; step++) {
            SDS_TRY(sweep_if_wanted(r, r->vectors->residuals, set->v.count));
            SDS_TRY(scan_columns(r, goal, set, NULL));
        }
        if (r->never_waits)
            return SDS_OK;
        SDS_TRY(on->space->download(set->searches, r->vectors->searches,
                                    (size_t)((members.count - 1) * REFINED_COLUMNS + set->v.count) *
                                        sizeof(Search),
                                    on->stream));
        if (!wants_sweeps(members, set))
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
    SDS_TRY(sds_factor_solve(r->factor, &vectors));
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

SDSStatus sds_refine_further(const Refinement *r, const Goal *goal, ColumnSet *set, int32_t column)
{
    const SearchJob job = job_for(r, goal, set, column);
    Search *s = &set->searches[column];
    for (int32_t idle = 0; goal->has_krylov && goes_on(goal, s) && idle < IDLE_CYCLES;) {
        const Gains before = gains_of(s);
        SDS_TRY(run_cycle(r, job, s));
        idle = has_gained(s, before, CYCLE_RATE) ? 0 : idle + 1;
    }
    return goal->has_krylov && s->error > s->kept_error ? steer(r, &job, s, SCAN_RESTORE) : SDS_OK;
}
