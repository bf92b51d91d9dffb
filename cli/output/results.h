/* What a command found for one matrix. */
#pragma once

#include <math.h>
#include <sds/sds.h>
#include <stdbool.h>

enum { MOST_ATTEMPTS = 12 };

typedef enum {
    INERTIA_UNCHECKED,
    INERTIA_CONFIRMED,  /* it is A's */
    INERTIA_BORDERLINE, /* it is that of a matrix within rounding of A, which is near singular */
    INERTIA_DOUBTFUL
} InertiaTrust;

/* One factorization, with its solve. */
typedef struct {
    const char *ordering; /* NULL unless the pattern was analysed again for it */
    bool scaling;
    double static_shift, pivot_epsilon;
    int64_t info, npivots;
    SDSInertia inertia;
    InertiaTrust trust;
    double backward_error; /* only if info is 0 */
    int64_t refinement_steps;
    double unrefined_error; /* of the solve that is timed, over every column */
} Attempt;

static inline bool is_perturbed(const Attempt *attempt)
{
    return attempt->static_shift != 0 || attempt->pivot_epsilon != 0;
}

/* In milliseconds; NAN for what was not done. */
typedef struct {
    double read, analysis, factorization, refactorization, solve;
    double reordering, symbolic_factorization; /* the parts of the analysis */
} Times;

typedef struct {
    const char *path;
    int64_t n, nnz;
    char backend[16], device[256], ordering[32];
    int64_t threads, lu_nnz, fronts;
    int64_t memory[2]; /* bytes on the host and on the device */
    double flops;
    SDSTuning tuning;  /* as the solver resolved it; left out where its size is 0 */
    const char *signs; /* "given" or "inferred", where a shift used them */
    Attempt attempts[MOST_ATTEMPTS];
    int32_t attempt_count;
    const Attempt *result; /* one of them; NULL for an analysis alone */
    bool accepted;         /* the result may be believed */
    bool reordered;        /* the solver no longer has the ordering above */
    int32_t repeat, nrhs;  /* bench: the times are medians of `repeat` */
    Times ms;
} Report;

static inline Report empty_report(const char *path)
{
    return (Report){.path = path, .ms = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
}
