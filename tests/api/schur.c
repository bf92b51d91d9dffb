/* The Schur complement, and its two half solves. */
#include "api/ensemble.h"

static double *get_schur(const Ensemble *ensemble, int64_t gap, SDSStatus wanted)
{
    const int64_t k = ensemble->kind.schur_count, columns = k * ensemble->kind.members;
    Buffer buffer =
        ensemble_buffer(ensemble, TEST_ARRAY(double, columns *(k + gap)), columns * (k + gap));
    const SDSStatus status = sds_get_schur(ensemble->solver, buffer.data, gap > 0 ? k + gap : 0);
    cr_assert_eq(status, wanted, "%s (%s): %s", sds_status_name(status), sds_error_message(),
                 ensemble->label);
    double *s = buffer_read(&buffer);
    for (int64_t j = 0; j < columns; j++) {
        cr_assert(gap == 0 || s[j * (k + gap) + k] == 0);
        memmove(s + j * k, s + j * (k + gap), k * sizeof *s);
    }
    buffer_destroy(&buffer);
    return s;
}

/* For v in the order of `rows`: inverse(A11) v1, and then v2 - A21 times that. */
static double *eliminate(Dense a, Dense inverse, const double *v)
{
    double *result = TEST_ARRAY(double, a.n);
    memcpy(result, dense_times(inverse, v), inverse.n * sizeof *result);
    const double *product = dense_times(a, result);
    for (int32_t i = inverse.n; i < a.n; i++)
        result[i] = v[i] - product[i];
    return result;
}

static void check_schur(const Ensemble *ensemble, int32_t member, const double *s)
{
    const int64_t k = ensemble->kind.schur_count, first = ensemble->n - k;
    const Dense whole = ensemble_dense(ensemble, member),
                a = dense_block(whole, ensemble->rows, ensemble->n);
    const Dense inverse = dense_inverse(dense_block(whole, ensemble->rows, (int32_t)first));
    double *wanted = TEST_ARRAY(double, k *k + 1), *got = TEST_ARRAY(double, k *k + 1),
           *column = TEST_ARRAY(double, a.n);
    for (int64_t j = 0; j < k; j++) {
        for (int32_t i = 0; i < a.n; i++)
            column[i] = (double)*dense_at(a, i, first + j);
        memcpy(wanted + j * k, eliminate(a, inverse, column) + first, k * sizeof *wanted);
        for (int64_t i = 0; i < j; i++)
            cr_assert_eq(s[(member * k + j) * k + i], s[(member * k + i) * k + j]);
    }
    memcpy(got, s + member * k * k, k * k * sizeof *got);
    got[k * k] = wanted[k * k] =
        dense_norm(a); /* The error is not smaller where S has cancelled. */
    assert_close(ensemble, member, "the Schur complement", got, wanted, k * k + 1);
}

/* The expansion must give the x whose Schur rows are those that it gets. */
static void check_halves(const Ensemble *ensemble, Random *random)
{
    const int64_t n = ensemble->n, k = ensemble->kind.schur_count, first = n - k,
                  count = 1 + random_below(random, 5);
    const int64_t columns = count * ensemble->kind.members;
    const double *b = random_values(columns * n, random),
                 *tails = random_values(columns * k, random);
    double *y = ensemble_run(ensemble, SDS_PHASE_CONDENSATION, b, count, SDS_OK, random),
           *mixed = TEST_ARRAY(double, columns *n);
    memcpy(mixed, y, columns * n * sizeof *y);
    for (int64_t c = 0; c < columns; c++)
        memcpy(mixed + c * n + first, tails + c * k, k * sizeof *y);
    const double *x = ensemble_run(ensemble, SDS_PHASE_EXPANSION, mixed, count, SDS_OK, random);

    for (int32_t member = 0; member < ensemble->kind.members; member++) {
        const Dense whole = ensemble_dense(ensemble, member),
                    a = dense_block(whole, ensemble->rows, ensemble->n);
        const Dense inverse = dense_inverse(dense_block(whole, ensemble->rows, (int32_t)first));
        for (int64_t c = member * count; c < (member + 1) * count; c++) {
            double *v = TEST_ARRAY(double, n), *got = TEST_ARRAY(double, n),
                   *tail = TEST_ARRAY(double, n);
            for (int64_t i = 0; i < n; i++)
                v[i] = b[c * n + ensemble->rows[i]];
            double *wanted = eliminate(a, inverse, v);
            memcpy(y + c * n, wanted, first * sizeof *y); /* Only the Schur rows are promised. */
            assert_close(ensemble, member, "the condensed b", y + c * n, wanted, n);

            memcpy(tail + first, tails + c * k, k * sizeof *tail);
            const double *coupling = dense_times(a, tail);
            for (int64_t i = 0; i < n; i++) {
                v[i] -= coupling[i];
                got[i] = x[c * n + ensemble->rows[i]];
            }
            memcpy(tail, dense_times(inverse, v), first * sizeof *tail);
            assert_close(ensemble, member, "the expanded x", got, tail, n);
        }
    }
}

static void check_all(const Ensemble *ensemble, Random *random)
{
    const int32_t first = ensemble->n - ensemble->kind.schur_count;
    const int64_t *inertia = ensemble_integers(ensemble, "inertia", 3L * ensemble->kind.members);
    const double *s = get_schur(ensemble, random_below(random, 2), SDS_OK);
    for (int32_t member = 0; member < ensemble->kind.members; member++, inertia += 3) {
        const int64_t negative = dense_negative_eigenvalues(
            dense_block(ensemble_dense(ensemble, member), ensemble->rows, first), random);
        cr_assert(inertia[0] == first - negative && inertia[1] == negative && inertia[2] == 0, "%s",
                  ensemble->label);
        check_schur(ensemble, member, s);
    }
    check_halves(ensemble, random);
}

BACKEND_TEST(schur, matches_a_dense_reference)
{
    Random random = {1};
    for (int draw = 0; draw < draws_for(backend, 150); draw++) {
        Ensemble ensemble =
            ensemble_draw(backend, backend == SDS_BACKEND_CPU ? 10 : 3, true, &random);
        check_all(&ensemble, &random);
        ensemble_destroy(&ensemble);
    }
}

static Ensemble with_rows(TestMatrix pattern, EnsembleKind kind, const int32_t *rows,
                          Random *random)
{
    Ensemble ensemble = ensemble_create(pattern, kind, random);
    memcpy(ensemble.rows, rows, pattern.n * sizeof *rows);
    ASSERT_OK(sds_set_param(ensemble.solver, "schur_rows", SDS_INT32,
                            rows + pattern.n - kind.schur_count, kind.schur_count));
    ASSERT_OK(sds_analyze(ensemble.solver));
    return ensemble;
}

static void set_entries(Ensemble *ensemble, int32_t member, const double lower[4][4])
{
    TestMatrix *matrix = &ensemble->matrices[member];
    for (int32_t e = 0; e < matrix->nnz; e++)
        matrix->values[e] = lower[matrix->rows[e]][matrix->columns[e]];
    ensemble->delta_w[member] = ensemble->delta_c[member] = 0;
    ensemble_update(ensemble);
}

/* A static factor of the first would need a shift, which would show in S's tenth digit. */
static const double zero_diagonal[4][4] = {{0}, {2, 0}, {4, 6, 0}, {2, 0, 1, 0}};
static const double singular_block[4][4] = {{1}, {2, 4}, {1, 0, 3}, {0, 1, 1, 5}};

BACKEND_TEST(schur, is_exact_where_the_checks_shift)
{
    Random random = {2};
    const EnsembleKind kind = {backend, SDS_INDEFINITE, .memory = memory_of(backend), .members = 1,
                               .schur_count = 2};
    Ensemble ensemble = with_rows(matrix_dense(4), kind, (int32_t[]){0, 1, 3, 2}, &random);
    set_entries(&ensemble, 0, zero_diagonal);
    ASSERT_OK(sds_factorize(ensemble.solver));
    assert_inertia(ensemble.solver, 1, 1, 0);
    cr_assert_arr_eq(get_schur(&ensemble, 0, SDS_OK), ((double[]){0, -5, -5, -24}),
                     4 * sizeof(double));
    cr_assert_float_eq(get_real(ensemble.solver, "log_det"), log(4), 1e-14);
    ensemble_destroy(&ensemble);
}

BACKEND_TEST(schur, zeros_on_its_own_diagonal_need_no_pivoting)
{
    Random random = {3};
    const EnsembleKind kind = {backend, SDS_INDEFINITE, .memory = memory_of(backend), .members = 1,
                               .schur_count = 2};
    Ensemble ensemble = with_rows(matrix_dense(4), kind, (int32_t[]){0, 1, 2, 3}, &random);
    set_entries(&ensemble, 0, (const double[4][4]){{4}, {1, -3}, {1, 0, 0}, {0, 2, 0, 0}});
    ASSERT_OK(sds_factorize(ensemble.solver));
    check_all(&ensemble, &random);
    cr_assert_eq(get_integer(ensemble.solver, "pivoted"), 0);
    ensemble_destroy(&ensemble);
}

BACKEND_TEST(schur, a_singular_block_is_an_error_of_its_member_alone)
{
    for (SDSStructure structure = SDS_SPD; structure <= SDS_INDEFINITE; structure++)
        for (int32_t members = 1; members <= 9; members += 8) {
            Random random = {4};
            const EnsembleKind kind = {backend, structure, .memory = memory_of(backend),
                                       .members = members, .schur_count = 2};
            Ensemble ensemble = with_rows(matrix_dense(4), kind, (int32_t[]){0, 1, 2, 3}, &random);
            set_entries(&ensemble, 0, singular_block);
            ASSERT_OK(sds_factorize(ensemble.solver));
            cr_assert_arr_eq(ensemble_integers(&ensemble, "inertia", 3L * members),
                             ((int64_t[]){1, 0, 1}), 3 * sizeof(int64_t));
            const SDSStatus refusal =
                structure == SDS_INDEFINITE ? SDS_ERROR_SINGULAR : SDS_ERROR_FAILED_FACTOR;
            const double *s = get_schur(&ensemble, 0, refusal);
            cr_assert_not_null(
                strstr(sds_error_message(), structure == SDS_INDEFINITE
                                                ? "eliminated block, which is singular"
                                                : "pivot of column"));
            if (members > 1) {
                assert_all_nan(s, 4);
                check_schur(&ensemble, 8, s);
            }
            ensemble_run(&ensemble, SDS_PHASE_CONDENSATION, random_values(4L * members, &random), 1,
                         refusal, &random);
            ensemble_refill(&ensemble, 0, &random);
            ensemble_update(&ensemble);
            ASSERT_OK(sds_refactorize(ensemble.solver));
            check_all(&ensemble, &random);
            ensemble_destroy(&ensemble);
        }
}

BACKEND_TEST(schur, takes_any_ordering_and_every_row)
{
    Random random = {5};
    for (int32_t count = 3; count <= 40; count += 37) {
        const EnsembleKind kind = {backend, SDS_SYMMETRIC, .memory = memory_of(backend),
                                   .members = 1, .schur_count = count};
        Ensemble ensemble = ensemble_create(matrix_grid(8, 5, 1), kind, &random);
        int32_t order[40];
        random_permutation(&random, 40, order);
        const char *const methods[] = {"nd", "metis", "amd", "natural", NULL};
        for (size_t k = 0; k < sizeof methods / sizeof *methods; k++) {
            if (methods[k])
                set_text(ensemble.solver, "reordering_alg", methods[k]);
            else
                ASSERT_OK(sds_set_param(ensemble.solver, "user_perm", SDS_INT32, order, 40));
            ASSERT_OK(sds_execute(ensemble.solver, SDS_PHASE_REORDERING, NULL));
            ASSERT_OK(sds_execute(ensemble.solver, SDS_PHASE_SYMBOLIC_FACTORIZATION, NULL));
            ASSERT_OK(sds_factorize(ensemble.solver));
            const int64_t *perm = ensemble_integers(&ensemble, "perm", 40);
            for (int32_t i = 40 - count; i < 40; i++)
                cr_assert_eq(perm[i], ensemble.rows[i]);
            check_all(&ensemble, &random);
        }
        ensemble_destroy(&ensemble);
    }
}

BACKEND_TEST(schur, misuse_is_named_and_leaves_the_solver_usable)
{
    Random random = {6};
    const EnsembleKind kind = {backend, SDS_SYMMETRIC, .memory = memory_of(backend), .members = 1,
                               .schur_count = 2};
    Ensemble ensemble = ensemble_create(matrix_path(5), kind, &random);
    SDSSolver *solver = ensemble.solver;
    Buffer s = ensemble_buffer(&ensemble, NULL, 9);
    ASSERT_FAILS(sds_set_param(solver, "schur_rows", SDS_INT32, (int32_t[]){1, 5}, 2),
                 SDS_ERROR_ARGUMENT, "schur_rows[1] is 5");
    ASSERT_FAILS(sds_set_param(solver, "schur_rows", SDS_INT64, (int64_t[]){3, 0, 3}, 3),
                 SDS_ERROR_ARGUMENT, "repeats a row: [0] and [2]");
    ASSERT_FAILS(sds_set_param(solver, "schur_rows", SDS_INT32, (int32_t[6]){0}, 6),
                 SDS_ERROR_ARGUMENT, "at most n = 5");
    ASSERT_FAILS(sds_get_schur(solver, s.data, 0), SDS_ERROR_STATE, "call sds_factorize first");
    set_real(solver, "static_shift", 1e-8);
    ASSERT_OK(sds_factorize(solver));
    set_real(solver, "static_shift", 0);
    ASSERT_FAILS(sds_get_schur(solver, s.data, 0), SDS_ERROR_STATE,
                 "static_shift has changed this one");
    ASSERT_OK(sds_factorize(solver));
    ASSERT_FAILS(sds_get_schur(solver, NULL, 0), SDS_ERROR_ARGUMENT, "s is NULL");
    ASSERT_FAILS(sds_get_schur(solver, s.data, 1), SDS_ERROR_ARGUMENT, "lds is 1");
    ASSERT_FAILS(sds_solve(solver, s.data, s.data, 1, 0, 0), SDS_ERROR_STATE,
                 "SDS_PHASE_CONDENSATION");
    ASSERT_FAILS(sds_get_inverse(solver, s.data, NULL), SDS_ERROR_STATE, "schur_rows is set");
    check_all(&ensemble, &random);

    ASSERT_OK(sds_set_param(solver, "schur_rows", SDS_INT32, ensemble.rows, 1));
    ASSERT_FAILS(sds_get_schur(solver, s.data, 0), SDS_ERROR_STATE, "schur_rows has changed");
    ASSERT_FAILS(sds_factorize(solver), SDS_ERROR_STATE, "schur_rows has changed");
    ASSERT_OK(sds_set_param(solver, "schur_rows", SDS_INT32, NULL, 0));
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_FAILS(sds_get_schur(solver, s.data, 0), SDS_ERROR_STATE, "set schur_rows");
    ensemble_run(&ensemble, SDS_PHASE_SOLVE, random_values(5, &random), 1, SDS_OK, &random);
    buffer_destroy(&s);
    ensemble_destroy(&ensemble);
}

/* As for a scenario that does not touch the first stage. The block [0 1; 1 0] needs pivoting. */
BACKEND_TEST(schur, its_rows_may_be_empty)
{
    enum { COUNT = 60 };
    const int32_t row = 1, column = 0;
    const SDSMatrix matrix = {
        sizeof matrix, COUNT + 2,    1,         &row,      &column,
        &(double){1},  SDS_TRIPLETS, SDS_LOWER, SDS_INT32, .value_type = SDS_FLOAT64};
    int32_t rows[COUNT];
    for (int32_t k = 0; k < COUNT; k++)
        rows[k] = k + 2;
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&matrix, SDS_INDEFINITE, backend, NULL, &solver));
    ASSERT_OK(sds_set_param(solver, "schur_rows", SDS_INT32, rows, COUNT));
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    double *s = random_values((int64_t)COUNT * COUNT, &(Random){7});
    ASSERT_OK(sds_get_schur(solver, s, 0));
    assert_inertia(solver, 1, 1, 0);
    for (int32_t k = 0; k < COUNT * COUNT; k++)
        cr_assert_eq(s[k], 0);
    sds_destroy(solver);
}

/* Scaled together with the large entry, the block's tiny diagonal would pass for stable pivots. */
BACKEND_TEST(schur, its_rows_do_not_spoil_the_scaling_of_the_block)
{
    const int32_t rows[] = {0, 1, 1, 2, 2}, columns[] = {0, 0, 1, 1, 2};
    const double p = -3e-8, q = 0.79, r = -1.8e-4, values[] = {p, q, r, 1.1e8, 1};
    const SDSMatrix matrix = {sizeof matrix,
                              3,
                              5,
                              rows,
                              columns,
                              values,
                              SDS_TRIPLETS,
                              SDS_LOWER,
                              SDS_INT32,
                              .value_type = SDS_FLOAT64};
    double x[] = {0.54, -0.42, 0};
    const double wanted[] = {(r * x[0] - q * x[1]) / (p * r - q * q),
                             (p * x[1] - q * x[0]) / (p * r - q * q)};
    const SDSVectors vectors = {sizeof vectors, x, x, .count = 1};
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(&matrix, SDS_INDEFINITE, backend, NULL, &solver));
    set_integer(solver, "schur_rows", 2);
    set_text(solver, "reordering_alg", "natural");
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_execute(solver, SDS_PHASE_CONDENSATION, &vectors));
    x[2] = 0;
    ASSERT_OK(sds_execute(solver, SDS_PHASE_EXPANSION, &vectors));
    cr_assert_lt(relative_difference(x, wanted, 2), 1e-14);
    sds_destroy(solver);
}
