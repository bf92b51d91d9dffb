/* The solver's state, and what the files of the API ask of each other.
 *
 * Only the public functions check for a NULL solver, make its device current, and set the
 * floating-point environment. */
#pragma once

#include <fenv.h>
#include <string.h>

#include "api/backend.h"
#include "api/settings.h"
#include "api/workspace.h"

/* SDSOutcome.info where no pivot is to blame. */
enum { INFO_STALLED = -1, INFO_NOT_FACTORED = -2 };

/* What the host knows of the factor. */
typedef struct {
    bool begun;         /* a factorization has been run, enqueued or captured */
    bool scaled;        /* the last one used Workspace.scaling */
    bool ever_begun;    /* so `scaled` describes a factor that the back end may still hold */
    bool in_graph;      /* a factorization or a solve has been captured, with `scaled` as it is */
    bool captured;      /* so a graph may factorize behind our back, and `info` is never known */
    bool info_is_known; /* it has been read since the last factorization */
    int64_t info;
    bool refined; /* the last solve was, so there is a backward error */
    int64_t steps_taken;
} FactorState;

/* All that one analysis made. A later one replaces it only when it is complete. */
typedef struct Analysis {
    Pool pool; /* holds this struct */
    SDSTuning tuning;
    Team *team;
    FrontTree tree;
    Engine *engine;
    Workspace work;
    FactorState factor;
} Analysis;

/* The result of the reordering phase. */
typedef struct {
    Pool pool;
    int32_t *order; /* NULL before it */
    const char *method;
    SDSTuning tuning; /* that made it */
    bool is_new;      /* no analysis has been made of it */
} Reordering;

struct SDSSolver {
    Pool pool; /* holds this struct, `user_order` and `signs` */
    const Backend *backend;
    const MatrixTable *operations;
    Device device;
    bool chose_backend; /* the caller left the choice to us */

    Pattern pattern;
    SDSStructure structure;
    SDSType value_type;
    SDSMemory value_memory;
    int32_t base;
    const void *values;

    Settings settings;
    SDSTuning tuning;    /* as given, with its automatic fields */
    int32_t *user_order; /* 0-based; NULL for none */
    int8_t *signs;       /* NULL for all unknown */
    SDSAllocator allocator;
    int (*interrupted)(void *context);
    void *interrupt_context;

    Reordering reordering;
    Analysis *analysis; /* NULL before the first */
};

static inline size_t value_bytes(const SDSSolver *solver)
{
    return real_bytes(solver->value_type);
}

static inline size_t vector_bytes(const SDSSolver *solver)
{
    return (size_t)solver->pattern.n * value_bytes(solver);
}

/* Element k of a host array of the value type. */
static inline double value_at(const SDSSolver *solver, const void *values, int64_t k)
{
    return solver->value_type == SDS_FLOAT32 ? ((const float *)values)[k]
                                             : ((const double *)values)[k];
}

/* Whether the caller's data is on the host and the back end is not. */
static inline bool stages_data(const SDSSolver *solver)
{
    return solver->backend->is_device && solver->value_memory == SDS_HOST;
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
void sds_analysis_destroy(const SDSSolver *solver, Analysis *analysis); /* accepts NULL */

/* factorize.c */
SDSStatus sds_run_factorization(SDSSolver *solver);

/* Makes sds_current_matrix hold the caller's values as they are now. */
SDSStatus sds_load_values(SDSSolver *solver);

/* Its rows are there only with FEATURE_ROWS. */
Matrix sds_current_matrix(const SDSSolver *solver);

/* solve.c */
SDSStatus sds_run_solve(SDSSolver *solver, const SDSVectors *vectors);
SDSStatus sds_run_product(SDSSolver *solver, double alpha, const SDSVectors *vectors);

/* results.c. All of these wait; `action` names the caller's request in messages. */

/* Fails if there is no factor, or if a kernel has stalled since the last call. */
SDSStatus sds_read_outcome(SDSSolver *solver, const char *action, SDSOutcome *outcome);

/* D of the unscaled matrix, in the caller's numbering; 0 from a failed pivot on. */
SDSStatus sds_read_diagonal(SDSSolver *solver, double *diagonal);
SDSStatus sds_read_log_determinant(SDSSolver *solver, double *logarithm);
SDSStatus sds_read_pivot_growth(SDSSolver *solver, double *growth);
SDSStatus sds_read_backward_error(SDSSolver *solver, double *error);
