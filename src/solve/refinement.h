/* What refinement and the test of the inertia work with. */
#pragma once

#include "factor/factor.h"
#include "runtime/integers.h"
#include "solve/search.h"
#include "solve/wear.h"

/* GCR starts again from the true residual after this many steps. */
enum { KRYLOV_STEPS = 5 };

/* In the back end's memory, with as many copies of each as scratch_copies says. But the
 * Krylov method has one copy, and every member has its own `error`. */
typedef struct {
    ScanScratch scratch;
    SearchScratch shared;
    uint32_t *wanted;
    double *error; /* the worst of the last solve */

    /* These have REFINED_COLUMNS each. */
    Search *searches;
    void *b; /* a copy, for a solve in place */
    void *residuals;

    /* Only for refinement to a tolerance. */
    void *best, *weights; /* REFINED_COLUMNS each */
    void *cycle_weights;
    void *directions[KRYLOV_STEPS], *images[KRYLOV_STEPS];
    double *partials;
} RefinementVectors;

typedef struct {
    const Executor *on;
    const Factor *factor;
    MatrixView a; /* with the members to refine */
    const MatrixOperations *operations;
    const ScanOperations *scans;
    const RefinementVectors *vectors;
    bool is_pivoted;
    bool never_waits; /* on a device: so every step that is allowed gets enqueued */
} Refinement;

/* Whether the host enqueues steps without knowing that they are due. Those that are not do nothing,
 * so a guess changes no result. */
static inline bool runs_ahead(const Refinement *r)
{
    return r->on->device && !r->is_pivoted;
}

/* How many, of at most `most`, before it first waits. The last call took `expected`. */
static inline int64_t steps_ahead(const Refinement *r, int64_t expected, int64_t most)
{
    return !runs_ahead(r) ? 0 : r->never_waits ? most : lesser(expected + expected / 2 + 1, most);
}

/* In place, on `count` columns. */
static inline SDSStatus sweep_if_wanted(const Refinement *r, void *columns, int64_t count)
{
    const SDSVectors vectors = {sizeof vectors, columns, columns, count, r->on->n, r->on->n};
    SolveJob job = sds_solve_job(r->factor, &vectors);
    job.x_step = job.b_step = (int64_t)r->on->n * REFINED_COLUMNS;
    job.members = (Members){r->a.members.count, r->vectors->wanted, NULL};
    return r->factor->methods->solve(r->factor, &job);
}
