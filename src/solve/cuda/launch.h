/* The solve on CUDA. */
#pragma once

#include "fused/factor.h"

extern const PassMethods sds_cuda_sweeps;

SDSStatus sds_cuda_solve(const Factor *factor, const SolveJob *job);
