/* The analysis in parts and again, and what can be read after each phase. */
#include "api/common.h"

BACKEND_TEST(phases, reordering_then_symbolic_factorization)
{
    Random random = {1};
    TestMatrix matrix = filled_grid(7, SDS_SPD, &random);
    Fixture whole = fixture_analyze(&matrix, (Setup){backend, .ordering = "amd"});
    Fixture parts = fixture_create(&matrix, (Setup){backend, .ordering = "amd"});
    ASSERT_OK(sds_execute(parts.solver, SDS_PHASE_REORDERING, NULL));
    cr_assert_str_eq(get_text(parts.solver, "ordering_used"), "amd");
    ASSERT_FAILS(sds_factorize(parts.solver), SDS_ERROR_STATE, "analysis");

    ASSERT_OK(sds_set_param(whole.solver, "user_perm", SDS_INT32, fixture_order(&parts), matrix.n));
    ASSERT_OK(sds_analyze(whole.solver));
    ASSERT_OK(sds_execute(parts.solver, SDS_PHASE_SYMBOLIC_FACTORIZATION, NULL));
    cr_assert_arr_eq(fixture_order(&parts), fixture_order(&whole), matrix.n * sizeof(int32_t));
    fixture_factorize(&parts);
    fixture_check(&parts, &random);
    fixture_destroy(&whole);
    fixture_destroy(&parts);
}

BACKEND_TEST(phases, a_saved_order_gives_the_same_factor)
{
    Random random = {2};
    TestMatrix matrix = filled_grid(9, SDS_SYMMETRIC, &random);
    const Setup setup = {backend, SDS_SYMMETRIC, .ordering = "nd"};
    Fixture first = fixture_analyze(&matrix, setup), second = fixture_create(&matrix, setup);
    ASSERT_OK(sds_set_param(second.solver, "user_perm", SDS_INT32, fixture_order(&first), 81));
    ASSERT_OK(sds_analyze(second.solver));
    cr_assert_str_eq(get_text(second.solver, "ordering_used"), "user");
    cr_assert_eq(get_integer(second.solver, "lu_nnz"), get_integer(first.solver, "lu_nnz"));
    fixture_factorize(&first);
    fixture_factorize(&second);
    cr_assert_eq(relative_difference(fixture_pivots(&first), fixture_pivots(&second), 81), 0);
    fixture_destroy(&first);
    fixture_destroy(&second);
}

Test(phases, the_mode_of_metis_is_known_once_it_has_run)
{
    TestMatrix matrix = matrix_grid(6, 6, 6);
    Fixture fixture = fixture_create(&matrix, (Setup){SDS_BACKEND_CPU, .ordering = "metis"});
    cr_assert_str_eq(get_text(fixture.solver, "metis_mode"), "none");
    ASSERT_OK(sds_analyze(fixture.solver));
    cr_assert_str_eq(get_text(fixture.solver, "metis_mode"), "private");
    fixture_destroy(&fixture);
}

static const SDSOutcome *outcome_address(SDSSolver *solver)
{
    const SDSOutcome *address = NULL;
    ASSERT_OK(sds_get_param(solver, "outcome", SDS_POINTER, &address, 1));
    return address;
}

BACKEND_TEST(phases, the_outcome_keeps_its_address_through_a_new_analysis)
{
    Random random = {5};
    TestMatrix matrix = filled_grid(6, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .ordering = "amd"});
    const SDSOutcome *address = outcome_address(fixture.solver);
    for (int32_t threads = 1; threads <= 3; threads++) {
        fixture_factorize(&fixture);
        fixture_check(&fixture, &random);
        set_integer(fixture.solver, "threads", threads);
        set_text(fixture.solver, "reordering_alg", threads % 2 ? "natural" : "amd");
        ASSERT_OK(sds_analyze(fixture.solver));
        cr_assert_eq(outcome_address(fixture.solver), address);
        ASSERT_FAILS(sds_get_info(fixture.solver, &(int64_t){0}), SDS_ERROR_STATE,
                     "needs a factor");
    }
    fixture_destroy(&fixture);
}

Test(phases, orders_use_the_base_of_the_matrix)
{
    const int32_t rows[] = {1, 2, 2}, columns[] = {1, 1, 2};
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = 2,
                              .nnz = 3,
                              .rows = rows,
                              .columns = columns,
                              .format = SDS_TRIPLETS,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64,
                              .base = 1};
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&matrix, SDS_SPD, SDS_BACKEND_CPU, NULL, &solver));
    ASSERT_FAILS(sds_set_param(solver, "user_perm", SDS_INT32, (int32_t[]){1, 0}, 2),
                 SDS_ERROR_ARGUMENT, "from 1 to 2");
    ASSERT_OK(sds_set_param(solver, "user_perm", SDS_INT32, (int32_t[]){2, 1}, 2));
    ASSERT_OK(sds_analyze(solver));
    int32_t order[2];
    ASSERT_OK(sds_get_param(solver, "perm", SDS_INT32, order, 2));
    cr_assert(order[0] == 2 && order[1] == 1);
    sds_destroy(solver);
}

BACKEND_TEST(phases, a_parameter_of_the_analysis_waits_for_the_next)
{
    Random random = {3};
    TestMatrix matrix = matrix_arrow(20);
    matrix_fill(&matrix, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .ordering = "natural"});
    set_text(fixture.solver, "reordering_alg", "amd");
    set_integer(fixture.solver, "amalgamation_zeros", 0);
    set_integer(fixture.solver, "amalgamation_percent", 0);
    cr_assert_eq(get_integer(fixture.solver, "lu_nnz"), 20 * 21 / 2);
    cr_assert_eq(get_integer(fixture.solver, "nfronts"), 1);
    cr_assert_eq(get_real(fixture.solver, "flops"), 20.0 * 21 * 41 / 6);
    fixture_factorize(&fixture);
    fixture_check(&fixture, &random);

    ASSERT_OK(sds_analyze(fixture.solver));
    cr_assert_eq(get_integer(fixture.solver, "lu_nnz"), 2 * 20 - 1);
    cr_assert_leq(get_real(fixture.solver, "plan_span"), get_real(fixture.solver, "plan_work"));
    fixture_factorize(&fixture);
    fixture_check(&fixture, &random);
    fixture_destroy(&fixture);
}

static int count_down(void *calls_left)
{
    return --*(int32_t *)calls_left < 0;
}

BACKEND_TEST(phases, an_interrupted_analysis_leaves_the_earlier_one)
{
    Random random = {4};
    TestMatrix matrix = filled_grid(8, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .ordering = "natural"});
    fixture_factorize(&fixture);
    set_text(fixture.solver, "reordering_alg", "nd");
    int32_t calls_left = 0, interruptions = 0;
    ASSERT_OK(sds_set_interrupt(fixture.solver, count_down, &calls_left));
    for (SDSStatus status; (status = sds_analyze(fixture.solver)) != SDS_OK;) {
        ASSERT_FAILS(status, SDS_ERROR_INTERRUPTED, "interrupted");
        cr_assert_str_eq(get_text(fixture.solver, "ordering_used"), "natural");
        fixture_check(&fixture, &random);
        calls_left = ++interruptions;
    }
    cr_assert_geq(interruptions, 3);
    cr_assert_str_eq(get_text(fixture.solver, "ordering_used"), "nd");
    fixture_destroy(&fixture);
}

BACKEND_TEST(phases, diag_and_log_det_are_those_of_the_unscaled_matrix)
{
    Random random = {5};
    TestMatrix matrix = filled_grid(6, SDS_SYMMETRIC, &random);
    scale_randomly(&matrix, 100, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .structure = SDS_SYMMETRIC});
    const Reference reference = reference_factor(&matrix, SDS_SYMMETRIC, fixture_order(&fixture));
    for (int32_t scaling = 0; scaling <= 1; scaling++) {
        set_integer(fixture.solver, "scaling", scaling);
        fixture_factorize(&fixture);
        set_integer(fixture.solver, "scaling", !scaling); /* This must not affect the factor. */
        const double *pivots = fixture_pivots(&fixture);
        double logarithm = 0;
        for (int32_t i = 0; i < matrix.n; i++) {
            cr_assert_float_eq(pivots[i] / reference.pivots[i], 1, 1e-14);
            logarithm += log(fabs(reference.pivots[i]));
        }
        cr_assert_float_eq(get_real(fixture.solver, "log_det"), logarithm, 1e-10);
    }
    fixture_destroy(&fixture);
}

BACKEND_TEST(phases, results_after_a_failed_pivot)
{
    TestMatrix matrix = matrix_diagonal(4);
    matrix.values[0] = 5;
    matrix.values[1] = -2;
    matrix.values[2] = 0;
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){backend, SDS_SYMMETRIC, .ordering = "natural"});
    fixture_factorize(&fixture);
    int64_t inertia[3];
    ASSERT_OK(sds_get_param(fixture.solver, "inertia", SDS_INT64, inertia, 3));
    cr_assert(inertia[0] == 1 && inertia[1] == 1 && inertia[2] == 2);
    cr_assert_eq(get_integer(fixture.solver, "info"), 3);
    cr_assert_eq(relative_difference(fixture_pivots(&fixture), (double[]){5, -2, 0, 0}, 4), 0);
    double logarithm = 0, *x = NULL;
    ASSERT_FAILS(sds_get_param(fixture.solver, "log_det", SDS_FLOAT64, &logarithm, 1),
                 SDS_ERROR_FAILED_FACTOR, "column 3");
    ASSERT_FAILS(try_solve(&fixture, matrix.values, &x), SDS_ERROR_FAILED_FACTOR, "column 3");
    cr_assert_eq(x[0], 5, "a refused solve must leave b alone");

    void *address = NULL;
    ASSERT_OK(sds_get_param(fixture.solver, "outcome", SDS_POINTER, (void *)&address, 1));
    SDSOutcome outcome;
    if (backend == SDS_BACKEND_CUDA)
        device_copy(&outcome, address, sizeof outcome);
    else
        outcome = *(SDSOutcome *)address;
    cr_assert(outcome.info == 3 && outcome.negative == 1 && outcome.zero == 2);
    fixture_destroy(&fixture);
}

BACKEND_TEST(phases, update_switches_to_another_array)
{
    Random random = {6};
    TestMatrix matrix = filled_grid(4, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
    fixture_factorize(&fixture);
    matrix_fill(&matrix, SDS_SPD, &random);
    Buffer other = buffer_create(memory_of(backend), SDS_FLOAT64, matrix.values, matrix.nnz);
    ASSERT_OK(sds_update(fixture.solver, other.data));
    ASSERT_OK(sds_refactorize(fixture.solver));
    fixture_check(&fixture, &random);
    fixture_destroy(&fixture);
    buffer_destroy(&other);
}
