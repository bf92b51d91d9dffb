/* cuDSS 1.0 with its own ordering, and with no pivoting, matching or refinement. */
#include <cudss.h>
#include <string.h>

#include "device.h"
#include "output/messages.h"

/* What can change its speed: the name, the parameter and its value. */
#define CHOICES(X)                                                                                 \
    X("factorization=multiblock", CUDSS_CONFIG_FACTORIZATION_ALG,                                  \
      CUDSS_FACTORIZATION_ALG_MULTIBLOCK)                                                          \
    X("factorization=general", CUDSS_CONFIG_FACTORIZATION_ALG, CUDSS_FACTORIZATION_ALG_GENERAL)    \
    X("solve=general", CUDSS_CONFIG_SOLVE_ALG, CUDSS_SOLVE_ALG_GENERAL)                            \
    X("superpanels=off", CUDSS_CONFIG_USE_SUPERPANELS, 0)                                          \
    X("nd_levels=7", CUDSS_CONFIG_ND_NLEVELS, 7)                                                   \
    X("nd_levels=12", CUDSS_CONFIG_ND_NLEVELS, 12)                                                 \
    X("nd_levels=14", CUDSS_CONFIG_ND_NLEVELS, 14)                                                 \
    X("ordering=amd", CUDSS_CONFIG_REORDERING_ALG, CUDSS_REORDERING_ALG_AMD)

#define NAME(name, parameter, value) name,
const char *const solver_settings[] = {"default", CHOICES(NAME) NULL};

static cudssHandle_t handle;
static cudssConfig_t config;
static cudssData_t data;
static cudssMatrix_t matrix, solution, right_side;
static bool factorized;

static bool passes(cudssStatus_t status, const char *call)
{
    if (status != CUDSS_STATUS_SUCCESS)
        print_error("%s gave status %d", call, (int)status);
    return status == CUDSS_STATUS_SUCCESS;
}

#define PASSES(call) passes(call, #call)

void print_solver_version(void)
{
    int major = 0, minor = 0, patch = 0;
    cudssGetProperty(MAJOR_VERSION, &major);
    cudssGetProperty(MINOR_VERSION, &minor);
    cudssGetProperty(PATCH_LEVEL, &patch);
    printf("cuDSS %d.%d.%d", major, minor, patch);
}

/* The threading layer lets cuDSS order on several host threads, as SDS does. */
static bool open_library(void)
{
    return PASSES(cudssCreate(&handle)) && PASSES(cudssSetStream(handle, device_stream)) &&
           PASSES(cudssSetThreadingLayer(handle, THREADING_LAYER));
}

/* Each of these parameters is an int or an enumeration. */
static bool set(cudssConfigParam_t parameter, int value)
{
    return PASSES(cudssConfigSet(config, parameter, &value, sizeof value));
}

static bool configure(const Problem *problem)
{
#define AND_APPLY(name, parameter, value)                                                          \
    &&(!strstr(problem->setting, name) || set(parameter, value))
    return PASSES(cudssConfigCreate(&config)) && set(CUDSS_CONFIG_PIVOT_TYPE, CUDSS_PIVOT_NONE) &&
           set(CUDSS_CONFIG_MATCHING_ALG, CUDSS_MATCHING_ALG_NONE) &&
           set(CUDSS_CONFIG_IR_N_STEPS, 0) &&
           set(CUDSS_CONFIG_HOST_NTHREADS, problem->threads) CHOICES(AND_APPLY);
}

static bool describe_vector(cudssMatrix_t *vector, const double *values)
{
    const int64_t n = device_matrix.n;
    return PASSES(cudssMatrixCreateDn(vector, n, 1, n, values, CUDA_R_64F, CUDSS_LAYOUT_COL_MAJOR));
}

/* The lower triangle by columns is the upper triangle by rows. */
static bool describe_system(bool definite)
{
    const SparseMatrix *a = &device_matrix;
    const cudssMatrixType_t type = definite ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_SYMMETRIC;
    return PASSES(cudssMatrixCreateCsr(&matrix, a->n, a->n, a->nnz, a->starts, NULL, a->rows,
                                       a->values, CUDA_R_32I, CUDA_R_32I, CUDA_R_64F, type,
                                       CUDSS_MVIEW_UPPER, CUDSS_BASE_ZERO)) &&
           describe_vector(&solution, device_x) && describe_vector(&right_side, device_b);
}

static bool execute(cudssPhase_t phase)
{
    return PASSES(cudssExecute(handle, phase, config, data, matrix, solution, right_side));
}

bool solver_analyze(const Problem *problem)
{
    factorized = false;
    return (handle || open_library()) && configure(problem) && describe_system(problem->definite) &&
           PASSES(cudssDataCreate(handle, &data)) && execute(CUDSS_PHASE_ANALYSIS) &&
           cudaStreamSynchronize(device_stream) == cudaSuccess;
}

bool solver_factorize(void)
{
    const bool again = factorized;
    factorized = true;
    return execute(again ? CUDSS_PHASE_REFACTORIZATION : CUDSS_PHASE_FACTORIZATION);
}

bool solver_succeeded(void)
{
    int info = 0;
    size_t written = 0;
    return PASSES(cudssDataGet(handle, data, CUDSS_DATA_INFO, &info, sizeof info, &written)) &&
           info == 0;
}

bool solver_solve(double *x, double *b)
{
    return PASSES(cudssMatrixSetValues(solution, x)) &&
           PASSES(cudssMatrixSetValues(right_side, b)) && execute(CUDSS_PHASE_SOLVE);
}
