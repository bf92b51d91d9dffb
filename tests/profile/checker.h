/* Profiles that have been checked for all that must hold of any profile. */
#pragma once

#include <sds/profile.h>

#include "backends/cases.h"

/* Factors the matrix's present values. */
SDSProfile *checked_factorization(const Fixture *fixture);

/* Leaves the solution in *x, unless x is NULL. */
SDSProfile *checked_solve(const Fixture *fixture, const double *b, const double **x);

int64_t count_of_kind(const SDSProfile *profile, SDSTaskKind kind);
