/* The CPU's plan for the factorization, and what the sweeps' plan shares with it. */
#pragma once

#include "fused/cpu/tables.h"
#include "fused/pass.h"

typedef struct {
    Pass pass;
    Tables tables;         /* the other passes borrow the factorization's */
    int64_t worker_values; /* each one's part of the shared array */
} CpuPass;

SDSStatus sds_cpu_set_factor_rules(Pass *pass);
SDSStatus sds_cpu_tabulate(Jobs *jobs, Job job);

/* L is followed by the arena of updates. The members of a batch share one instead, after the
 * workers' parts of the shared array. */
SDSStatus sds_cpu_complete_factor_pass(Pass *pass);

/* Adds the rules that all passes share. `work_of` gives a front's nanoseconds on one core. */
void sds_cpu_complete_rules(Pass *pass, double (*work_of)(int32_t pivots, int32_t rows));

/* Two of its steps: the instruction set with its lanes, and the threads for so many nanoseconds.
 */
void sds_cpu_choose_kernels(Pass *pass);
int32_t sds_cpu_workers_for(const Executor *on, double work);

/* The predicted nanoseconds of a front's factorization. */
double sds_cpu_factor_work(int32_t pivots, int32_t rows);

static inline int32_t lanes_of(const Executor *on)
{
    return (16 << on->tuning->cpu_isa) / (int32_t)real_bytes(on->value_type);
}
