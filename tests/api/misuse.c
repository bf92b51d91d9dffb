/* Each wrong call names its cause, and leaves the solver usable. */
#include "api/common.h"

static void assert_refused(SDSMatrix matrix, SDSBackend backend, SDSStatus status,
                           const char *words)
{
    SDSSolver *solver = (SDSSolver *)&matrix;
    ASSERT_FAILS(sds_create(&matrix, SDS_SPD, backend, NULL, &solver), status, words);
    cr_assert_null(solver);
}

#define ASSERT_FIELD_REFUSED(field, value, status, words)                                          \
    do {                                                                                           \
        SDSMatrix changed = good;                                                                  \
        changed.field = (value);                                                                   \
        assert_refused(changed, backend, status, words);                                           \
    } while (0)

BACKEND_TEST(misuse, bad_fields_of_the_matrix)
{
    const TestMatrix matrix = matrix_path(3);
    const SDSMatrix good = matrix_describe(&matrix);
    ASSERT_FIELD_REFUSED(size, 0, SDS_ERROR_ARGUMENT, "sizeof(SDSMatrix)");
    ASSERT_FIELD_REFUSED(n, -1, SDS_ERROR_ARGUMENT, "matrix.n is -1");
    ASSERT_FIELD_REFUSED(nnz, -2, SDS_ERROR_ARGUMENT, "matrix.nnz is -2");
    ASSERT_FIELD_REFUSED(n, INT64_C(1) << 31, SDS_ERROR_TOO_LARGE, "limit is 2147483647");
    ASSERT_FIELD_REFUSED(nnz, INT64_C(1) << 40, SDS_ERROR_TOO_LARGE, "matrix.nnz");
    ASSERT_FIELD_REFUSED(rows, NULL, SDS_ERROR_ARGUMENT, "matrix.rows is NULL");
    ASSERT_FIELD_REFUSED(columns, NULL, SDS_ERROR_ARGUMENT, "matrix.columns is NULL");
    ASSERT_FIELD_REFUSED(format, (SDSFormat)3, SDS_ERROR_ARGUMENT, "matrix.format");
    ASSERT_FIELD_REFUSED(view, (SDSView)5, SDS_ERROR_ARGUMENT, "matrix.view");
    ASSERT_FIELD_REFUSED(index_type, SDS_FLOAT64, SDS_ERROR_ARGUMENT, "SDS_INT32 or SDS_INT64");
    ASSERT_FIELD_REFUSED(value_type, SDS_INT32, SDS_ERROR_ARGUMENT, "SDS_FLOAT64 or SDS_FLOAT32");
    ASSERT_FIELD_REFUSED(base, 2, SDS_ERROR_ARGUMENT, "matrix.base is 2");
    ASSERT_FIELD_REFUSED(value_memory, (SDSMemory)2, SDS_ERROR_ARGUMENT, "matrix.value_memory");
    ASSERT_FIELD_REFUSED(view, SDS_UPPER, SDS_ERROR_ARGUMENT, "below the diagonal");
    ASSERT_FIELD_REFUSED(view, SDS_FULL, SDS_ERROR_ARGUMENT, "symmetric");
    ASSERT_FIELD_REFUSED(n, 2, SDS_ERROR_ARGUMENT, "outside the range 0 to 1");
    ASSERT_FIELD_REFUSED(base, 1, SDS_ERROR_ARGUMENT, "outside the range 1 to 3");
}

Test(misuse, bad_arguments_of_create)
{
    const TestMatrix matrix = matrix_path(3);
    SDSMatrix described = matrix_describe(&matrix);
    SDSSolver *solver = NULL;
    const SDSBackend cpu = SDS_BACKEND_CPU;
    ASSERT_FAILS(sds_create(NULL, SDS_SPD, cpu, NULL, &solver), SDS_ERROR_ARGUMENT, "matrix is");
    ASSERT_FAILS(sds_create(&described, SDS_SPD, cpu, NULL, NULL), SDS_ERROR_ARGUMENT, "solver is");
    ASSERT_FAILS(sds_create(&described, (SDSStructure)3, cpu, NULL, &solver), SDS_ERROR_ARGUMENT,
                 "structure is 3");
    ASSERT_FAILS(sds_create(&described, SDS_SPD, cpu, &(SDSTuning){0}, &solver), SDS_ERROR_ARGUMENT,
                 "sizeof(SDSTuning)");
    assert_refused(described, (SDSBackend)3, SDS_ERROR_ARGUMENT, "backend is 3");
    if (!device_exists())
        assert_refused(described, SDS_BACKEND_CUDA, SDS_ERROR_NOT_SUPPORTED, "CUDA");
    described.value_memory = SDS_DEVICE;
    assert_refused(described, cpu, SDS_ERROR_NOT_SUPPORTED, "device memory");
    if (!device_exists())
        assert_refused(described, SDS_BACKEND_AUTO, SDS_ERROR_NOT_SUPPORTED, "CUDA");
}

Test(misuse, every_status_has_its_own_name)
{
    cr_assert_str_eq(sds_status_name(SDS_OK), "SDS_OK");
    cr_assert_str_eq(sds_status_name(SDS_ERROR_MEMORY), "SDS_ERROR_MEMORY");
    for (SDSStatus status = SDS_ERROR_ARGUMENT; status <= SDS_ERROR_INTERNAL; status++) {
        cr_assert_not_null(strstr(sds_status_name(status), "SDS_ERROR_"));
        cr_assert_str_neq(sds_status_name(status), sds_status_name(status - 1));
    }
    cr_assert_str_eq(sds_status_name((SDSStatus)-1), "an unknown status");
}

Test(misuse, bad_arguments_for_tuning_files)
{
    SDSTuning tuning = {.size = sizeof tuning};
    ASSERT_FAILS(sds_load_tuning(NULL, &tuning, NULL), SDS_ERROR_ARGUMENT, "path is NULL");
    ASSERT_FAILS(sds_load_tuning("/dev/null", NULL, NULL), SDS_ERROR_ARGUMENT, "tuning is NULL");
    ASSERT_FAILS(sds_load_tuning("/dev/zero", &tuning, NULL), SDS_ERROR_ARGUMENT, "too large");
    ASSERT_FAILS(sds_load_tuning("/proc/self/cmdline", &tuning, NULL), SDS_ERROR_ARGUMENT,
                 "not text");
    ASSERT_FAILS(sds_format_tuning(&tuning, SDS_BACKEND_AUTO, NULL, 1), SDS_ERROR_ARGUMENT,
                 "text is NULL");
}

Test(misuse, no_solver)
{
    const SDSStatus statuses[] = {
        sds_analyze(NULL),
        sds_factorize(NULL),
        sds_update(NULL, NULL),
        sds_solve(NULL, NULL, NULL, 1, 0, 0),
        sds_multiply(NULL, NULL, 1, NULL, 1, 0, 0),
        sds_get_info(NULL, NULL),
        sds_get_inertia(NULL, NULL),
        sds_set_param(NULL, "scaling", SDS_TEXT, "1", 0),
        sds_get_param(NULL, "n", SDS_INT64, NULL, 1),
        sds_set_allocator(NULL, NULL),
        sds_set_interrupt(NULL, NULL, NULL),
    };
    for (int32_t i = 0; i < COUNT_OF(statuses); i++)
        ASSERT_FAILS(statuses[i], SDS_ERROR_ARGUMENT, "solver is NULL");
    sds_destroy(NULL);
}

Test(misuse, a_message_outlasts_successful_calls)
{
    ASSERT_FAILS(sds_default_tuning(SDS_BACKEND_CPU, NULL), SDS_ERROR_ARGUMENT, "tuning is NULL");
    const TestMatrix matrix = matrix_path(3);
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, SDS_BACKEND_AUTO);
    cr_assert_str_eq(get_text(solver, "backend"), device_exists() ? "cuda" : "cpu");
    cr_assert_str_eq(sds_error_message(), "tuning is NULL");
    sds_destroy(solver);
}

BACKEND_TEST(misuse, calls_out_of_order)
{
    Random random = {1};
    TestMatrix matrix = filled_grid(3, SDS_SPD, &random);
    SDSMatrix described = matrix_describe(&matrix);
    described.values = NULL;
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&described, SDS_SPD, backend, NULL, &solver));
    double *b = random_values(matrix.n, &random), *x = TEST_ARRAY(double, matrix.n);
    int64_t number = 0;

    ASSERT_FAILS(sds_factorize(solver), SDS_ERROR_STATE, "sds_analyze");
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 0, 0), SDS_ERROR_STATE, "sds_analyze");
    ASSERT_FAILS(sds_multiply(solver, x, 1, b, 1, 0, 0), SDS_ERROR_STATE, "sds_analyze");
    ASSERT_FAILS(sds_get_param(solver, "lu_nnz", SDS_INT64, &number, 1), SDS_ERROR_STATE, "lu_nnz");
    ASSERT_FAILS(sds_execute(solver, SDS_PHASE_SYMBOLIC_FACTORIZATION, NULL), SDS_ERROR_STATE,
                 "reordering");
    ASSERT_FAILS(sds_execute(solver, (SDSPhase)7, NULL), SDS_ERROR_ARGUMENT, "phase is 7");

    ASSERT_OK(sds_analyze(solver));
    ASSERT_FAILS(sds_factorize(solver), SDS_ERROR_STATE, "sds_update");
    ASSERT_FAILS(sds_multiply(solver, x, 1, b, 1, 0, 0), SDS_ERROR_STATE, "sds_update");
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 0, 0), SDS_ERROR_STATE, "sds_factorize");
    ASSERT_FAILS(sds_get_info(solver, &number), SDS_ERROR_STATE, "sds_factorize");
    ASSERT_FAILS(sds_update(solver, NULL), SDS_ERROR_ARGUMENT, "values is NULL");

    ASSERT_OK(sds_update(solver, matrix.values));
    ASSERT_OK(sds_refactorize(solver));
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
    ASSERT_FAILS(sds_get_param(solver, "backward_error", SDS_FLOAT64, x, 1), SDS_ERROR_STATE,
                 "ir_n_steps");
    ASSERT_FAILS(sds_get_info(solver, NULL), SDS_ERROR_ARGUMENT, "info is NULL");
    ASSERT_FAILS(sds_get_inertia(solver, &(SDSInertia){0}), SDS_ERROR_ARGUMENT, "inertia.size");

    ASSERT_OK(sds_analyze(solver));
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 0, 0), SDS_ERROR_STATE, "sds_factorize");
    sds_destroy(solver);
}

BACKEND_TEST(misuse, bad_vectors)
{
    Random random = {2};
    TestMatrix matrix = filled_grid(3, SDS_SPD, &random);
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, backend);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    double *b = random_values(30, &random), *x = TEST_ARRAY(double, 30);
    const SDSStatus bad = SDS_ERROR_ARGUMENT;

    ASSERT_FAILS(sds_execute(solver, SDS_PHASE_SOLVE, NULL), bad, "vectors is NULL");
    ASSERT_FAILS(sds_execute(solver, SDS_PHASE_SOLVE, &(SDSVectors){0}), bad, "vectors.size");
    ASSERT_FAILS(sds_solve(solver, NULL, b, 1, 0, 0), bad, "x is NULL");
    ASSERT_FAILS(sds_solve(solver, x, NULL, 1, 0, 0), bad, "b is NULL");
    ASSERT_FAILS(sds_solve(solver, x, b, -1, 0, 0), bad, "count is -1");
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 8, 0), bad, "ldx is 8");
    ASSERT_FAILS(sds_solve(solver, x, b, 1, 0, -9), bad, "ldb is -9");
    ASSERT_FAILS(sds_solve(solver, x, b, 2, INT64_MAX, 0), bad, "cannot hold");
    ASSERT_FAILS(sds_solve(solver, b + 1, b, 1, 0, 0), bad, "overlap");
    ASSERT_FAILS(sds_solve(solver, b, b, 2, 10, 9), bad, "overlap");
    ASSERT_FAILS(sds_solve(solver, b + 9, b, 2, 0, 0), bad, "overlap");
    ASSERT_FAILS(sds_multiply(solver, b, 1, b, 1, 0, 0), bad, "y and x overlap");
    ASSERT_FAILS(sds_multiply(solver, x, 1, b, 1, 3, 0), bad, "ldy is 3");

    ASSERT_OK(sds_solve(solver, NULL, NULL, 0, 0, 0));
    ASSERT_OK(sds_solve(solver, x, b, 1, 0, 0));
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);
    sds_destroy(solver);
}

CUDA_TEST(misuse, arrays_in_the_wrong_memory)
{
    Random random = {3};
    TestMatrix matrix = filled_grid(3, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
    fixture_factorize(&fixture);
    double *b = random_values(matrix.n, &random);
    ASSERT_FAILS(sds_solve(fixture.solver, b, b, 1, 0, 0), SDS_ERROR_ARGUMENT,
                 "x is not in device memory");
    ASSERT_FAILS(sds_update(fixture.solver, matrix.values), SDS_ERROR_ARGUMENT,
                 "values is not in device memory");

    const SDSMatrix good = matrix_describe(&matrix);
    ASSERT_FIELD_REFUSED(values, fixture.values.data, SDS_ERROR_ARGUMENT, "not in host memory");
    ASSERT_FIELD_REFUSED(index_memory, SDS_DEVICE, SDS_ERROR_ARGUMENT, "matrix.rows is not in");
    fixture_check(&fixture, &random);
    fixture_destroy(&fixture);
}
