/* Settings of cuDSS and SparseDirectSolver.jl in which SDS has no choice. Each accepts the value
 * that means what SDS does, as text or as a number, so that a program written for those can set it.
 */
#pragma once

#include "api/parameter.h"

SDSStatus sds_read_fixed(const Access *access);
SDSStatus sds_write_fixed(const Access *access);
