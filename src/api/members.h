/* The settings that have a value for each member of the batch. A call that fails changes none. */
#pragma once

#include "api/solver.h"

/* Selects all, and gives them the first member's deltas. */
SDSStatus sds_members_resize(SDSSolver *solver, int64_t count);

/* `mask` has a value for each, or is NULL to select all. */
SDSStatus sds_members_select(SDSSolver *solver, const int32_t *mask);

/* Sets the field of Perturbation at `offset`. `values` has one for each, or one for all. */
SDSStatus sds_members_set_delta(SDSSolver *solver, const char *name, size_t offset,
                                const double *values, int64_t count);

/* Gives all the static_shift and pivot_epsilon of the settings that are to come. */
SDSStatus sds_members_follow(SDSSolver *solver, const Settings *next);

static inline bool selects_all(const SDSSolver *solver)
{
    for (int32_t member = 0; member < solver->members.count; member++)
        if (!solver->members.selected[member])
            return false;
    return true;
}
