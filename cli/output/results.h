/* What a command found for one matrix. */
#pragma once

#include <math.h>
#include <sds/sds.h>
#include <stdbool.h>
#include <string.h>

/* A factorization, with its solve. */
typedef struct {
    bool checked, scaling, pivoted;
    bool gathered; /* on rank 0, after a failed check */
    double static_shift, pivot_epsilon;
    int64_t info, npivots, delays;
    SDSInertia inertia;
    char inertia_check[16];
    double backward_error; /* only if info is 0 */
    int64_t refinement_steps;
    double unrefined_error; /* of the timed solve, over every column; a checked one does refine */
    int64_t check_steps;
    bool failed_check; /* the library did not pass x */
} Answer;

/* A small error outweighs a failed check, but only of a regular matrix and with pivoting at hand.
 */
static inline bool is_accurate(const Answer *answer, double acceptable)
{
    return answer->backward_error <= acceptable &&
           !(answer->failed_check && (answer->inertia.zero > 0 || answer->check_steps > 0));
}

static inline bool is_perturbed(const Answer *answer)
{
    return answer->static_shift != 0 || answer->pivot_epsilon != 0;
}

static inline bool inertia_is(const Answer *answer, const char *check)
{
    return strcmp(answer->inertia_check, check) == 0;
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
    int64_t ranks; /* 0 without MPI */
    int64_t threads, lu_nnz, fronts;
    int64_t memory[2]; /* bytes on the host and on the device */
    double flops;
    SDSTuning tuning;  /* as the solver resolved it; left out where its size is 0 */
    const char *signs; /* "given" or "inferred", where a shift used them */
    bool factored;     /* so there is an answer */
    bool accepted;     /* it may be believed */
    Answer answer;
    int32_t repeat, nrhs; /* bench: the times are medians of `repeat` */
    int32_t batch;        /* the copies of the system that each time is for */
    Times ms;
} Report;

static inline Report empty_report(const char *path)
{
    return (Report){.path = path, .ms = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
}
