/* Which members of a uniform batch a call takes, and what INFO says of them. */
#pragma once

#include "data.h"

/* Gives the solver the data's index or mask, if that has changed. It then waits. */
cudssStatus_t select_members(cudssData_t data);

/* With an index, the client's arrays hold that member alone. This many are then missing before it.
 */
static inline int64_t members_skipped(cudssData_t data)
{
    return data->index > 0 ? data->index : 0;
}

cudssStatus_t require_factors(cudssData_t data);

/* Waits. */
cudssStatus_t read_info(cudssData_t data, int *info);

/* Clients stop at any status but success, and cuDSS tells of numerical trouble only in INFO. So
 * that is where such a status goes. Returns whether it was one. */
bool goes_to_info(cudssData_t data, SDSStatus status);
