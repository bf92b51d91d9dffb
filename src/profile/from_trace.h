/* From a trace to the profile that the caller sees. */
#pragma once

#include "profile/trace.h"

/* `pattern` is the one that the tree was made for. Leaves `call` to the caller. */
SDSStatus sds_profile_build(const Trace *trace, const Pattern *pattern, SDSProfile **profile);
