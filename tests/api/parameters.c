/* Setting and reading by name. */
#include <locale.h>
#include <stdio.h>

#include "api/common.h"
#include "support/surroundings.h"

static SDSSolver *solver;

static void create_solver(void)
{
    Random random = {1};
    const TestMatrix matrix = filled_grid(2, SDS_SPD, &random);
    solver = host_solver(&matrix, SDS_SYMMETRIC, SDS_BACKEND_CPU);
}

static void destroy_solver(void)
{
    sds_destroy(solver);
}

TestSuite(parameters, .init = create_solver, .fini = destroy_solver);

static void assert_text_refused(const char *name, const char *text, const char *words)
{
    ASSERT_FAILS(sds_set_param(solver, name, SDS_TEXT, text, 0), SDS_ERROR_ARGUMENT, words);
}

Test(parameters, defaults_perturb_nothing)
{
    const char *const zeros[] = {"scaling", "static_shift", "pivot_epsilon", "delta_w",
                                 "delta_c", "ir_n_steps",   "ir_tol",        "memory_limit"};
    for (int32_t i = 0; i < COUNT_OF(zeros); i++)
        cr_assert_str_eq(get_text(solver, zeros[i]), "0", "%s", zeros[i]);
    cr_assert_str_eq(get_text(solver, "preset"), "default");
    cr_assert_str_eq(get_text(solver, "reordering_alg"), "auto");
    cr_assert_eq(get_integer(solver, "deterministic_mode"), 1);
    cr_assert_eq(get_integer(solver, "value_type"), SDS_FLOAT64);
    cr_assert_eq(get_integer(solver, "n"), 4);
    cr_assert_eq(get_integer(solver, "nnz"), 8);
}

Test(parameters, presets_leave_the_callers_shifts)
{
    set_real(solver, "delta_w", 3);
    set_text(solver, "preset", "kkt");
    cr_assert_str_eq(get_text(solver, "preset"), "kkt");
    cr_assert(get_integer(solver, "scaling") == 1 && get_real(solver, "static_shift") == 1e-8);
    set_real(solver, "pivot_epsilon", 1e-13);
    cr_assert_str_eq(get_text(solver, "preset"), "custom");
    set_text(solver, "preset", "default");
    cr_assert(get_real(solver, "ir_tol") == 0 && get_real(solver, "pivot_epsilon") == 0);
    cr_assert_eq(get_real(solver, "delta_w"), 3);
}

Test(parameters, the_kkt_preset_does_not_shift_cholesky)
{
    const TestMatrix matrix = matrix_diagonal(2);
    SDSSolver *cholesky = host_solver(&matrix, SDS_SPD, SDS_BACKEND_CPU);
    set_text(cholesky, "preset", "kkt");
    cr_assert(get_real(cholesky, "static_shift") == 0 && get_real(cholesky, "ir_tol") > 0);
    sds_destroy(cholesky);
}

Test(parameters, numbers_convert_where_they_fit)
{
    ASSERT_OK(sds_set_param(solver, "ir_n_steps", SDS_FLOAT32, &(float){3}, 1));
    cr_assert_eq(get_real(solver, "ir_n_steps"), 3);
    ASSERT_OK(sds_set_param(solver, "delta_c", SDS_INT32, &(int32_t){2}, 1));
    cr_assert_eq(get_integer(solver, "delta_c"), 2);
    set_text(solver, "memory_limit", "8e9");
    cr_assert_str_eq(get_text(solver, "memory_limit"), "8000000000");
    set_text(solver, "memory_limit", "9007199254740993");
    cr_assert_eq(get_integer(solver, "memory_limit"), 9007199254740993);

    int32_t narrow = 0;
    float single = 0;
    ASSERT_FAILS(sds_get_param(solver, "memory_limit", SDS_INT32, &narrow, 1), SDS_ERROR_ARGUMENT,
                 "32-bit");
    set_real(solver, "delta_w", 1e300);
    ASSERT_FAILS(sds_get_param(solver, "delta_w", SDS_FLOAT32, &single, 1), SDS_ERROR_ARGUMENT,
                 "range of a float");
}

static void check_text_of_numbers(void)
{
    const char *const texts[] = {"0.1", "1e-08", "0.30000000000000004", "1.5e+300", "17"};
    const double numbers[] = {0.1, 1e-8, 0.30000000000000004, 1.5e300, 17};
    for (int32_t i = 0; i < COUNT_OF(texts); i++) {
        set_text(solver, "delta_w", texts[i]);
        cr_assert_eq(get_real(solver, "delta_w"), numbers[i]);
        cr_assert_str_eq(get_text(solver, "delta_w"), texts[i]);
    }
    assert_text_refused("delta_w", "0,5", "not a number");
}

Test(parameters, text_keeps_every_bit)
{
    check_text_of_numbers();
}

Test(parameters, text_ignores_the_locale)
{
    use_decimal_comma();
    check_text_of_numbers();
    cr_assert_str_eq(localeconv()->decimal_point, ",");
}

Test(parameters, bad_values_change_nothing)
{
    set_real(solver, "ir_tol", 0.5);
    assert_text_refused("ir_tol", "-1", "not negative");
    assert_text_refused("ir_tol", "nan", "finite");
    assert_text_refused("ir_tol", "1e999", "finite");
    assert_text_refused("ir_tol", "", "not a number");
    assert_text_refused("ir_tol", "1x", "\"1x\" is not a number");
    cr_assert_eq(get_real(solver, "ir_tol"), 0.5);

    assert_text_refused("ir_n_steps", "1.5", "integer");
    assert_text_refused("memory_limit", "99999999999999999999", "integer");
    assert_text_refused("scaling", "2", "from 0 to 1");
    assert_text_refused("threads", "0", "threads is 0");
    assert_text_refused("preset", "fast", "default or kkt");
    assert_text_refused("reordering_alg", "colamd", "auto, nd, metis, amd or natural");
    assert_text_refused("n", "5", "cannot be set");
    assert_text_refused("stream", "5", "SDS_POINTER");
    assert_text_refused("user_perm", "5", "array");
    assert_text_refused("scaling", NULL, "values is NULL");
    assert_text_refused(NULL, "1", "name is NULL");
}

Test(parameters, bad_types_and_counts)
{
    const SDSStatus bad = SDS_ERROR_ARGUMENT;
    int64_t numbers[4] = {0};
    char text[4];
    ASSERT_FAILS(sds_set_param(solver, "scaling", (SDSType)0, numbers, 1), bad, "type is 0");
    ASSERT_FAILS(sds_set_param(solver, "scaling", SDS_POINTER, numbers, 1), bad, "not a pointer");
    ASSERT_FAILS(sds_set_param(solver, "scaling", SDS_INT64, numbers, 2), bad, "count is 2");
    ASSERT_FAILS(sds_set_param(solver, "pivot_sign", SDS_INT64, numbers, 3), bad, "takes 4 values");
    ASSERT_FAILS(sds_get_param(solver, "pivot_sign", SDS_INT64, numbers, 3), bad, "has 4 values");
    ASSERT_FAILS(sds_get_param(solver, "backend", SDS_INT64, numbers, 1), bad, "SDS_TEXT");
    ASSERT_FAILS(sds_get_param(solver, "backend", SDS_TEXT, text, 3), bad, "4 bytes");
    ASSERT_FAILS(sds_get_param(solver, "n", SDS_INT64, NULL, 1), bad, "values is NULL");
    ASSERT_OK(sds_get_param(solver, "backend", SDS_TEXT, text, 4));
}

Test(parameters, an_unknown_name_gets_the_nearest)
{
    assert_text_refused("ir_steps", "1", "nearest is \"ir_n_steps\"");
    assert_text_refused("DELTA_W", "1", "nearest is \"delta_w\"");
    assert_text_refused("epsilon", "1", "nearest is \"pivot_epsilon\"");
    assert_text_refused("thread", "1", "nearest is \"threads\"");
    assert_text_refused(memset(TEST_ARRAY(char, 1000), 'x', 999), "1", "nearest is");
}

Test(parameters, arrays_are_checked_kept_and_cleared)
{
    const SDSStatus bad = SDS_ERROR_ARGUMENT;
    const int64_t order[] = {3, 1, 0, 2}, signs[] = {1, -1, 0, 1};
    int64_t back[4];
    ASSERT_OK(sds_set_param(solver, "user_perm", SDS_INT64, order, 4));
    ASSERT_OK(sds_set_param(solver, "pivot_sign", SDS_INT64, signs, 4));
    ASSERT_FAILS(sds_set_param(solver, "user_perm", SDS_INT32, (int32_t[]){0, 1, 2, 4}, 4), bad,
                 "user_perm[3] is 4");
    ASSERT_FAILS(sds_set_param(solver, "user_perm", SDS_INT32, (int32_t[]){0, 2, 1, 2}, 4), bad,
                 "[1] and [3] are both 2");
    ASSERT_FAILS(sds_set_param(solver, "pivot_sign", SDS_INT64, order, 4), bad,
                 "pivot_sign[0] is 3");
    ASSERT_OK(sds_get_param(solver, "user_perm", SDS_INT64, back, 4));
    cr_assert_arr_eq(back, order, sizeof back);
    ASSERT_OK(sds_get_param(solver, "pivot_sign", SDS_INT64, back, 4));
    cr_assert_arr_eq(back, signs, sizeof back);

    ASSERT_OK(sds_set_param(solver, "user_perm", SDS_INT64, NULL, 0));
    ASSERT_OK(sds_set_param(solver, "pivot_sign", SDS_INT64, NULL, 0));
    ASSERT_FAILS(sds_get_param(solver, "user_perm", SDS_INT64, back, 4), SDS_ERROR_STATE,
                 "not set");
    ASSERT_OK(sds_get_param(solver, "pivot_sign", SDS_INT64, back, 4));
    cr_assert_arr_eq(back, (int64_t[4]){0}, sizeof back);
}

Test(parameters, a_tuning_field_reads_back_resolved)
{
    SDSTuning defaults = {.size = sizeof defaults};
    ASSERT_OK(sds_default_tuning(SDS_BACKEND_CPU, &defaults));
    set_integer(solver, "nd_seed", defaults.nd_seed + 1);
    cr_assert_eq(get_integer(solver, "nd_seed"), defaults.nd_seed + 1);
    set_integer(solver, "nd_seed", SDS_AUTOMATIC);
    cr_assert_eq(get_integer(solver, "nd_seed"), defaults.nd_seed);
}

Test(parameters, every_name_in_the_help_can_be_read)
{
    double x[10] = {1, 2, 3, 4};
    ASSERT_OK(sds_set_param(solver, "user_perm", SDS_INT32, (int32_t[]){0, 1, 2, 3}, 4));
    set_integer(solver, "checked", 1);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_solve(solver, x, x, 1, 0, 0));

    int32_t count = 0;
    for (; sds_param_help(count); count++) {
        char name[64], text[256];
        void *pointer = NULL;
        cr_assert_eq(sscanf(sds_param_help(count), "%63s", name), 1);
        cr_assert(sds_get_param(solver, name, SDS_FLOAT64, x, 10) == SDS_OK ||
                      sds_get_param(solver, name, SDS_TEXT, text, sizeof text) == SDS_OK ||
                      sds_get_param(solver, name, SDS_POINTER, (void *)&pointer, 1) == SDS_OK,
                  "%s cannot be read", name);
    }
    cr_assert_gt(count, 40);
    cr_assert_null(sds_param_help(-1));
}
