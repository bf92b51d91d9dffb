/* What a solver must get right before its time counts. */
#pragma once

#include "output/results.h"

static inline bool is_right(const Attempt *answer, double acceptable)
{
    return answer->info == 0 && isfinite(answer->unrefined_error) &&
           answer->backward_error <= acceptable;
}

/* Rounding alone moves an unrefined error by a digit or two, and the steps by a few. */
static inline bool is_as_good(const Attempt *answer, const Attempt *start, double acceptable)
{
    return is_right(answer, acceptable) && answer->inertia.positive == start->inertia.positive &&
           answer->inertia.negative == start->inertia.negative &&
           answer->unrefined_error <= fmax(acceptable, 100 * start->unrefined_error) &&
           answer->refinement_steps <= start->refinement_steps + start->refinement_steps / 2 + 2;
}
