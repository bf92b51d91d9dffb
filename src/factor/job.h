/* What a factor is asked to do, and what it reports.
 *
 * A factorization is P (S A S + shifts) P' = L D L' with a unit triangular L. Cholesky is the
 * root-free form of the same, in which a pivot that is not positive fails.
 *
 * Every array is in the back end's memory; `void` ones hold the value type. */
#pragma once

#include <sds/sds.h>

#include "matrix/perturbation.h"

/* SDSOutcome.info where no pivot is to blame. */
enum { INFO_STALLED = -1, INFO_NOT_FACTORED = -2 };

/* What a factorization leaves for the caller and for the solves. */
typedef struct {
    SDSOutcome outcome;
    Perturbation applied;
    int64_t solve_stalled; /* set by a solve that stopped making progress */
} FactorRecord;

typedef struct {
    const void *values; /* in the caller's layout; scaled, and duplicates summed into the first */
    const void *scale;  /* S, in the caller's numbering; NULL for the identity */
    const int8_t *sign; /* as sign_code gives, in the caller's numbering; NULL for all unknown */
    const Perturbation *perturbation;
    void *pivots;         /* out: D, in elimination order, valid up to a failed pivot */
    FactorRecord *record; /* out: all but solve_stalled */
    void *stream;
} FactorJob;

/* x = S P' (L D L')^-1 P S b, or NaN if the record's info is not 0. x may be b. */
typedef struct {
    void *x;
    const void *b;
    int64_t count, ldx, ldb;
    const void *scale;
    const void *pivots;
    FactorRecord *record;
    void *stream;
    const uint32_t *wanted; /* on a device, the job does nothing if this is 0 by then; or NULL */
} SolveJob;
