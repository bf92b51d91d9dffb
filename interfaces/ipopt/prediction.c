/* An iteration is a checked factorization and two checked solves, with host data.
 *
 * The constants are nanoseconds. They were fitted to KKT systems and meshes of order 2,000 to
 * 60,000: measured on one and two cores of an AMD EPYC (Zen 3), and simulated for an H200. */
#include "prediction.h"

#include <string.h>

/* On one thread: for each nanosecond of plan_work, each entry of L and each entry of A. */
static const double CPU_WORK = 2, CPU_FACTOR_ENTRY = 10, CPU_MATRIX_ENTRY = 25;

/* For all launches and waits, each nanosecond of plan_span, each flop and each value copied. */
static const double GPU_CALLS = 5e5, GPU_SPAN = 2.5, GPU_FLOP = 2e-4, GPU_COPY = 0.55;

/* The simulator is optimistic by about this factor. */
static const double GPU_MARGIN = 2;

/* Assumed: 0.2 s to start CUDA and analyse again, in a run of 50 iterations. */
static const double GPU_START = 4e6;

/* Every analysis has these results. */
static double number(SDSSolver *solver, const char *name)
{
    double value = 0;
    (void)sds_get_param(solver, name, SDS_FLOAT64, &value, 1);
    return value;
}

/* By Brent's bound, as if all of the iteration were as parallel as the factorization. */
double predict_cpu(SDSSolver *solver)
{
    const double work = number(solver, "plan_work");
    const double serial = work > 0 ? number(solver, "plan_span") / work : 1;
    const double total = CPU_WORK * work + CPU_FACTOR_ENTRY * number(solver, "lu_nnz") +
                         CPU_MATRIX_ENTRY * number(solver, "nnz");
    return 1e-6 * total * (serial + (1 - serial) / number(solver, "threads"));
}

double predict_gpu(SDSSolver *solver)
{
    char backend[8] = "";
    (void)sds_get_param(solver, "backend", SDS_TEXT, backend, sizeof backend);
    const double span = strcmp(backend, "cuda") == 0 ? number(solver, "plan_span") : 0;
    const double copied = number(solver, "nnz") + 4 * number(solver, "n");
    const double simulated =
        GPU_CALLS + GPU_SPAN * span + GPU_FLOP * number(solver, "flops") + GPU_COPY * copied;
    return 1e-6 * (GPU_START + GPU_MARGIN * simulated);
}
