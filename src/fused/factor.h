/* The fused factor: static pivots, computed and applied by two planned passes. Its methods allocate
 * nothing, and on CUDA they only enqueue work. */
#pragma once

#include "factor/factor.h"
#include "fused/workspace.h"

typedef struct {
    Factor factor;
    void *lower;                 /* L, in the layout of the back end */
    Workspace *work;             /* with the passes; it outlives the factor */
    struct PackedFactor *packed; /* on the CPU; NULL for none */
    bool is_packed;              /* it holds this L, and the solves use it */
} FusedFactor;

/* Free the factor through its pool, after a failure too. */
static inline SDSStatus open_fused_factor(FusedFactor *fused, const FactorMethods *methods,
                                          Workspace *work, FactorRecord *record)
{
    const Pass *pass = work->passes[PASS_FACTORIZATION];
    const Executor *on = pass->on;
    Factor *factor = &fused->factor;
    *factor = (Factor){methods, on, pass->tree->order, record, .pool.space = on->space};
    factor->pivots = new_vector(on, &factor->pool);
    fused->lower = sds_pool_array(&factor->pool, pass->factor_values, real_bytes(on->value_type));
    fused->work = work;
    return factor->pool.status;
}
