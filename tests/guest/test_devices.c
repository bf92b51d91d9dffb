/* Which device a solver takes, and what it leaves of the host's CUDA state. Emulator only. */
#include <cuda_runtime_api.h>

#include "emulator.h"
#include "support/fixture.h"

enum { HOSTS_DEVICE = 0, SOLVERS_DEVICE = 1 };

static void assert_current(int wanted)
{
    int current = -1;
    cr_assert(cudaGetDevice(&current) == cudaSuccess && current == wanted);
    cr_assert_eq(emulator_device_uses(HOSTS_DEVICE), 0);
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    cr_assert(cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess &&
              mode == cudaStreamCaptureModeGlobal);
}

#define ASSERT_AS_GUEST(call, status)                                                              \
    do {                                                                                           \
        ASSERT_FAILS(call, status, "");                                                            \
        assert_current(HOSTS_DEVICE);                                                              \
    } while (0)

CUDA_TEST(guest, leaves_the_current_device_and_capture_mode)
{
    Random random = {1};
    TestMatrix matrix = matrix_grid(3, 3, 3);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    const SDSMatrix described = matrix_describe(&matrix);
    const int32_t n = matrix.n;
    const double *b = random_values(n, &random);
    double *x = TEST_ARRAY(double, n), *y = TEST_ARRAY(double, n);
    SDSInertia inertia = {.size = sizeof inertia};
    int64_t info = 0;

    SDSSolver *solver = NULL;
    cr_assert_eq(cudaSetDevice(SOLVERS_DEVICE), cudaSuccess);
    ASSERT_OK(sds_create(&described, SDS_SYMMETRIC, backend, NULL, &solver));
    assert_current(SOLVERS_DEVICE);
    cr_assert_eq(cudaSetDevice(HOSTS_DEVICE), cudaSuccess);

    ASSERT_AS_GUEST(sds_factorize(solver), SDS_ERROR_STATE);
    emulator_fail_allocation(2);
    ASSERT_AS_GUEST(sds_analyze(solver), SDS_ERROR_MEMORY);
    ASSERT_AS_GUEST(sds_analyze(solver), SDS_OK);
    ASSERT_AS_GUEST(sds_set_param(solver, "pivot_sign", SDS_INT32, matrix.signs, n), SDS_OK);
    ASSERT_AS_GUEST(sds_set_param(solver, "preset", SDS_TEXT, "kkt", 0), SDS_OK);
    ASSERT_AS_GUEST(sds_update(solver, matrix.values), SDS_OK);
    ASSERT_AS_GUEST(sds_factorize(solver), SDS_OK);
    ASSERT_AS_GUEST(sds_get_info(solver, &info), SDS_OK);
    ASSERT_AS_GUEST(sds_get_inertia(solver, &inertia), SDS_OK);
    ASSERT_AS_GUEST(sds_get_param(solver, "diag", SDS_FLOAT64, y, n), SDS_OK);
    ASSERT_AS_GUEST(sds_solve(solver, x, b, 1, 0, 0), SDS_OK);
    ASSERT_AS_GUEST(sds_multiply(solver, y, 1, x, 1, 0, 0), SDS_OK);
    sds_destroy(solver);
    assert_current(HOSTS_DEVICE);
    cr_assert_gt(emulator_device_uses(SOLVERS_DEVICE), 0);
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
}

static void assert_auto_takes(const SDSMatrix *matrix, const char *wanted)
{
    SDSSolver *solver = NULL;
    char taken[8] = "";
    ASSERT_OK(sds_create(matrix, SDS_SPD, SDS_BACKEND_AUTO, NULL, &solver));
    ASSERT_OK(sds_get_param(solver, "backend", SDS_TEXT, taken, sizeof taken));
    cr_assert_str_eq(taken, wanted);
    cr_assert_eq(cudaGetLastError(), cudaSuccess);
    sds_destroy(solver);
}

CUDA_TEST(guest, a_device_that_cannot_run_the_kernels_is_not_taken)
{
    const TestMatrix matrix = matrix_diagonal(3);
    const SDSMatrix described = matrix_describe(&matrix);
    const cudaError_t causes[] = {cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion,
                                  cudaErrorJitCompilationDisabled, cudaErrorSymbolNotFound};
    SDSSolver *solver = NULL;
    emulator_settings.compute_capability = 75;
    for (int32_t k = 0; k < COUNT_OF(causes); k++) {
        emulator_settings.loading_error = causes[k];
        assert_auto_takes(&described, "cpu");
        ASSERT_FAILS(sds_create(&described, SDS_SPD, backend, NULL, &solver),
                     SDS_ERROR_NOT_SUPPORTED, "-Dgpu_architectures=75");
    }
    emulator_settings.compute_capability = 61;
    assert_auto_takes(&described, "cpu");
    ASSERT_FAILS(sds_create(&described, SDS_SPD, backend, NULL, &solver), SDS_ERROR_NOT_SUPPORTED,
                 "compute capability 6.1, and SDS needs 7.5");
}

CUDA_TEST(guest, a_full_device_is_no_reason_to_take_the_cpu)
{
    (void)backend;
    const TestMatrix matrix = matrix_diagonal(3);
    const SDSMatrix described = matrix_describe(&matrix);
    emulator_settings.loading_error = cudaErrorMemoryAllocation;
    assert_auto_takes(&described, "cuda");
}
