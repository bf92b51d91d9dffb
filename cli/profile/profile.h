/* What sds profile has found. */
#pragma once

#include <sds/profile.h>

#include "output/results.h"
#include "output/words.h"
#include "profile/ceilings/ceilings.h"

enum { KIND_COUNT = SDS_TASK_PERMUTATION + 1, SIZE_CLASSES = 10, PHASE_COUNT = 2 };

/* The parts of a call, as in SDSProfile, and the rest of it. */
enum { SCALING, KERNELS, CHECKS, REFINEMENT, PIVOTING, OTHER, PART_COUNT };

typedef struct {
    const char *name;
    double ms, share;
} Part;

/* Sums over some tasks. Work and waiting count each worker that a task occupies. */
typedef struct {
    int64_t count;
    double work_ms, waiting_ms, critical_ms;
    double flops, bytes;
    SDSLanes lanes;
} TaskSum;

/* Sums over some fronts. */
typedef struct {
    int64_t count, entries, zeros; /* the entries of L include the zeros */
    double flops;
} FrontSum;

/* What most limits a phase's speed. */
typedef struct {
    const char *name; /* for JSON */
    Words sentence;
} Limit;

/* The refactorization or the solve. */
typedef struct {
    const char *name;
    double untraced_ms;
    bool checked;
    SDSProfile *trace;
    Ceilings ceilings; /* for as many workers as it has */

    Part parts[PART_COUNT];
    double elapsed_ms;
    TaskSum all, kinds[KIND_COUNT];
    double busy, waiting;        /* shares of the workers' time */
    double flop_rate, byte_rate; /* over the untraced time or, if checked, the elapsed time */
    Limit limit;
} Phase;

typedef struct {
    const Report *report;
    char kernels[32];
    const char *worker; /* "thread" or "warp" */
    Phase phases[PHASE_COUNT];
    FrontSum fronts, sizes[SIZE_CLASSES];
} Profile;

/* 0 where there is no whole. */
static inline double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static inline double ms_of(int64_t ns)
{
    return 1e-6 * (double)ns;
}
