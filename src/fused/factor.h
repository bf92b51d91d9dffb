/* The fused factor: static pivots, computed and applied by planned passes. But for `copy`, its
 * methods allocate nothing, and on CUDA they only enqueue work. */
#pragma once

#include "factor/factor.h"
#include "fused/workspace.h"

typedef struct {
    Factor factor;
    int32_t member;              /* its place in the batch's array of these */
    void *lower;                 /* L, in the layout of the back end */
    Workspace *work;             /* with the passes; it outlives the factor */
    struct PackedFactor *packed; /* on the CPU; NULL for none */
    bool is_packed;              /* it holds this L, and the solves use it */
} FusedFactor;

/* What the members need for L together. */
double sds_fused_values(const Pass *factorization);

/* Opens the first member's. Free it through its pool, after a failure too. */
SDSStatus sds_fused_open(FusedFactor *fused, const FactorMethods *methods, Workspace *work,
                         FactorRecord *record);

/* Brings a member's factor up to date with the first's arrays. */
void sds_fused_share(FusedFactor *first, int32_t member);

/* The `copy` of both back ends. */
SDSStatus sds_fused_copy(const Factor *factor, const FactorCopy *copy);
