/* What a factor is asked to do, and what it reports.
 *
 * A factorization is P (S A S + shifts) P' = L D L' with a unit triangular L. Cholesky is the
 * root-free form of the same, in which a pivot that is not positive fails.
 *
 * Schur rows are not eliminated. There L is the identity, and D is the Schur complement.
 *
 * Every array is in the back end's memory; `void` ones hold the value type. */
#pragma once

#include <sds/sds.h>

#include "matrix/perturbation.h"
#include "runtime/executor.h"

/* SDSOutcome.info where no pivot is to blame. */
enum { INFO_STALLED = -1, INFO_NOT_FACTORED = -2 };

/* What a factorization leaves for the caller and for the solves. */
typedef struct {
    SDSOutcome outcome;
    Perturbation applied;
    int64_t solve_stalled; /* set by a solve that stopped making progress */
} FactorRecord;

/* Whether the fused factor is one of A itself. */
SDS_ANYWHERE bool is_unperturbed(const FactorRecord *record)
{
    return record->outcome.info == 0 && record->outcome.npivots == 0 &&
           record->applied.static_shift == 0;
}

typedef struct {
    const void *values; /* in the caller's layout; scaled, and duplicates summed into the first */
    const void *scale;  /* S, in the caller's numbering; NULL for the identity */
    const int8_t *sign; /* as sign_code gives, in the caller's numbering; NULL for all unknown */
    const Perturbation *perturbation;
    void *pivots;         /* out: D, in elimination order, valid up to a failed pivot */
    FactorRecord *record; /* out: all but solve_stalled */
    void *stream;
    Members members;
    int64_t value_count; /* of each */
    int64_t sign_step;   /* from one member's signs to the next's; 0 if they share them */
} FactorJob;

/* x = S P' (L D L')^-1 P S b, or NaN if the record's info is not 0. x may be b. In the Schur rows
 * x is zero, so it solves with the eliminated block. */
typedef struct {
    void *x;
    const void *b;
    int64_t count, ldx, ldb;
    int64_t x_step, b_step; /* from one member's columns to the next's */
    int64_t parts;          /* 0, or the phases to take instead, as parts.h has them */
    const void *scale;
    const void *pivots;
    FactorRecord *record;
    void *stream;
    Members members;
} SolveJob;

/* Beside the parts: the job is a condensation in place, or the expansion that follows it at once.
 * Only the Schur rows are used in between, so the factor may keep the others. */
enum { IN_HALVES = 1 << 16 };

/* Like the parts of a solve, these two give results of A, so the factor must be unperturbed. On a
 * device the host may not know, and the kernels give NaN otherwise. */

typedef struct {
    void *s; /* both triangles. With an ld of 0, one fused member gives the lower by rows. */
    int64_t ld;
    Members members;
} SchurJob;

/* For any entry, or for one of the lower triangle if that is all. */
SDS_ANYWHERE int64_t schur_place(int64_t ld, int64_t i, int64_t j)
{
    return ld > 0 ? j * ld + i : i * (i + 1) / 2 + j;
}

typedef struct {
    void *diagonal, *entries; /* in the caller's numbering and layout; either may be NULL */
    Members members;
} InverseJob;

/* L and D of A, on the host, in the order of elimination. Any array may be NULL. */
typedef struct {
    int64_t *start; /* n + 1 */
    int32_t *row;   /* ascending, from the diagonal */
    double *value;
    double *d; /* the diagonal, and then what lies below each of its entries */
} FactorCopy;
