/* The methods of a pivoted factor that give more than a solution. */
#pragma once

#include "pivoting/state.h"

SDSStatus sds_pivoted_schur(const Factor *factor, const SchurJob *job);
SDSStatus sds_pivoted_inverse(const Factor *factor, const InverseJob *job);
SDSStatus sds_pivoted_copy(const Factor *factor, const FactorCopy *copy);
