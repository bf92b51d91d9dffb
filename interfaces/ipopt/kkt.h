/* One of Ipopt's matrices in the library, which does all the checking.
 * A function that fails has reported why. */
#pragma once

#include <sds/sds.h>

#include "dump.h"

typedef struct {
    SDSSolver *solver;
    Dump dump;
    int n;
    int negative; /* eigenvalues, as of the last factorization */
    bool verbose;
    bool has_warned; /* of a solve with this factor that failed its checks */
} KKTSystem;

typedef enum { KKT_FACTORED, KKT_SINGULAR, KKT_FAILED } KKTResult;

/* Reads no values. Call kkt_free whether or not it succeeds. */
bool kkt_analyze(KKTSystem *kkt, const Triangle *pattern, const char *ordering, bool verbose);
void kkt_free(KKTSystem *kkt);

/* The values must stay unchanged until the next call. */
KKTResult kkt_factor(KKTSystem *kkt, const Triangle *matrix);

/* Solves in place. */
bool kkt_solve(KKTSystem *kkt, double *x, int count, int ldx);
