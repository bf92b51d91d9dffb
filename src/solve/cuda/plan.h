/* CUDA's plan for the sweeps. */
#pragma once

#include "fused/cuda/plan.h"
#include "solve/cuda/kernel.h"

typedef struct {
    Pass pass;
    SolveTables tables;
    int32_t resident[2]; /* blocks: for one right-hand side, and for several */
} CudaSweeps;

/* What each member of a launch gets. */
typedef struct {
    int32_t blocks;
    int64_t values; /* of the workspace */
} SweepShare;

SweepShare sds_cuda_sweep_share(const CudaSweeps *sweeps, int64_t members, bool several);

SDSStatus sds_cuda_set_sweep_rules(Pass *pass);
SDSStatus sds_cuda_complete_sweeps(Pass *pass);

/* lanes.c */
void sds_cuda_count_sweeps(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
