/* The host's part in the test of the inertia, which wear.h describes. It needs a scaled factor, and
 * the vectors for refinement to a tolerance. */
#pragma once

#include "solve/refinement.h"

/* All but the fields for the fused factor. The arrays are in the back end's memory. */
WearJob sds_inertia_job(const Refinement *refinement, Wear *wear, const bool *is_schur_row);

/* The scans before the first sweeps, which need no factor yet. */
SDSStatus sds_inertia_begin(const Refinement *refinement, const WearJob *job);

/* The rest. `tests` has each member's result of an earlier test, and gets this one's unless it
 * never waits. */
SDSStatus sds_inertia_finish(const Refinement *refinement, const WearJob *job, Wear *tests);
