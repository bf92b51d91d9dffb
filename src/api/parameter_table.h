/* Every parameter and result that has a name. docs/parameters.md describes them at length. */
#pragma once

#include "api/parameter.h"

extern const Parameter sds_parameters[];
extern const int32_t sds_parameter_count;
