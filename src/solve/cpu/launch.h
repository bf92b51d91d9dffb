/* The solve on the CPU: permute, sweep forward, sweep backward, permute back. */
#pragma once

#include "fused/factor.h"

extern const PassMethods sds_cpu_sweeps;

void sds_cpu_pack(Factor *factor);
SDSStatus sds_cpu_solve(const Factor *factor, const SolveJob *job);
