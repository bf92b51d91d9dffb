/* How long one of Ipopt's iterations would spend in each back end, in milliseconds. */
#pragma once

#include <sds/sds.h>

/* For a solver that has been analysed on the CPU. */
double predict_cpu(SDSSolver *solver);

/* With copies, waits and a share of CUDA's start. Given the CPU's analysis, it is a lower bound. */
double predict_gpu(SDSSolver *solver);
