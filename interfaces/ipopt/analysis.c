#include "analysis.h"

#include <stdlib.h>

#include "options.h"
#include "prediction.h"
#include "report.h"

/* Of the backward error. Ipopt refines further by itself, so the library's own aim is wasted. */
static const double TOLERANCE = 1e-11;

static SDSStatus create_solver(const Triangle *pattern, SDSBackend backend, SDSSolver **solver)
{
    const SDSMatrix matrix = {
        .size = sizeof matrix,
        .n = pattern->n,
        .nnz = pattern->n > 0 ? pattern->starts[pattern->n] - pattern->base : 0,
        .rows = pattern->starts,
        .columns = pattern->columns,
        .format = SDS_CSR,
        .view = SDS_UPPER,
        .index_type = SDS_INT32,
        .value_type = SDS_FLOAT64,
        .base = pattern->base,
    };
    const SDSStatus status = sds_create(&matrix, SDS_INDEFINITE, backend, NULL, solver);
    return status != SDS_OK ? status : sds_set_param(*solver, "ir_tol", SDS_FLOAT64, &TOLERANCE, 1);
}

/* In the CPU's ordering. Returns NULL, or why it failed. Destroy *gpu in either case. */
static const char *analyze_on_gpu(const Triangle *pattern, SDSSolver *cpu, SDSSolver **gpu)
{
    int32_t *order = malloc((size_t)pattern->n * sizeof *order);
    if (!order)
        return "out of memory";
    const bool fine = create_solver(pattern, SDS_BACKEND_CUDA, gpu) == SDS_OK &&
                      apply_options(*gpu) &&
                      sds_get_param(cpu, "perm", SDS_INT32, order, pattern->n) == SDS_OK &&
                      sds_set_param(*gpu, "user_perm", SDS_INT32, order, pattern->n) == SDS_OK &&
                      sds_analyze(*gpu) == SDS_OK;
    free(order);
    return fine ? NULL : sds_error_message();
}

/* Replaces the CPU's solver by a GPU's, if that should be faster. */
static void consider_gpu(const Triangle *pattern, bool verbose, SDSSolver **solver)
{
    SDSSolver *cpu = *solver, *gpu = NULL;
    const double cpu_ms = predict_cpu(cpu);
    const char *failure = predict_gpu(cpu) < cpu_ms ? analyze_on_gpu(pattern, cpu, &gpu) : NULL;
    const double gpu_ms = predict_gpu(gpu && !failure ? gpu : cpu);
    const bool gains = gpu && !failure && gpu_ms < cpu_ms;
    if (verbose && failure)
        report("auto chose cpu, since cuda cannot be used: %s", failure);
    else if (verbose)
        report("auto chose %s: it predicts %.3g ms an iteration on cpu, and %s%.3g ms on cuda",
               gains ? "cuda" : "cpu", cpu_ms, gpu ? "" : "at least ", gpu_ms);
    *solver = gains ? gpu : cpu;
    sds_destroy(gains ? cpu : gpu);
}

bool analyze_pattern(const Triangle *pattern, const char *ordering, bool verbose,
                     SDSSolver **solver)
{
    SDSBackend backend;
    if (!read_backend_option(&backend))
        return false;
    const bool automatic = backend == SDS_BACKEND_AUTO;
    if (!succeeded(create_solver(pattern, automatic ? SDS_BACKEND_CPU : backend, solver)) ||
        !succeeded(sds_set_param(*solver, "reordering_alg", SDS_TEXT, ordering, 0)) ||
        !apply_options(*solver) || !succeeded(sds_analyze(*solver)))
        return false;
    if (automatic)
        consider_gpu(pattern, verbose, solver);
    return true;
}
