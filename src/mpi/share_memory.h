/* A share's life, and its arrays. */
#pragma once

#include "mpi/share.h"

/* With the solver's settings, and no rows yet. Destroy it after a failure too. */
SDSStatus sds_share_create(const SDSSolver *solver, Ranks *ranks, Share **created);
void sds_share_destroy(Share *share); /* accepts NULL */

/* Once it has its rows and its routes: opens the matrix, the factor and the state. */
SDSStatus sds_share_open(Share *share, const SDSSolver *solver);

/* These two allocate what is missing, on this rank alone. */
SDSStatus sds_share_provide(Share *share, uint32_t features);
SDSStatus sds_share_reserve_columns(Share *share, int64_t count);

/* Also tells the budget of it. */
Footprint sds_share_footprint(Share *share);

/* Collective: brings the caller's values to the parts. */
void sds_share_load(Share *share, const void *values);
