/* Batches of matrices with one pattern. */
#include <sds/profile.h>

#include "api/ensemble.h"
#include "support/random_tuning.h"

static void assert_solved(const Ensemble *ensemble, int32_t member, const double *x,
                          const double *b, int64_t count)
{
    const Dense inverse = dense_inverse(ensemble_dense(ensemble, member));
    for (int64_t k = member * count; k < (member + 1) * count; k++)
        assert_close(ensemble, member, "x", x + k * ensemble->n,
                     dense_times(inverse, b + k * ensemble->n), ensemble->n);
}

static void check_all(const Ensemble *ensemble, Random *random)
{
    const int64_t members = ensemble->kind.members, count = 1 + random_below(random, 6);
    const int64_t *info = ensemble_integers(ensemble, "info", members);
    const int64_t *inertia = ensemble_integers(ensemble, "inertia", 3 * members);
    const double *b = random_values(members * count * ensemble->n, random);
    const double *x = ensemble_run(ensemble, SDS_PHASE_SOLVE, b, count, SDS_OK, random);
    for (int32_t member = 0; member < members; member++, inertia += 3) {
        const int64_t negative =
            dense_negative_eigenvalues(ensemble_dense(ensemble, member), random);
        cr_assert(info[member] == 0 && inertia[0] == ensemble->n - negative &&
                      inertia[1] == negative && inertia[2] == 0,
                  "member %d: %s", member, ensemble->label);
        assert_solved(ensemble, member, x, b, count);
    }
}

static EnsembleKind kind_of(SDSBackend backend, SDSStructure structure, int32_t members)
{
    return (EnsembleKind){backend, structure, .memory = memory_of(backend), .members = members};
}

BACKEND_TEST(ubatch, members_match_dense_references_under_any_mask)
{
    Random random = {1};
    for (int draw = 0; draw < draws_for(backend, 90); draw++) {
        Ensemble ensemble =
            ensemble_draw(backend, backend == SDS_BACKEND_CPU ? 19 : 4, false, &random);
        check_all(&ensemble, &random);
        int32_t *mask = TEST_ARRAY(int32_t, ensemble.kind.members);
        for (int32_t member = 0; member < ensemble.kind.members; member++)
            if ((mask[member] = random_below(&random, 2)))
                ensemble_refill(&ensemble, member, &random);
        ensemble_update(&ensemble);
        ensemble_select(&ensemble, mask);
        ASSERT_OK(sds_refactorize(ensemble.solver));
        ensemble_select(&ensemble, NULL);
        if (draw % 3 == 0 && ensemble.kind.structure != SDS_INDEFINITE) {
            set_integer(ensemble.solver, "ir_n_steps", 3);
            set_real(ensemble.solver, "ir_tol",
                     draw % 2 == 0                       ? 0
                     : ensemble.kind.type == SDS_FLOAT32 ? 1e-6
                                                         : 1e-14);
        }
        check_all(&ensemble, &random);
        ensemble_destroy(&ensemble);
    }
}

BACKEND_TEST(ubatch, a_members_bits_depend_on_no_other_member)
{
    for (SDSStructure structure = SDS_SPD; structure <= SDS_INDEFINITE; structure++) {
        Random random = {2};
        EnsembleKind kind = kind_of(backend, structure, 9);
        kind.is_hard = structure == SDS_INDEFINITE;
        Ensemble ensemble = ensemble_create(matrix_random(45, 3, &random), kind, &random);
        const int64_t n = ensemble.n;
        double *b = random_values(9 * n, &random);
        ASSERT_OK(sds_factorize(ensemble.solver));
        const double *before = ensemble_run(&ensemble, SDS_PHASE_SOLVE, b, 1, SDS_OK, &random);

        /* Member 0 moves to the last place, among others of which one fails. */
        ensemble.matrices[8] = matrix_copy(ensemble.matrices);
        ensemble.delta_w[8] = ensemble.delta_w[0];
        ensemble.delta_c[8] = ensemble.delta_c[0];
        memcpy(b + 8 * n, b, n * sizeof *b);
        for (int32_t member = 0; member < 8; member++)
            ensemble_refill(&ensemble, member, &random);
        ensemble.matrices[7].values[3] = NAN;
        ensemble_update(&ensemble);
        ASSERT_OK(sds_factorize(ensemble.solver));
        cr_assert_neq(ensemble_integers(&ensemble, "info", 9)[7], 0);
        const double *after =
            ensemble_run(&ensemble, SDS_PHASE_SOLVE, b, 1, SDS_ERROR_FAILED_FACTOR, &random);
        cr_assert_arr_eq(after + 8 * n, before, n * sizeof *after);
        ensemble_destroy(&ensemble);
    }
}

BACKEND_TEST(ubatch, inertia_is_corrected_for_the_failed_members_alone)
{
    for (int variant = 0; variant < 4; variant++) {
        Random random = {3};
        EnsembleKind kind = kind_of(backend, SDS_SPD, 10);
        kind.memory = variant & 1 ? SDS_HOST : kind.memory;
        Ensemble ensemble = ensemble_create(matrix_grid(6, 5, 1), kind, &random);
        SDSSolver *solver = ensemble.solver;
        const int64_t n = ensemble.n;
        set_integer(solver, "checked", variant / 2);
        ensemble.matrices[2].values[11] = ensemble.matrices[9].values[4] = -40;
        ensemble_update(&ensemble);
        ASSERT_OK(sds_factorize(solver));
        const int64_t *info = ensemble_integers(&ensemble, "info", 10);
        int64_t first = 0;
        ASSERT_OK(sds_get_info(solver, &first));
        cr_assert(first == 12 && info[2] == 12 && info[9] == 5);

        const double *b = random_values(10 * n, &random);
        const double *x =
            ensemble_run(&ensemble, SDS_PHASE_SOLVE, b, 1, SDS_ERROR_FAILED_FACTOR, &random);
        cr_assert_not_null(strstr(sds_error_message(), "member 2 of the batch"));
        const int64_t *status = ensemble_integers(&ensemble, "ubatch_status", 10);
        const double *log_det = ensemble_reals(&ensemble, "log_det", 10);
        int32_t mask[10];
        for (int32_t member = 0; member < 10; member++) {
            mask[member] = member == 2 || member == 9;
            cr_assert_eq(status[member], mask[member] ? SDS_ERROR_FAILED_FACTOR : SDS_OK);
            cr_assert_eq(isnan(log_det[member]) != 0, mask[member]);
            if (mask[member])
                assert_all_nan(x + member * n, n);
            else
                assert_solved(&ensemble, member, x, b, 1);
            ensemble.delta_w[member] += 64 * mask[member];
        }
        ensemble_update(&ensemble);
        ensemble_select(&ensemble, mask);
        ASSERT_OK(sds_refactorize(solver));
        x = ensemble_run(&ensemble, SDS_PHASE_SOLVE, b, 1, SDS_OK, &random);
        cr_assert_arr_eq(x + 3 * n, b + 3 * n, 6 * n * sizeof *x,
                         "members outside the mask are left alone");
        ensemble_select(&ensemble, NULL);
        check_all(&ensemble, &random);
        ensemble_destroy(&ensemble);
    }
}

BACKEND_TEST(ubatch, singular_members_and_bad_columns_fail_alone)
{
    Random random = {4};
    EnsembleKind kind = kind_of(backend, SDS_INDEFINITE, 4);
    kind.memory = SDS_HOST;
    Ensemble ensemble = ensemble_create(matrix_dense(5), kind, &random);
    for (int32_t e = 0; e < ensemble.nnz; e++)
        ensemble.matrices[1].values[e] = 1;
    ensemble.delta_w[1] = ensemble.delta_c[1] = 0;
    ensemble_update(&ensemble);
    ASSERT_OK(sds_factorize(ensemble.solver));
    cr_assert_arr_eq(ensemble_integers(&ensemble, "inertia", 12) + 3, ((int64_t[]){1, 0, 4}),
                     3 * sizeof(int64_t));
    cr_assert_arr_eq(ensemble_integers(&ensemble, "ubatch_inertia_check", 4),
                     ((int64_t[]){SDS_CONFIRMED, SDS_BORDERLINE, SDS_CONFIRMED, SDS_CONFIRMED}),
                     4 * sizeof(int64_t));
    cr_assert_str_eq(get_text(ensemble.solver, "inertia_check"), "borderline");

    double *b = random_values(20, &random);
    b[17] = INFINITY;
    const double *x = ensemble_run(&ensemble, SDS_PHASE_SOLVE, b, 1, SDS_ERROR_SINGULAR, &random);
    cr_assert_arr_eq(ensemble_integers(&ensemble, "ubatch_status", 4),
                     ((int64_t[]){SDS_OK, SDS_ERROR_SINGULAR, SDS_OK, SDS_ERROR_ARGUMENT}),
                     4 * sizeof(int64_t));
    const double *error = ensemble_reals(&ensemble, "backward_error", 4);
    for (int32_t member = 0; member < 4; member += 2) {
        assert_solved(&ensemble, member, x, b, 1);
        cr_assert_leq(error[member], 1e-13);
        assert_all_nan(x + 5L * (member + 1), 5);
    }
    ensemble_destroy(&ensemble);
}

BACKEND_TEST(ubatch, products_and_duplicates_are_each_members_own)
{
    Random random = {5};
    TestMatrix pattern = matrix_random(20, 2, &random);
    matrix_add(&pattern, pattern.rows[pattern.nnz - 1], pattern.columns[pattern.nnz - 1], 0);
    Ensemble ensemble = ensemble_create(pattern, kind_of(backend, SDS_SYMMETRIC, 5), &random);
    const double *b = random_values(200, &random);
    Buffer x = ensemble_buffer(&ensemble, b, 200),
           y = ensemble_buffer(&ensemble, TEST_ARRAY(double, 200), 200);
    ASSERT_OK(sds_multiply(ensemble.solver, y.data, 1, x.data, 2, 0, 0));
    for (int64_t k = 0; k < 10; k++)
        assert_close(&ensemble, (int32_t)k / 2, "the product", buffer_read(&y) + 20 * k,
                     dense_times(ensemble_dense(&ensemble, (int32_t)k / 2), b + 20 * k), 20);
    ASSERT_OK(sds_factorize(ensemble.solver));
    check_all(&ensemble, &random);
    buffer_destroy(&x);
    buffer_destroy(&y);
    ensemble_destroy(&ensemble);
}

Test(ubatch, threads_change_no_bit_of_interleaved_members)
{
    const double *first = NULL;
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        Random random = {6};
        SDSTuning tuning = automatic_tuning();
        tuning.threads = threads;
        tuning.cpu_parallel_min_us = 0;
        EnsembleKind kind = kind_of(SDS_BACKEND_CPU, SDS_SYMMETRIC, 37);
        kind.tuning = &tuning;
        Ensemble ensemble = ensemble_create(matrix_grid(5, 5, 1), kind, &random);
        ASSERT_OK(sds_factorize(ensemble.solver));
        const double *x = ensemble_run(&ensemble, SDS_PHASE_SOLVE, random_values(37L * 25, &random),
                                       1, SDS_OK, &random);
        first = first ? first : x;
        cr_assert_arr_eq(x, first, 37L * 25 * sizeof *x);
        ensemble_destroy(&ensemble);
    }
}

CUDA_TEST(ubatch, a_graph_follows_the_mask_and_the_deltas)
{
    for (int checked = 0; checked < 2; checked++) {
        Random random = {7};
        Ensemble ensemble =
            ensemble_create(matrix_grid(7, 6, 1), kind_of(backend, SDS_SYMMETRIC, 3), &random);
        void *stream = stream_create();
        ASSERT_OK(sds_set_param(ensemble.solver, "stream", SDS_POINTER, (void *)&stream, 1));
        set_integer(ensemble.solver, "checked", checked);
        set_integer(ensemble.solver, "check_steps", 3);
        const int64_t n = ensemble.n;
        const double *b = random_values(3 * n, &random);
        Buffer x = ensemble_buffer(&ensemble, b, 3 * n);
        Buffer y = ensemble_buffer(&ensemble, TEST_ARRAY(double, 3 * n), 3 * n);
        ASSERT_OK(sds_multiply(ensemble.solver, y.data, 1, x.data, 0, 0, 0));
        set_integer(ensemble.solver, "ir_n_steps", 2);
        ensemble_select_only(&ensemble, 0);
        capture_begin(stream);
        ASSERT_OK(sds_refactorize(ensemble.solver));
        ASSERT_OK(sds_solve(ensemble.solver, x.data, x.data, 1, 0, 0));
        ASSERT_OK(sds_multiply(ensemble.solver, y.data, 1, x.data, 1, 0, 0));
        ASSERT_FAILS(sds_set_param(ensemble.solver, "ubatch_mask", SDS_INT32, NULL, 0),
                     SDS_ERROR_STATE, "capture");
        void *graph = capture_end(stream);
        ASSERT_FAILS(sds_set_param(ensemble.solver, "pivot_sign", SDS_INT32, NULL, 0),
                     SDS_ERROR_STATE, "pivot_sign cannot change");

        ensemble_refill(&ensemble, 2, &random);
        ensemble_update(&ensemble);
        ensemble_select(&ensemble, (int32_t[]){0, 1, 1});
        graph_launch(graph, stream);
        stream_wait(stream);
        cr_assert_arr_eq(buffer_read(&x), b, n * sizeof *b);
        assert_solved(&ensemble, 1, buffer_read(&x), b, 1);
        assert_solved(&ensemble, 2, buffer_read(&x), b, 1);
        cr_assert_arr_eq(buffer_read(&y), TEST_ARRAY(double, n), n * sizeof *b);
        cr_assert_lt(relative_difference(buffer_read(&y) + n, b + n, 2 * n), 1e-12);
        cr_assert_lt(ensemble_reals(&ensemble, "backward_error", 3)[2], 1e-14);
        const SDSOutcome *addresses[3];
        ASSERT_OK(sds_get_param(ensemble.solver, "outcome", SDS_POINTER, (void *)addresses, 3));
        for (int member = 0; member < 3; member++) {
            SDSOutcome outcome;
            device_copy(&outcome, addresses[member], sizeof outcome);
            cr_assert_eq(outcome.info, member == 0 ? -2 : 0);
            cr_assert_eq(outcome.solve_check,
                         member > 0 && checked ? SDS_CONFIRMED : SDS_UNCHECKED);
        }
        graph_destroy(graph);
        buffer_destroy(&y);
        buffer_destroy(&x);
        ensemble_destroy(&ensemble);
        stream_destroy(stream);
    }
}

/* Each member is [1 0; 0 -2], with the first entry in two pieces. */
BACKEND_TEST(ubatch, a_member_that_is_left_out_may_hold_other_values_meanwhile)
{
    const int32_t rows[] = {0, 0, 1};
    double values[] = {0.5, 0.5, -2, 0.5, 0.5, -2, 0.5, 0.5, -2}, x[] = {1, 1, 1, 1, 1, 1};
    const SDSMatrix matrix = {sizeof matrix,
                              2,
                              3,
                              rows,
                              rows,
                              values,
                              SDS_TRIPLETS,
                              SDS_LOWER,
                              SDS_INT32,
                              .value_type = SDS_FLOAT64};
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&matrix, SDS_INDEFINITE, backend, NULL, &solver));
    set_integer(solver, "ubatch_size", 3);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    values[5] = 7;
    ASSERT_OK(sds_set_param(solver, "ubatch_mask", SDS_INT32, (int32_t[]){1, 0, 1}, 3));
    ASSERT_OK(sds_refactorize(solver));
    double log_det[3];
    int64_t inertia[9];
    ASSERT_OK(sds_get_param(solver, "log_det", SDS_FLOAT64, log_det, 3));
    cr_assert(fabs(log_det[2] - log(2)) < 1e-15 && isnan(log_det[1]));
    ASSERT_OK(sds_get_param(solver, "perm_row", SDS_INT32, (int32_t[6]){0}, 6));
    ASSERT_OK(sds_get_param(solver, "inertia", SDS_INT64, inertia, 9));
    cr_assert(inertia[3] == 1 && inertia[4] == 1);
    values[5] = -2;
    ASSERT_OK(sds_set_param(solver, "ubatch_mask", SDS_INT32, NULL, 0));
    ASSERT_OK(sds_solve(solver, x, x, 1, 0, 0));
    cr_assert(x[2] == 1 && x[3] == -0.5);
    sds_destroy(solver);
}

BACKEND_TEST(ubatch, misuse_is_named_and_leaves_the_solver_usable)
{
    Random random = {8};
    Ensemble ensemble =
        ensemble_create(matrix_path(6), kind_of(backend, SDS_SYMMETRIC, 3), &random);
    SDSSolver *solver = ensemble.solver;
    ASSERT_FAILS(sds_set_param(solver, "ubatch_size", SDS_TEXT, "0", 0), SDS_ERROR_ARGUMENT,
                 "ubatch_size is 0");
    ASSERT_FAILS(sds_set_param(solver, "ubatch_size", SDS_TEXT, "65536", 0), SDS_ERROR_TOO_LARGE,
                 "65535");
    ASSERT_FAILS(sds_set_param(solver, "ubatch_size", SDS_TEXT, "2", 0), SDS_ERROR_STATE,
                 "after the first analysis");
    ASSERT_FAILS(sds_set_param(solver, "ubatch_mask", SDS_INT32, (int32_t[]){1, 2, 0}, 3),
                 SDS_ERROR_ARGUMENT, "ubatch_mask[1] is 2");
    ASSERT_FAILS(sds_set_param(solver, "ubatch_mask", SDS_INT32, (int32_t[]){1}, 1),
                 SDS_ERROR_ARGUMENT, "takes 3 values");
    ASSERT_FAILS(sds_set_param(solver, "delta_w", SDS_FLOAT64, (double[]){1, 2}, 2),
                 SDS_ERROR_ARGUMENT, "takes 1 or 3 values");
    ASSERT_FAILS(sds_set_param(solver, "delta_c", SDS_FLOAT64, (double[]){1, -2, 3}, 3),
                 SDS_ERROR_ARGUMENT, "-2");
    cr_assert_arr_eq(ensemble_reals(&ensemble, "delta_c", 3), ensemble.delta_c, 3 * sizeof(double));

    ensemble_select_only(&ensemble, 1);
    ASSERT_OK(sds_factorize(solver));
    SDSInertia inertia = {.size = sizeof inertia};
    ASSERT_OK(sds_get_inertia(solver, &inertia));
    cr_assert_eq(inertia.negative,
                 dense_negative_eigenvalues(ensemble_dense(&ensemble, 1), &random));
    set_integer(solver, "scaling", 1);
    ASSERT_FAILS(sds_factorize(solver), SDS_ERROR_STATE, "scaling has changed");
    ensemble_select(&ensemble, NULL);
    ASSERT_FAILS(sds_get_inertia(solver, &inertia), SDS_ERROR_STATE, "selects 3");
    ASSERT_FAILS(sds_get_param(solver, "info", SDS_INT64, &(int64_t){0}, 1), SDS_ERROR_ARGUMENT,
                 "has 3 values");
    ensemble_run(&ensemble, SDS_PHASE_SOLVE, random_values(18, &random), 1, SDS_ERROR_STATE,
                 &random);
    cr_assert_not_null(strstr(sds_error_message(), "member 0"));
    SDSProfile *profile = NULL;
    ASSERT_FAILS(sds_profile(solver, SDS_PHASE_FACTORIZATION, NULL, &profile),
                 SDS_ERROR_NOT_SUPPORTED, "ubatch_size");
    ASSERT_OK(sds_factorize(solver));
    check_all(&ensemble, &random);
    ensemble_destroy(&ensemble);
}
