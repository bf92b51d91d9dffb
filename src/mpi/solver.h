/* A solver over MPI, and what the files of its calls ask of each other. What these declare is
 * collective, unless it only frees or reads, or says otherwise. */
#pragma once

#include "api/parameter.h"
#include "api/vectors.h"
#include "mpi/input.h"
#include "mpi/mapping.h"
#include "mpi/share_memory.h"

/* The result of the reordering phase. Only the root has the mapping's arrays. */
typedef struct {
    bool exists;
    char method[16];
    int64_t exact_nnz;
    Mapping mapping;
} Cut;

/* The whole matrix on the root, in a solver of one process. */
typedef struct {
    Pool pool;
    Route entry_route, row_route; /* from the caller's arrays */
    SDSSolver *solver;
    void *values;
} Whole;

/* The product with the caller's own entries. Its first rows are the caller's owned ones. */
typedef struct {
    Executor on;
    SDSTuning tuning;
    Budget budget;
    Pool pool;
    Product product;
    void *x;
} Multiplier;

/* What the last factorization has found. Like the next two, it is the same on all ranks. */
typedef struct {
    SDSOutcome outcome;
    int64_t gathered, pivoted, pivoted_nnz, ndelays;
    double shift_used;
} Findings;

/* Of the last solve. */
typedef struct {
    bool is_measured;
    double backward_error;
    int64_t ir_steps_taken;
} Measures;

typedef struct {
    int64_t lu_nnz, nfronts;
    double flops;
    int64_t exact_nnz;
} Totals;

typedef struct {
    Distribution distribution; /* first, so that a call can find the rest */
    Pool pool;                 /* holds this struct */
    SDSSolver *solver;
    Ranks ranks;
    int32_t default_threads;
    Input input;

    Cut cut;
    Share *share; /* NULL before the analysis */
    Totals totals;
    bool has_factor;
    Findings findings;
    Measures measures;
    Whole whole;           /* the last resort of the checks, while it is open */
    Multiplier multiplier; /* open once it has an x */
    Footprint memory;      /* the largest of any rank */
    const void *answer;    /* while a collective result is read */
} Distributed;

static inline Distributed *distributed(const SDSSolver *solver)
{
    return (Distributed *)solver->distribution;
}

static inline bool is_root(const Distributed *self)
{
    return self->ranks.rank == ROOT;
}

/* What this rank holds outside its share and the whole. */
static inline int64_t bytes_outside(const Distributed *self)
{
    const SDSSolver *solver = self->solver;
    return self->pool.bytes + self->ranks.pool.bytes + self->input.pool.bytes +
           self->cut.mapping.pool.bytes + solver->pool.bytes + solver->pattern.pool.bytes +
           self->multiplier.budget.held;
}

/* As on one process, an inertia that has been confirmed keeps its counts and its pivots if the
 * root's factor is only borderline. */
static inline bool counts_by_share(const Distributed *self)
{
    return !self->findings.gathered ||
           (self->share->state.checks.outcome.inertia_check == SDS_CONFIRMED &&
            self->findings.outcome.inertia_check == SDS_BORDERLINE);
}

static inline SDSStatus require_share(const Distributed *self, const char *action)
{
    return self->share
               ? SDS_OK
               : sds_fail(SDS_ERROR_STATE, "%s needs the analysis; call sds_analyze first", action);
}

static inline SDSStatus require_factor(const Distributed *self, const char *action)
{
    SDS_TRY(require_share(self, action));
    return self->has_factor
               ? SDS_OK
               : sds_fail(SDS_ERROR_STATE, "%s needs a factor; call sds_factorize first", action);
}

static inline SDSStatus require_values(const Distributed *self)
{
    return self->solver->values || self->input.entries.count == 0
               ? SDS_OK
               : sds_fail(SDS_ERROR_STATE, "the matrix has no values yet; call sds_update first");
}

static inline void send_signs(Distributed *self)
{
    Share *share = self->share;
    sds_route_send(&share->row_route, share->matrix.sign, self->solver->signs, sizeof(int8_t),
                   NULL);
    share->matrix.sign_version++;
}

/* One public call. */
typedef struct Collective Collective;
struct Collective {
    const char *name, *detail; /* tell it from the others; the second may be NULL */
    SDSStatus (*check)(Distributed *self, Collective *call); /* on this rank alone; may be NULL */
    SDSStatus (*work)(Distributed *self, const Collective *call);

    /* Its arguments, as far as it has them. */
    SDSPhase phase;
    const SDSVectors *given;
    double alpha;
    const void *values;
    const ParameterCall *parameter;

    SDSVectors vectors; /* checked; with the call's count, even on a rank without rows */
};

/* call.c. The work is done once all ranks are making this call, and have passed its check. */
SDSStatus sds_collective_call(SDSSolver *solver, Collective call);

/* These two are for this rank alone. */
SDSStatus sds_take_vectors(const Distributed *self, Roles roles, Collective *call);
Footprint sds_footprint_of_rank(Distributed *self);

/* whole.c. The first gathers the pattern. Close the whole after a failure too. */
SDSStatus sds_whole_open(Distributed *self, SDSBackend backend, Whole *whole);
void sds_whole_close(Whole *whole);

/* reordering.c. Free the cut through its mapping's pool, after a failure too. */
SDSStatus sds_reorder(Distributed *self, Cut *cut);

/* analysis.c. Success replaces the share, and the cut's order by an equivalent one. */
SDSStatus sds_distribute(Distributed *self);

/* gathered.c. These take over from the share when a check has failed. The first is for the
 * factorization, and the second for a later call. */
SDSStatus sds_gathered_factorize(Distributed *self, SDSPhase phase);
SDSStatus sds_gather_later(Distributed *self, bool *inertia_changed);
SDSStatus sds_gathered_solve(Distributed *self, const SDSVectors *vectors, bool has_new_values);
SDSStatus sds_gathered_read(Distributed *self, const char *name, double *result);

/* phases.c */
SDSStatus sds_distributed_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors);

/* multiply.c */
SDSStatus sds_distributed_multiply(SDSSolver *solver, double alpha, const SDSVectors *vectors);
void sds_multiplier_close(Multiplier *multiplier);

/* settings.c and results.c */
SDSStatus sds_distributed_set(SDSSolver *solver, const ParameterCall *call);
SDSStatus sds_distributed_get(SDSSolver *solver, const ParameterCall *call);
SDSStatus sds_distributed_outcome(const SDSSolver *solver, const char *action, SDSOutcome *outcome);
extern const Parameter sds_distributed_parameters[];
