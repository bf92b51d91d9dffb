/* Results that no refinement can mend, so they need a stable factor of A itself: the parts of a
 * solve, the Schur complement, the inverse's entries, and L. */
#pragma once

#include "batch/batch.h"

typedef struct {
    const char *action;
    bool needs_inverse;  /* of the eliminated block */
    bool knows_outcomes; /* from a fetch. Otherwise a factor that will not do gives NaN. */
    bool waits;
} ExactRequest;

/* Finds such a factor for one member, whose outcome is known. A checked one may pivot for it. */
SDSStatus sds_batch_find_exact(Batch *batch, const ExactRequest *request, int32_t member,
                               const Factor **factor);

/* These take the caller's arrays, which have been checked, and continue a call that has begun. A
 * member without such a factor gets NaN, unless it is the only one and the host knows. */
SDSStatus sds_batch_solve_parts(Batch *batch, const ExactRequest *request, int64_t parts,
                                const SDSVectors *vectors);
SDSStatus sds_batch_schur(Batch *batch, const ExactRequest *request, void *s, int64_t ld);
SDSStatus sds_batch_invert(Batch *batch, const ExactRequest *request, void *diagonal,
                           void *entries);
