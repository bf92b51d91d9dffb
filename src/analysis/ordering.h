/* Fill-reducing orderings. */
#pragma once

#include "analysis/elimination_tree.h"

typedef enum {
    ORDERING_AUTO,   /* minimum degree, and dissection where that may repay its time */
    ORDERING_ND,     /* cheap eliminations first, then METIS on what is left */
    ORDERING_METIS,  /* METIS on the whole graph */
    ORDERING_AMD,    /* approximate minimum degree */
    ORDERING_NATURAL /* as given */
} OrderingMethod;

typedef struct {
    OrderingMethod method;
    bool for_gpu;            /* where depth costs time, as well as flops */
    const SDSTuning *tuning; /* resolved */
    Crew crew;
} OrderingOptions;

/* The arrays come from `pool`. *used is never ORDERING_AUTO. */
SDSStatus sds_order(const Pattern *pattern, const OrderingOptions *options, Pool *pool,
                    Ordering *ordering, OrderingMethod *used);

/* Distinct rows that are not to be eliminated. */
typedef struct {
    int32_t count;
    int32_t *rows;
} SchurRows;

/* The same, with those rows last. The others keep the order `given`, if there is one, which leaves
 * *used alone. Otherwise they are ordered by their own block of the matrix. */
SDSStatus sds_order_with_schur_rows(const Pattern *pattern, SchurRows schur, const int32_t *given,
                                    const OrderingOptions *options, Pool *pool, Ordering *ordering,
                                    OrderingMethod *used);

/* The METIS that this process's orderings use. Once it is not "none", it stays.
 *   "none"     None has been needed yet.
 *   "private"  A copy that touches nothing of the host's.
 *   "shared"   The process's own, since no copy could be loaded. It gives other orders, reports
 *              failures on stderr, and borrows `random` and two signal handlers while it runs. */
const char *sds_metis_mode(void);
