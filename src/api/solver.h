/* The solver's state, and what the files of the API ask of each other.
 *
 * Only the public functions check for a NULL solver, make its device current, and set the
 * floating-point environment. */
#pragma once

#include <fenv.h>
#include <string.h>

#include "analysis/ordering.h"
#include "api/backend.h"
#include "api/distribution.h"
#include "batch/batch.h"
#include "runtime/budget.h"

/* The parameters that are single values. Integers are int64_t, as the table of parameters expects.
 */
typedef struct {
    OrderingMethod reordering_alg;
    int64_t memory_limit; /* 0 for none */
    void *stream;
    int64_t deterministic_mode; /* every kernel is reproducible, so nothing reads it */
    int64_t checked, check_steps, scaling;
    double static_shift, pivot_epsilon;
    Accuracy accuracy;
} Settings;

static inline bool perturbs(const Settings *settings)
{
    return settings->static_shift > 0 || settings->pivot_epsilon > 0;
}

/* The parameters that have a value for each member of the batch. */
typedef struct {
    Pool pool;
    int32_t count;
    uint32_t *selected;     /* followed by as much scratch */
    Perturbation *shifts;   /* with the two of the Settings */
    Perturbation *proposed; /* scratch */
} MemberSettings;

/* What the host knows of the factors. */
typedef struct {
    bool begun;         /* a factorization has been run, enqueued or captured */
    bool ever_begun;    /* so is_scaled describes a factor that the back end may still hold */
    bool in_graph;      /* a factorization or a solve has been captured, with is_scaled as it is */
    bool captured;      /* so a graph may factorize behind our back, and `info` is never known */
    bool info_is_known; /* the batch has fetched it since the last factorization */
    bool may_be_perturbed; /* by static_shift or pivot_epsilon, in some member */
    int64_t sign_version;  /* the matrix's, at the last factorization */
} FactorState;

/* The back end's memory that outlives an analysis. Only a change of allocator replaces it. */
typedef struct {
    Pool host;     /* holds this struct */
    Budget budget; /* with no limit */
    Pool pool;
    FactorRecord *record; /* of each member */
} LastingMemory;

/* The objects that one analysis made, each from those before it. A later analysis replaces them
 * only when it is complete. */
typedef struct {
    Pool pool; /* holds this struct */
    SDSTuning tuning;
    Budget budget;
    Budget host_budget; /* on a device, for the pivoted factor: the same limit again */
    Executor on;
    LastingMemory *lasting; /* like the team, it becomes the solver's */

    FrontTree tree;
    const FusedKind *kind;
    Pass *passes[PASS_COUNT]; /* the inversion's is a feature */
    Workspace work;
    Batch batch;

    uint32_t features; /* that have their arrays */
    FactorState state;
} Analysis;

/* The result of the reordering phase. */
typedef struct {
    Pool pool;
    Ordering ordering; /* its order is NULL until there is one */
    const char *method;
    SDSTuning tuning; /* that made it */
    bool is_new;      /* no analysis has been made of it */
} Reordering;

struct SDSSolver {
    Pool pool; /* holds this struct, `user_order`, `schur` and `signs` */
    const Backend *backend;
    Device device;
    bool chose_backend; /* the caller left the choice to us */

    Pattern pattern;
    SDSStructure structure;
    SDSType value_type;
    SDSMemory value_memory;
    int32_t base;
    const void *values;

    Settings settings;
    MemberSettings members;
    SDSTuning tuning;    /* as given, with its automatic fields */
    int32_t *user_order; /* 0-based; NULL for none */
    SchurRows schur;     /* 0-based */
    int8_t *signs;       /* NULL for all unknown */
    SDSAllocator allocator;
    int (*interrupted)(void *context);
    void *interrupt_context;

    Team *team; /* NULL before the first analysis, as are the next two */
    LastingMemory *lasting;
    Analysis *analysis;
    Reordering reordering;
    int64_t held_beside;        /* by the MPI rank that it works for; counts against memory_limit */
    Distribution *distribution; /* NULL on one process */
};

static inline bool is_capturing(const SDSSolver *solver)
{
    return solver->backend->is_capturing(solver->settings.stream);
}

static inline CheckRequest request_for_checks(const SDSSolver *solver, SDSPhase phase)
{
    return (CheckRequest){.sets_shift = solver->settings.static_shift > 0,
                          .must_be_positive = solver->structure == SDS_SPD,
                          .remembers = phase == SDS_PHASE_REFACTORIZATION,
                          .capturing = is_capturing(solver),
                          .fixed_steps = solver->settings.check_steps};
}

/* Runs `statement` with rounding to nearest, subnormals and no traps, and then restores the host's
 * floating-point mode and flags. */
#define IN_DEFAULT_ENVIRONMENT(statement)                                                          \
    do {                                                                                           \
        fenv_t hosts_environment;                                                                  \
        (void)fegetenv(&hosts_environment);                                                        \
        (void)fesetenv(FE_DFL_ENV);                                                                \
        statement;                                                                                 \
        (void)fesetenv(&hosts_environment);                                                        \
    } while (0)

/* Evaluates `call` into the variable `status`, in that environment and with the solver's device
 * current. */
#define ON_SOLVERS_DEVICE(solver, status, call)                                                    \
    IN_DEFAULT_ENVIRONMENT({                                                                       \
        CallerState caller;                                                                        \
        (status) = (solver)->backend->enter(&(solver)->device, &caller);                           \
        if ((status) == SDS_OK) {                                                                  \
            (status) = (call);                                                                     \
            (solver)->backend->leave(caller);                                                      \
        }                                                                                          \
    })

/* execute.c */
SDSStatus sds_run_phase(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors);

/* analyze.c */
SDSStatus sds_run_analysis(SDSSolver *solver, SDSPhase phase);
void sds_forget_analysis(SDSSolver *solver); /* and the team and the lasting memory */

/* factorize.c */
SDSStatus sds_run_factorization(SDSSolver *solver, SDSPhase phase);

/* solve.c */
SDSStatus sds_run_solve(SDSSolver *solver, const SDSVectors *vectors);
SDSStatus sds_run_product(SDSSolver *solver, double alpha, const SDSVectors *vectors);

/* results.c. The first waits, and leaves the outcomes in the batch's `records`. */
SDSStatus sds_read_outcomes(SDSSolver *solver, const char *action);
/* Fails unless the mask selects exactly one. */
SDSStatus sds_find_only_member(const SDSSolver *solver, const char *action, int32_t *member);
