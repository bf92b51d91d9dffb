/* The calls around the phases, and what is refused. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <string.h>

#include "client.h"

cudssStatus_t cudssSetCommLayer(cudssHandle_t handle, const char *path);

CLIENT_SUITE(calls);

static void expect_refusal(cudssStatus_t status, cudssStatus_t wanted, const char *cause)
{
    char line[512] = "";
    cr_assert_eq(status, wanted, "%s: the status is %d", cause, (int)status);
    cr_assert(fgets(line, sizeof line, cr_get_redirected_stderr()) && strstr(line, cause), "%s",
              line);
}

Test(calls, each_refusal_logs_its_cause)
{
    cr_redirect_stderr();
    const cudssStatus_t unsupported = CUDSS_STATUS_NOT_SUPPORTED,
                        invalid = CUDSS_STATUS_INVALID_VALUE;
    describe((Form){.type = CUDSS_MTYPE_GENERAL});
    expect_refusal(execute(CUDSS_PHASE_ANALYSIS), unsupported, "cudssExecute: SDS has no LU");
    expect_refusal(execute(CUDSS_PHASE_FACTORIZATION), invalid, "not been analysed");
    expect_refusal(execute(1024), invalid, "no phase");
    expect_refusal(cudssSetCommLayer(client.handle, ""), unsupported, "one process");
    expect_refusal(cudssCreateMg(&(cudssHandle_t){0}, 2, NULL), unsupported, "one GPU");
    expect_refusal(cudssConfigSet(client.config, CUDSS_CONFIG_IR_TOL, &(float){0}, sizeof(float)),
                   invalid, "8 bytes");
    cudssMatrix_t other = NULL;
    OK(cudssMatrixCreateCsr(&other, N, N, ENTRIES, client.starts, NULL, client.indices, NULL,
                            SINCE_8(CUDA_R_32I, ) CUDA_R_32I, CUDA_C_64F, CUDSS_MTYPE_HERMITIAN,
                            CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO));
    expect_refusal(cudssExecute(client.handle, CUDSS_PHASE_ANALYSIS, client.config, client.data,
                                other, NULL, NULL),
                   unsupported, "complex");

    describe((Form){.type = CUDSS_MTYPE_SPD});
    load_matrix(0, definite);
    load_b(0, definite_b);
    OK(execute(CUDSS_PHASE_ANALYSIS));
    expect_refusal(execute(CUDSS_PHASE_SOLVE), invalid, "not been factored");
    expect_refusal(cudssExecute(client.handle, CUDSS_PHASE_FACTORIZATION, client.config,
                                client.data, other, NULL, NULL),
                   invalid, "differs");
    int order[N];
    expect_refusal(
        cudssDataGet(client.handle, client.data, (cudssDataParam_t)11, order, sizeof order, NULL),
        unsupported, "communicator");
    expect_refusal(cudssDataGet(client.handle, client.data, CUDSS_DATA_PERM_REORDER_ROW, order,
                                sizeof order - 1, NULL),
                   invalid, "16 bytes");
    OK(execute(CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_SOLVE));
    expect_x(0, solution, 1e-14);
    OK(cudssMatrixDestroy(other));
}

Test(calls, descriptions_and_settings_read_back)
{
    describe((Form){CUDSS_MTYPE_SPD, CUDSS_MVIEW_UPPER, CUDSS_BASE_ONE, .is_padded = true});
    int64_t rows, columns, count;
    void *starts, *indices, *values;
    ElementType index, real;
    Form form;
    OK(cudssMatrixGetCsr(client.a, &rows, &columns, &count, &starts, NULL, &indices, &values,
                         SINCE_8(NULL, ) & index, &real, &form.type, &form.view, &form.base));
    cr_assert(rows == N && columns == N && count == ENTRIES && starts == client.starts &&
              indices == client.indices && values == client.values && index == CUDA_R_32I &&
              real == CUDA_R_64F && form.type == CUDSS_MTYPE_SPD &&
              form.view == CUDSS_MVIEW_UPPER && form.base == CUDSS_BASE_ONE);
    OK(cudssMatrixGetDn(client.x, &rows, &columns, &count, &values, NULL, NULL));
    cr_assert(rows == N && columns == 1 && count == LD && values == client.x_values);

    int number = 0, minor = 0;
    size_t written = 0;
    SET(ND_NLEVELS, int, 7);
    OK(cudssConfigGet(client.config, CUDSS_CONFIG_ND_NLEVELS, &number, sizeof number, &written));
    cr_assert(number == 7 && written == sizeof number);
    OK(cudssGetProperty(MAJOR_VERSION, &number));
    OK(cudssGetProperty(MINOR_VERSION, &minor));
    cr_assert_eq(10 * number + minor, ABI);
}

Test(calls, results_have_the_index_type_and_the_base)
{
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .base = CUDSS_BASE_ONE, .has_wide_indices = true});
    int64_t order[] = {3, 1, 4, 2}, found[N], inertia[2], entries = 0, estimates[16];
    device_copy(client.x_values, order, sizeof order);
    OK(cudssDataSet(client.handle, client.data, CUDSS_DATA_USER_PERM, client.x_values,
                    sizeof order));
    load_matrix(0, definite);
    OK(execute(CUDSS_PHASE_ANALYSIS | CUDSS_PHASE_FACTORIZATION));
    size_t bytes = 0;
    OK(cudssDataGet(client.handle, client.data, CUDSS_DATA_PERM_REORDER_ROW, NULL, 0, &bytes));
    cr_assert_eq(bytes, sizeof order);
    OK(cudssDataGet(client.handle, client.data, CUDSS_DATA_PERM_REORDER_ROW, client.b_values, bytes,
                    &bytes));
    device_copy(found, client.b_values, bytes);
    cr_assert_arr_eq(found, order, bytes);
    GET(PERM_MATCHING, found);
    cr_assert_arr_eq(found, ((int64_t[]){1, 2, 3, 4}), sizeof found);
    GET(INERTIA, inertia);
    GET(LU_NNZ, entries);
    GET(MEMORY_ESTIMATES, estimates);
    cr_assert(inertia[0] == N && inertia[1] == 0 && entries == 10 && estimates[0] > 0);
    double d[N];
    GET(DIAG, d);
    cr_assert_float_eq(d[0] * d[1] * d[2] * d[3], 48 * 48, 1e-10);
    cr_assert_float_eq(d[2], 5, 1e-14);
}

static int count_allocation(void *held, void **memory, size_t bytes, cudaStream_t stream)
{
    cr_assert_eq(stream, client.stream);
    *(size_t *)held += bytes;
    *memory = device_allocate(bytes);
    return 0;
}

static int count_release(void *held, void *memory, size_t bytes, cudaStream_t stream)
{
    cr_assert_eq(stream, client.stream);
    *(size_t *)held -= bytes;
    device_free(memory);
    return 0;
}

Test(calls, the_memory_handler_gets_each_size_back)
{
    size_t held = 0;
    OK(cudssSetDeviceMemHandler(
        client.handle, &(cudssDeviceMemHandler_t){&held, count_allocation, count_release, "test"}));
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .vectors_on_host = true});
    load_matrix(0, saddle);
    load_b(0, saddle_b);
    OK(execute(CUDSS_PHASE_ANALYSIS));
    OK(execute(CUDSS_PHASE_ANALYSIS | CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_SOLVE));
    expect_x(0, solution, 1e-14);
    cr_assert_gt(held, 0);
    OK(cudssDataDestroy(client.handle, client.data));
    client.data = NULL;
    cr_assert_eq(held, 0);
}

Test(calls, the_interrupt_stops_a_call_until_it_is_cleared)
{
    describe((Form){.type = CUDSS_MTYPE_SPD});
    int flag = 1;
    PUT(USER_HOST_INTERRUPT, flag);
    cr_assert_eq(execute(CUDSS_PHASE_ANALYSIS), CUDSS_STATUS_EXECUTION_FAILED);
    flag = 0;
    OK(execute(CUDSS_PHASE_ANALYSIS));
}

#if ABI >= 8
static int heard;

static void hear(int level, const char *function, const char *message)
{
    heard += level == 1 && strcmp(function, "cudssExecute") == 0 && strstr(message, "phase");
}

Test(calls, the_logger_follows_its_callback_and_level)
{
    OK(cudssLoggerSetCallback(hear));
    execute(0);
    OK(cudssLoggerSetLevel(0));
    execute(0);
    OK(cudssLoggerSetMask(1));
    execute(0);
    OK(cudssLoggerForceDisable());
    execute(0);
    cr_assert_eq(heard, 2);
}
#endif
