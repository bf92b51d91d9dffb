/* The parts of a solve, for the fused factor. Both back ends use these rules.
 *
 * The parts are those of A, while the sweeps use the factor of S A S. So the forward part is
 * inverse(S) sweep S, the diagonal one S inverse(D) S, and the backward one S sweep inverse(S).
 * Three steps put those weights before, between and after the sweeps, which then ignore D. */
#pragma once

#include <math.h>

#include "factor/job.h"

enum { ALL_PARTS = SDS_PHASE_CONDENSATION | SDS_PHASE_EXPANSION };

typedef enum { STEP_READ, STEP_WEIGH, STEP_WRITE } PartStep;

/* A whole solve takes the same steps if there are Schur rows. */
SDS_ANYWHERE bool takes_part(const SolveJob *job, int64_t phase)
{
    return job->parts == 0 || (job->parts & phase) != 0;
}

/* Otherwise the last step writes NaN. */
SDS_ANYWHERE bool can_solve(const SolveJob *job)
{
    return (job->parts != 0 ? is_unperturbed(job->record) : job->record->outcome.info == 0) &&
           !job->record->solve_stalled;
}

/* Which row of b or x holds the unknown of pivot k. */
SDS_ANYWHERE int32_t callers_row(const SolveJob *job, PartStep step, const int32_t *order,
                                 int32_t k)
{
    const int64_t phase = step == STEP_READ ? SDS_PHASE_PERMUTATION : SDS_PHASE_INVERSE_PERMUTATION;
    return takes_part(job, phase) ? order[k] : k;
}

/* What a step makes of one unknown. `pivot` is not used in a Schur row. */
SDS_ANYWHERE double after_step(const SolveJob *job, PartStep step, double value, double scale,
                               double pivot, bool is_schur_row)
{
    const double forward = takes_part(job, SDS_PHASE_FORWARD) ? scale : 1;
    const double backward = takes_part(job, SDS_PHASE_BACKWARD) ? scale : 1;
    if (step != STEP_WEIGH)
        return value * (step == STEP_READ ? forward : backward);
    if (is_schur_row && job->parts == 0)
        return 0;
    if (is_schur_row || !takes_part(job, SDS_PHASE_DIAGONAL))
        return value / forward / backward;
    return value * (scale / forward) / pivot * (scale / backward);
}

struct Factor;

/* One step on the host, for one column of one member. Its unknowns are `stride` values apart. */
void sds_step_on_host(const struct Factor *factor, const SolveJob *job, PartStep step,
                      int64_t column, void *unknowns, int64_t stride);
