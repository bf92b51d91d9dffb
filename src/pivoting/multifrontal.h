/* P S A S P' = L D L' on the host, up the analysis's tree. A candidate that gives no stable pivot
 * is delayed: it joins the parent's front. So L's size is known only at the end. */
#pragma once

#include "analysis/fronts.h"
#include "pivoting/front.h"
#include "pivoting/host_matrix.h"

/* A front's part of L: for each pivot in turn, the column below the diagonal. */
typedef struct {
    int32_t rows, eliminated;
    int64_t first_row, first_value;
} FrontFactor;

typedef struct {
    int32_t n, eliminated, front_count;
    FrontFactor *fronts;
    int32_t *variables; /* of each front's rows, in the caller's numbering */
    double *lower;
    Pivot *pivots;  /* in the order of elimination */
    int32_t *order; /* the variable of each, and then the Schur rows */
    double *schur;  /* the lower triangle, by columns */

    int64_t entries;    /* of L, with its diagonal */
    int64_t delays;     /* a candidate counts once for each front that it leaves */
    bool relaxed;       /* some front lowered the threshold */
    int32_t bad_column; /* from 1, where a number overflowed and the work stopped; else 0 */
} PivotedLDL;

/* With `may_relax`, a front that would start a cascade of delays lowers the threshold instead.
 * The factor's arrays go into `pool`. */
SDSStatus sds_multifrontal_factorize(const Executor *on, const FrontTree *tree, const HostMatrix *a,
                                     double threshold, bool may_relax, Pool *pool, PivotedLDL *ldl);

/* The rows below pivot j of a front. */
static inline const double *column_of_l(const PivotedLDL *ldl, const FrontFactor *front, int64_t j)
{
    return ldl->lower + front->first_value + j * (2L * front->rows - j - 1) / 2;
}
