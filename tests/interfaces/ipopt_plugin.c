/* The plug-in's entry points, called as Ipopt calls them. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <fenv.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "entry.h"

/* Two variables and two constraints: [h0 0 a b; 0 h1 c d; a c 0 0; b d 0 0]. */
enum { N = 4, ENTRIES = 8 };
static const int starts[N + 1] = {1, 4, 7, 8, 9};
static const int columns[ENTRIES] = {1, 3, 4, 2, 3, 4, 3, 4};
#define KKT(h0, h1, a, b, c, d) ((const double[ENTRIES]){h0, a, b, h1, c, d, 0, 0})

static MA97Control control;
static MA97Info info;
static void *analysis, *factors;

static void set_up(void)
{
    cr_redirect_stderr();
    setenv("SDS_IPOPT_OPTIONS", "backend=cpu", 1);
    unsetenv("SDS_IPOPT_DUMP");
    ma97_default_control_d(&control);
    control.base = 1;
}

static void tear_down(void)
{
    ma97_finalise_d(&analysis, &factors);
}

TestSuite(plugin, .init = set_up, .fini = tear_down);

/* Ipopt passes `info` uninitialized. */
static MA97Info *fresh_info(void)
{
    return memset(&info, 0x55, sizeof info);
}

static int analyse(void)
{
    ma97_analyse_d(0, N, starts, columns, NULL, &analysis, &control, fresh_info(), NULL);
    return info.flag;
}

static int factor(const double *values)
{
    static double kept[ENTRIES];
    memcpy(kept, values, sizeof kept);
    ma97_factor_d(4, starts, columns, kept, &analysis, &factors, &control, fresh_info(), NULL);
    return info.flag;
}

static int solve(double *x, int count, int ldx)
{
    ma97_solve_d(0, count, x, ldx, &analysis, &factors, &control, fresh_info());
    return info.flag;
}

static void expect_near(const double *x, const double *wanted, double tolerance)
{
    for (int i = 0; i < N; i++)
        cr_expect_float_eq(x[i], wanted[i], tolerance, "x[%d] = %.17g", i, x[i]);
}

static void expect_in(FILE *file, const char *wanted)
{
    char text[4096] = "";
    cr_assert_not_null(file);
    cr_assert_gt(fread(text, 1, sizeof text - 1, file), 0);
    cr_expect_not_null(strstr(text, wanted), "'%s' lacks '%s'", text, wanted);
}

static void expect_message(const char *wanted)
{
    fclose(stderr);
    expect_in(cr_get_redirected_stderr(), wanted);
}

/* The offsets are those that Ipopt's header gives on 64-bit Linux. */
Test(plugin, structs_have_ipopts_layout)
{
    cr_expect_eq(offsetof(MA97Control, ordering), 24);
    cr_expect_eq(offsetof(MA97Control, print_level), 28);
    cr_expect_eq(offsetof(MA97Control, u), 48);
    cr_expect_eq(sizeof(MA97Control), 216);
    cr_expect_eq(offsetof(MA97Info, rank), 16);
    cr_expect_eq(offsetof(MA97Info, factor_entries), 40);
    cr_expect_eq(offsetof(MA97Info, num_neg), 56);
    cr_expect_eq(sizeof(MA97Info), 176);
}

Test(plugin, solves_with_a_zero_dual_block)
{
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(0, 0, 1, 2, 3, 4)), MA97_FINE);
    cr_expect_eq(info.num_neg, 2);

    double x[] = {11, 25, 7, 10, -99, 22, 50, 14, 20};
    cr_assert_eq(solve(x, 2, N + 1), MA97_FINE);
    cr_expect_eq(info.num_neg, 2, "Ipopt reads the count after the solve");
    expect_near(x, (double[]){1, 2, 3, 4}, 1e-9);
    expect_near(x + N + 1, (double[]){2, 4, 6, 8}, 1e-9);
    cr_expect_eq(x[N], -99);
}

Test(plugin, factors_and_solves_in_one_call)
{
    double x[] = {13, 31, 7, 10};
    cr_assert_eq(analyse(), MA97_FINE);
    ma97_factor_solve_d(4, starts, columns, KKT(2, 3, 1, 2, 3, 4), 1, x, N, &analysis, &factors,
                        &control, fresh_info(), NULL);
    cr_assert_eq(info.flag, MA97_FINE);
    expect_near(x, (double[]){1, 2, 3, 4}, 1e-9);
}

/* Both constraints fix x0 alone, so the curvature along them is h1. The second is regularized. */
Test(plugin, counts_negative_curvature_along_the_constraints)
{
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor((double[]){1, 1, 2, -1, 0, 0, 0, -1e-8}), MA97_FINE);
    cr_expect_eq(info.num_neg, 3);
    cr_assert_eq(factor((double[]){-1, 1, 2, 1, 0, 0, 0, -1e-8}), MA97_FINE);
    cr_expect_eq(info.num_neg, 2);
}

/* J J' has an eigenvalue near 1e-12, which a static shift would swamp: with it, the multipliers
 * come out thousands of times too small. */
Test(plugin, solves_with_nearly_dependent_constraints)
{
    const double gap = 0x1p-19;
    const double wanted[] = {-1, 1, 2 / gap + 1, -2 / gap};
    double x[] = {0, 0, 0, gap};
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(1, 1, 1, 1, 1, 1 + gap)), MA97_FINE);
    cr_assert_eq(solve(x, 1, N), MA97_FINE);
    for (int i = 0; i < N; i++)
        cr_expect_float_eq(x[i] / wanted[i], 1, 1e-3, "x[%d] = %g", i, x[i]);
}

/* With no constraints, the curvature along (1, -1) is -2^-33. */
Test(plugin, counts_at_once_negative_curvature_that_a_shift_would_hide)
{
    const int offsets[] = {1, 3, 4};
    const int indices[] = {1, 2, 2};
    const double values[] = {1, 1 + 0x1p-33, 1};
    double x[] = {1, -1};
    ma97_analyse_d(0, 2, offsets, indices, NULL, &analysis, &control, fresh_info(), NULL);
    ma97_factor_solve_d(4, offsets, indices, values, 1, x, 2, &analysis, &factors, &control,
                        fresh_info(), NULL);
    cr_assert_eq(info.flag, MA97_FINE);
    cr_expect_eq(info.num_neg, 1);
    cr_expect_float_eq(x[0] / 0x1p33, -1, 1e-5);
    cr_expect_float_eq(x[1] / 0x1p33, 1, 1e-5);
}

/* This well-conditioned matrix has three dual rows and four negative eigenvalues. Its pivots grow
 * to 1e16, and rounding can leave three of them negative, which Ipopt would accept. */
Test(plugin, never_reports_an_inertia_that_rounding_made)
{
    const int offsets[] = {1, 6, 8, 12, 16, 17, 18, 19};
    const int indices[] = {1, 2, 4, 5, 7, 2, 5, 3, 4, 5, 7, 4, 5, 6, 7, 5, 6, 7};
    const double values[] = {0, -2, -1, -2, 1, 1, 2, 0, 2, 2, -3, 0, 1, 2, 1, 0, 0, 0};
    ma97_analyse_d(0, 7, offsets, indices, NULL, &analysis, &control, fresh_info(), NULL);
    ma97_factor_d(4, offsets, indices, values, &analysis, &factors, &control, fresh_info(), NULL);
    cr_assert_eq(info.flag, MA97_FINE);
    cr_expect_eq(info.num_neg, 4);
}

Test(plugin, leaves_the_floating_point_flags)
{
    cr_assert_eq(analyse(), MA97_FINE);
    feclearexcept(FE_ALL_EXCEPT);
    factor(KKT(2, 3, 1, 2, 3, 4));
    solve((double[]){13, 31, 7, 10}, 1, N);
    solve((double[]){1, NAN, 1, 1}, 1, N);
    cr_expect_eq(fetestexcept(FE_ALL_EXCEPT), 0);
    cr_expect_eq(info.flag, MA97_FINE);
}

Test(plugin, dependent_constraints_are_singular_until_regularized)
{
    const double regularized[ENTRIES] = {1, 1, 1, 1, 1, 1, -1e-8, -1e-8};
    cr_assert_eq(analyse(), MA97_FINE);
    for (int iteration = 0; iteration < 2; iteration++) {
        cr_expect_eq(factor(KKT(1, 1, 1, 1, 1, 1)), MA97_SINGULAR);
        cr_expect_lt(info.rank, N);
        cr_expect_eq(factor(KKT(1, -1, 1, 2, 0, 0)), MA97_SINGULAR);
        cr_assert_eq(factor(regularized), MA97_FINE);
        cr_expect_eq(info.num_neg, 2);

        double x[] = {0, 0, 1, 2};
        cr_assert_eq(solve(x, 1, N), MA97_FINE);
        cr_expect_float_eq(x[0] + x[1], 1.5, 1e-6, "the step splits the difference");
    }
}

/* Ipopt's corrections are small, but so is the second of sIPOPT's steps. */
Test(plugin, a_small_right_hand_side_after_a_large_one_is_solved_as_accurately)
{
    static const double sizes[] = {1, 1e-7};
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(0, 0, 1, 2, 3, 4)), MA97_FINE);
    for (int k = 0; k < 2; k++) {
        const double s = sizes[k];
        double x[] = {11 * s, 25 * s, 7 * s, 10 * s};
        cr_assert_eq(solve(x, 1, N), MA97_FINE);
        expect_near(x, (double[]){s, 2 * s, 3 * s, 4 * s}, 1e-12 * s);
    }
}

Test(plugin, logs_each_factorization_if_asked)
{
    control.print_level = 1;
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(0, 0, 1, 2, 3, 4)), MA97_FINE);
    cr_assert_eq(solve((double[]){11, 25, 7, 10}, 1, N), MA97_FINE);
    expect_message("2 negative and 0 zero eigenvalues, confirmed");
}

Test(plugin, a_right_hand_side_with_nan_gives_nan)
{
    double x[] = {1, NAN, 1, 1};
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(2, 3, 1, 2, 3, 4)), MA97_FINE);
    cr_assert_eq(solve(x, 1, N), MA97_FINE);
    for (int i = 0; i < N; i++)
        cr_expect(isnan(x[i]));
}

Test(plugin, nan_is_singular_and_leaves_no_factor)
{
    double x[] = {13, 31, 7, 10};
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(2, 3, 1, 2, 3, 4)), MA97_FINE);
    cr_expect_eq(factor(KKT(NAN, 3, 1, 2, 3, 4)), MA97_SINGULAR);
    cr_expect_eq(solve(x, 1, N), MA97_FATAL);
    cr_expect_eq(factor(KKT(2, 3, 1, 2, 3, 4)), MA97_FINE);
    cr_expect_eq(solve(x, 1, N), MA97_FINE);
    expect_message("no successful factorization");
}

Test(plugin, refuses_to_factor_without_an_analysis)
{
    cr_expect_eq(factor(KKT(2, 3, 1, 2, 3, 4)), MA97_FATAL);
    expect_message("ma97_order");
}

Test(plugin, refuses_a_partial_solve)
{
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(factor(KKT(2, 3, 1, 2, 3, 4)), MA97_FINE);
    ma97_solve_d(1, 1, (double[N]){0}, N, &analysis, &factors, &control, fresh_info());
    cr_expect_eq(info.flag, MA97_FATAL);
    expect_message("job");
}

Test(plugin, refuses_a_bad_index)
{
    ma97_analyse_d(0, 1, (int[]){1, 2}, (int[]){7}, NULL, &analysis, &control, fresh_info(), NULL);
    cr_expect_eq(info.flag, MA97_FATAL);
    cr_expect_null(analysis);
    expect_message("7");
}

/* A leak, or a second free, shows under the sanitizers. */
Test(plugin, analyses_again_and_into_an_uninitialized_slot)
{
    cr_assert_eq(analyse(), MA97_FINE);
    cr_assert_eq(analyse(), MA97_FINE);
    void *other = analysis;
    ma97_analyse_d(0, N, starts, columns, NULL, &other, &control, fresh_info(), NULL);
    cr_assert_eq(info.flag, MA97_FINE);
    ma97_free_akeep_d(&other);
    cr_expect_null(other);
    cr_expect_eq(factor(KKT(2, 3, 1, 2, 3, 4)), MA97_FINE);
}

static void expect_bad_options(const char *options, const char *wanted)
{
    setenv("SDS_IPOPT_OPTIONS", options, 1);
    cr_expect_eq(analyse(), MA97_FATAL);
    expect_message(wanted);
}

Test(plugin, names_an_unknown_parameter)
{
    expect_bad_options("backend=cpu, threads=1 thread_count=2", "thread_count");
}

Test(plugin, refuses_checks_that_may_leave_the_inertia_open)
{
    expect_bad_options("backend=cpu check_steps=4", "check_steps");
}

Test(plugin, refuses_a_batch)
{
    expect_bad_options("backend=cpu ubatch_size=2", "ubatch_size");
}

Test(plugin, names_an_unknown_back_end)
{
    expect_bad_options("backend=gpu", "'gpu'");
}

Test(plugin, names_an_option_without_a_value)
{
    expect_bad_options("threads", "NAME=VALUE");
}

Test(plugin, options_reach_the_solver)
{
    expect_bad_options("backend=cpu,memory_limit=1", "memory_limit");
}

static void expect_file(const char *folder, const char *name, const char *wanted)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    expect_in(file, wanted);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

Test(plugin, dumps_each_run_to_a_folder_of_its_own)
{
    char folder[] = "dump-XXXXXX";
    cr_assert_not_null(mkdtemp(folder));
    setenv("SDS_IPOPT_DUMP", folder, 1);
    for (int run = 0; run < 2; run++) {
        cr_assert_eq(analyse(), MA97_FINE);
        cr_assert_eq(factor(KKT(2.5 + run, 3, 1, 2, 3, 4)), MA97_FINE);
        cr_assert_eq(solve((double[]){1, 2, 3, 4}, 1, N), MA97_FINE);
        cr_assert_eq(solve((double[]){5, 6, 7, 8}, 1, N), MA97_FINE);
    }
    expect_file(folder, "run_000/K_0000.mtx", "symmetric\n4 4 8\n1 1 2.5\n3 1 1\n4 1 2\n2 2 3\n");
    expect_file(folder, "run_001/K_0000.mtx", "1 1 3.5\n");
    expect_file(folder, "run_000/b_0000.mtx", "general\n4 1\n1\n2\n3\n4\n");
    expect_file(folder, "run_000/signs.mtx", "general\n4 1\n1\n1\n-1\n-1\n");
    cr_expect_eq(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

Test(plugin, names_a_dump_folder_that_it_cannot_make)
{
    setenv("SDS_IPOPT_DUMP", "/dev/null/folder", 1);
    cr_expect_eq(analyse(), MA97_FATAL);
    expect_message("/dev/null/folder");
}
