/* The program's own check of a solution. It shares no code with the library, and holds whatever
 * parameters were set. */
#pragma once

#include "system/system.h"

/* The largest componentwise backward error of the first `count` columns of x, as Arioli, Demmel
 * and Duff define it. Infinite unless x is finite. */
Status backward_error(const System *system, const double *x, int32_t count, double *error);
