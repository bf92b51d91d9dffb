/* The factorization of a batch's selected members. */
#pragma once

#include "batch/batch.h"

typedef struct {
    bool scales, is_checked; /* the checks need the scaling */
    CheckRequest checks;     /* `capturing` holds without them too */
} FactorRequest;

/* Factors the values that are loaded. The other members must have been factored in the same way, if
 * at all. A member whose factorization returns an error has no factor. */
SDSStatus sds_batch_factorize(Batch *batch, const FactorRequest *request);
