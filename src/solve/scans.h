/* The checks of a factor and of a solution, as scans of the rows between the factor's sweeps.
 *
 * What comes next depends on a scan's sums. That is decided in the back end's memory, by the rules
 * of search.h and wear.h, so the host can enqueue steps ahead and wait once. */
#pragma once

#include "factor/job.h"
#include "matrix/probe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The right-hand sides that share the sweeps of their plain steps. */
enum { REFINED_COLUMNS = 4 };

/* What a check needs next. */
typedef enum {
    DUE_NOTHING,
    DUE_SWEEPS, /* a solve with the factor, which the host enqueues */

    /* The inertia's test */
    SCAN_DRAW,     /* v, and the rows for the shift */
    SCAN_MULTIPLY, /* image = A v, and at first the signs of the shift */
    SCAN_WEAR,     /* v -= image */

    /* Refinement */
    SCAN_RESIDUAL,
    SCAN_WEIGH,   /* the weights, from the rows' sizes */
    SCAN_MOVE,    /* keeps x, and takes a step */
    SCAN_RESTORE, /* x = best */

    /* A trial of x without its noise */
    SCAN_BEGIN_TRIAL,
    SCAN_CLEAR,
    SCAN_SOLVE_ROWS,
    SCAN_TRIAL_RESIDUAL,
    SCAN_ACCEPT
} Due;

/* Over the rows. S is the factor's scaling, W the weights and r the residual. */
typedef enum {
    SUM_UNSETTLED,         /* the rows with a residual */
    SUM_STUBBORN,          /* those of them that clearing is unlikely to mend */
    SUM_SIZES,             /* |S size|^2 */
    SUM_RESIDUAL,          /* |S r|^2 */
    SUM_B,                 /* |S b|^2 */
    SUM_WEIGHTED_SIZES,    /* |W size|^2 */
    SUM_WEIGHTED_RESIDUAL, /* |W r|^2 */
    SUM_X,                 /* |x|^2, or the square of v's length in the scaled units */
    SUM_COUNT,

    /* The test of the inertia counts rows in the same places. */
    SUM_SHIFTED = 0,
    SUM_SMALL = 1
} SumKind;

typedef struct {
    double largest; /* backward error */
    double of[SUM_COUNT];
} Sums;

SDS_ANYWHERE void add_sums(Sums *total, const Sums *part)
{
    total->largest = larger(total->largest, part->largest);
    for (int kind = 0; kind < SUM_COUNT; kind++)
        total->of[kind] += part->of[kind];
}

/* The back end's scratch. */
typedef struct {
    Sums *partials;     /* at most PARTIAL_COUNT for each member */
    Schedule schedule;  /* CUDA only */
    int32_t *watched;   /* CPU only: the rows that a trial looks at */
    uint8_t *attention; /* CPU only: what each row gets of that */
} ScanScratch;

typedef struct WearJob WearJob;
typedef struct Wear Wear;
typedef struct SearchJob SearchJob;
typedef struct Search Search;

/* The last two run scans until none is due. They begin from `start` or, if that is NULL, go on
 * after the sweeps that were due, if any were. Neither waits. */
typedef struct {
    void (*reserve)(const Executor *on, Pool *pool, ScanScratch *scratch);
    SDSStatus (*wear)(const Executor *on, const WearJob *job, const Wear *start);
    SDSStatus (*search)(const Executor *on, const SearchJob *job, const Search *start);
} ScanOperations;

extern const ScanOperations sds_cuda_scans_float64, sds_cuda_scans_float32; /* with CUDA only */

#ifdef __cplusplus
}
#endif
