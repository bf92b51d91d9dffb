/* CUDA's plan for the sweeps. */
#pragma once

#include "fused/cuda/plan.h"
#include "solve/cuda/kernel.h"

typedef struct {
    Pass pass;
    SolveTables tables;
    int32_t blocks[2]; /* for one right-hand side, and for several */
} CudaSweeps;

SDSStatus sds_cuda_plan_sweeps(Pass *pass);

/* lanes.c */
void sds_cuda_count_sweeps(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
