/* Makes an analysed solver, on the back end that the options name or that should be faster. */
#pragma once

#include <sds/sds.h>
#include <stdbool.h>

#include "split.h"

/* A failure has been reported. Destroy *solver whether or not this succeeds. */
bool analyze_pattern(const Triangle *pattern, const char *ordering, bool verbose,
                     SDSSolver **solver);
