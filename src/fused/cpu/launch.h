/* The factorization on the CPU. */
#pragma once

#include "fused/factor.h"

extern const PassMethods sds_cpu_factorization;

SDSStatus sds_cpu_factorize(Factor *factor, const FactorJob *job);
