/* The CPU's plan for the factorization, and what the sweeps' plan shares with it. */
#pragma once

#include "fused/cpu/tables.h"
#include "fused/pass.h"

typedef struct {
    Pass pass;
    Tables tables; /* the sweeps borrow the factorization's */
} CpuPass;

/* L is followed by the arena of updates, so each factor has its own. */
SDSStatus sds_cpu_plan_factorization(Pass *pass);

/* Completes the rules, and builds the plan. `work_of` gives a front's nanoseconds on one core. */
SDSStatus sds_cpu_plan_pass(Pass *pass, double (*work_of)(int32_t pivots, int32_t rows));
