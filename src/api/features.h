/* The arrays that only some settings need, and the memory that the solver holds.
 *
 * A feature's arrays are allocated when it is first turned on, and stay until the next analysis,
 * since a captured graph may hold their addresses. */
#pragma once

#include "api/solver.h"

/* Each comes after those that it needs. */
typedef enum {
    FEATURE_FACTOR_SIGNS = 1 << 0,
    FEATURE_SIGNS = 1 << 1,
    FEATURE_ROWS = 1 << 2,
    FEATURE_SCALING = 1 << 3,
    FEATURE_FACTOR_SCALE = 1 << 4,
    FEATURE_REFINEMENT = 1 << 5,
    FEATURE_KRYLOV = 1 << 6,
    FEATURE_CHECKS = 1 << 7,
    FEATURE_PACKED = 1 << 8,
    FEATURE_INVERSION = 1 << 9
} Feature;

uint32_t sds_features_for(const SDSSolver *solver, const Settings *settings);

/* Allocates those that are missing, and waits if there are any. */
SDSStatus sds_features_provide(const SDSSolver *solver, Analysis *analysis, uint32_t features,
                               const char *action);

typedef struct {
    int64_t host, device;
} Footprint;

/* The bytes that the solver holds with this analysis, however far that has come. */
Footprint sds_footprint(const SDSSolver *solver, const Analysis *analysis);

/* Tells the analysis's budget what else counts against `memory_limit` by now. */
void sds_update_budget(const SDSSolver *solver, Analysis *analysis);

static inline SDSStatus create_passes(const SDSSolver *solver, Analysis *analysis, const Crew *crew,
                                      PassKind first, PassKind last)
{
    const Pass request = {.on = &analysis->on,
                          .pattern = &solver->pattern,
                          .tree = &analysis->tree,
                          .must_be_positive = solver->structure == SDS_SPD};
    return sds_passes_create(crew, request, analysis->kind->passes, first, last, analysis->passes);
}
