/* A pass over the tree, planned for one back end: the factorization, the sweeps of the solve,
 * or the selected inversion.
 * It does not change once it is planned, so any number of factors can share it. */
#pragma once

#include "analysis/jobs.h"
#include "profile/trace.h"
#include "runtime/integers.h"

typedef enum { PASS_FACTORIZATION, PASS_SWEEPS, PASS_INVERSION, PASS_COUNT } PassKind;

/* A back end's struct starts with this one, and goes on with the tables that its kernel reads. */
typedef struct Pass {
    const struct PassMethods *methods;
    const Executor *on;
    const Pattern *pattern;
    const FrontTree *tree;
    bool must_be_positive;
    const struct Pass *factorization; /* for the others: the pass that lays out L */

    Pool host, tables; /* the second is in the back end's memory */
    PlanRules rules;
    Plan plan;           /* its arrays are dropped once a device has its tables */
    const char *kernels; /* the instruction set, such as "avx2" or "cuda" */
    int32_t workers, lanes;
    int32_t columns;          /* for the sweeps: the most right-hand sides in one run */
    int32_t permutation_rows; /* as in a Trace */
    int64_t factor_values;    /* for the factorization: what each factor needs for L */
    int32_t interleaved;      /* and the members whose L lie value by value in turn, or 0 */
    int64_t scratch_values;   /* what it needs of the workspace's shared array */
} Pass;

/* Each is in a launch.c, beside the function that runs the pass. */
typedef struct PassMethods {
    size_t pass_bytes, state_bytes;

    /* These fill the pass from `rules` on, before and after its plan is built. The first cannot
     * read the factorization's pass yet. */
    SDSStatus (*set_rules)(Pass *pass);
    SDSStatus (*complete)(Pass *pass);

    /* For the factorization, or NULL: a job that makes tables from the tree, beside the plans. Its
     * context is the pass. */
    JobFunction *tabulate;

    /* Sets up the counters and whatever else a run changes. `state` starts as zeros. `close` may be
     * NULL, and follows a failure too. */
    SDSStatus (*open)(const Pass *pass, Pool *host, Pool *pool, void *state);
    void (*close)(void *state);

    /* For the factorization: copies a front's column from a member's L on the host, into
     * the rows of `values` that are below the diagonal. */
    void (*read_column)(const Pass *pass, const void *lower, int32_t front, int32_t column,
                        double *values);

    /* As in a Trace. */
    void (*count)(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);

    /* For a device: allocates the trace's records, and after a run turns them into its stamps. */
    SDSStatus (*begin_trace)(const Pass *pass, Trace *trace);
    SDSStatus (*read_trace)(const Pass *pass, Trace *trace);
} PassMethods;

/* Right-hand sides go together in order to share the reading of L. That gains little once their own
 * vectors and updates are larger than L, so no more than that many get memory, or than fit in
 * `negligible` values. A device's stacks are on its chip. */
static inline int32_t columns_at_once(const Pass *sweeps, int32_t most, int64_t negligible)
{
    const int64_t room = greater(sweeps->tree->exact_nnz, negligible);
    const int64_t stacks = sweeps->on->device ? 0 : sweeps->plan.stack_size * sweeps->workers;
    const int64_t each = greater(sweeps->tree->n + sweeps->plan.arena_size + stacks, 1);
    return (int32_t)greater(1, lesser(room / each, most));
}

/* Makes the passes from `first` on, up to `last` or to one that has no methods, and plans them side
 * by side. Both arrays are by kind, and `first` has methods. `request` has the fields from `on` to
 * `must_be_positive`, which point to what outlives the passes. Destroy them after a failure too. */
SDSStatus sds_passes_create(const Crew *crew, Pass request, const PassMethods *const *methods,
                            PassKind first, PassKind last, Pass **passes);

/* Accepts NULL. */
void sds_pass_destroy(Pass *pass);

/* Prepares a trace of the pass, whose `device` pool has its space. Free it after a failure too. */
SDSStatus sds_pass_begin_trace(const Pass *pass, Trace *trace);
