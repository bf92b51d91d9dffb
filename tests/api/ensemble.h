/* A solver for a batch of drawn matrices, beside their dense copies. */
#pragma once

#include "api/common.h"
#include "support/dense.h"

typedef struct {
    SDSBackend backend;
    SDSStructure structure;
    SDSType type;
    SDSMemory memory;
    const SDSTuning *tuning;
    int32_t members;
    int32_t schur_count;
    bool scales;
    bool is_hard; /* under SDS_INDEFINITE, some members need shifts or pivoting */
} EnsembleKind;

typedef struct {
    EnsembleKind kind;
    SDSSolver *solver;
    const char *label;
    int32_t n, nnz;
    TestMatrix *matrices; /* of each member */
    const int32_t *signs; /* their common pivot_sign */
    Buffer values;
    double *delta_w, *delta_c;
    double *condition; /* the norm of the matrix, times that of its eliminated block's inverse */
    int32_t *rows;     /* all n: those to eliminate, and then the Schur rows */
} Ensemble;

/* Analyses, and gives the members values that are not yet factored. */
Ensemble ensemble_create(TestMatrix pattern, EnsembleKind kind, Random *random);

/* Draws the pattern, the tuning and the rest of the kind, and factors. It has up to so many
 * members. */
Ensemble ensemble_draw(SDSBackend backend, int32_t most_members, bool has_schur_rows,
                       Random *random);

void ensemble_destroy(Ensemble *ensemble);

/* New values and deltas, with a well conditioned eliminated block. */
void ensemble_refill(Ensemble *ensemble, int32_t member, Random *random);

/* Gives the solver the present values and deltas. */
void ensemble_update(const Ensemble *ensemble);

/* With the deltas. */
Dense ensemble_dense(const Ensemble *ensemble, int32_t member);

Buffer ensemble_buffer(const Ensemble *ensemble, const double *values, int64_t count);

/* Runs a phase in place or apart, by chance, on `count` columns of each member, with gaps between
 * them. */
double *ensemble_run(const Ensemble *ensemble, int phase, const double *b, int64_t count,
                     SDSStatus wanted, Random *random);

int64_t *ensemble_integers(const Ensemble *ensemble, const char *name, int64_t count);
double *ensemble_reals(const Ensemble *ensemble, const char *name, int64_t count);
void ensemble_select(const Ensemble *ensemble, const int32_t *mask);
void ensemble_select_only(const Ensemble *ensemble, int32_t member);

/* Within what rounding allows for the member's eliminated block, beside the largest value. */
void assert_close(const Ensemble *ensemble, int32_t member, const char *what, const double *got,
                  const double *wanted, int64_t count);

void assert_all_nan(const double *values, int64_t count);

/* So many draws on the CPU, and a sixth of them on CUDA. */
static inline int draws_for(SDSBackend backend, int draws)
{
    return backend == SDS_BACKEND_CPU ? draws : draws / 6;
}
