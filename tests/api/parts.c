/* The parts of a solve, and the copies of L and D. */
#include "api/ensemble.h"

/* P A P' = L D L', as the results give it. */
typedef struct {
    int32_t *order;
    Dense l, d;
} Copy;

static Copy copy_of(const Ensemble *ensemble, int32_t member)
{
    const int32_t n = ensemble->n;
    ensemble_select_only(ensemble, member);
    const int64_t count = get_integer(ensemble->solver, "l_nnz"),
                  *start = ensemble_integers(ensemble, "l_offsets", n + 1);
    const int64_t *row = ensemble_integers(ensemble, "l_rows", count);
    const double *value = ensemble_reals(ensemble, "l_values", count),
                 *d = ensemble_reals(ensemble, "d_values", 2L * n);
    const int64_t *order =
        ensemble_integers(ensemble, "perm_row", (int64_t)n * ensemble->kind.members) +
        (int64_t)member * n;
    ensemble_select(ensemble, NULL);
    const Copy copy = {TEST_ARRAY(int32_t, n), dense_zeros(n), dense_zeros(n)};
    cr_assert(start[0] == 0 && start[n] == count);
    for (int32_t j = 0; j < n; j++) {
        copy.order[j] = (int32_t)order[j];
        cr_assert(row[start[j]] == j && value[start[j]] == 1);
        for (int64_t e = start[j]; e < start[j + 1]; e++) {
            cr_assert(row[e] < n && (e == start[j] || row[e] > row[e - 1]));
            *dense_at(copy.l, row[e], j) = value[e];
        }
        *dense_at(copy.d, j, j) = d[j];
        if (j + 1 < n)
            *dense_at(copy.d, j + 1, j) = *dense_at(copy.d, j, j + 1) = d[n + j];
    }
    return copy;
}

static Dense transposed(Dense a)
{
    const Dense result = dense_zeros(a.n);
    for (int32_t i = 0; i < a.n; i++)
        for (int32_t j = 0; j < a.n; j++)
            *dense_at(result, j, i) = *dense_at(a, i, j);
    return result;
}

/* In the eliminated columns, which are all that L and D describe. */
static void check_product(const Ensemble *ensemble, int32_t member, Copy copy)
{
    const int64_t n = ensemble->n, columns = n - ensemble->kind.schur_count;
    const Dense a = dense_block(ensemble_dense(ensemble, member), copy.order, ensemble->n);
    double *got = TEST_ARRAY(double, n *n), *wanted = TEST_ARRAY(double, n *n),
           *row = TEST_ARRAY(double, n);
    for (int64_t j = 0; j < columns; j++) {
        for (int64_t i = 0; i < n; i++) {
            row[i] = (double)*dense_at(copy.l, j, i);
            wanted[j * n + i] = (double)*dense_at(a, i, j);
        }
        memcpy(got + j * n, dense_times(copy.l, dense_times(copy.d, row)), n * sizeof *got);
    }
    assert_close(ensemble, member, "L D L'", got, wanted, columns * n);
}

static double *permuted(const int32_t *order, int32_t n, const double *v, bool inverts)
{
    double *result = TEST_ARRAY(double, n);
    for (int32_t k = 0; k < n; k++)
        result[inverts ? order[k] : k] = v[inverts ? k : order[k]];
    return result;
}

static void check_parts(const Ensemble *ensemble, int32_t member, Copy copy, int parts,
                        const double *x, const double *b, int64_t count)
{
    const int32_t n = ensemble->n;
    const Dense forward = dense_inverse(copy.l), diagonal = dense_inverse(copy.d),
                backward = transposed(forward);
    for (int64_t k = member * count; k < (member + 1) * count; k++) {
        const double *v = b + k * n;
        v = parts & SDS_PHASE_PERMUTATION ? permuted(copy.order, n, v, false) : v;
        v = parts & SDS_PHASE_FORWARD ? dense_times(forward, v) : v;
        v = parts & SDS_PHASE_DIAGONAL ? dense_times(diagonal, v) : v;
        v = parts & SDS_PHASE_BACKWARD ? dense_times(backward, v) : v;
        v = parts & SDS_PHASE_INVERSE_PERMUTATION ? permuted(copy.order, n, v, true) : v;
        assert_close(ensemble, member, "x", x + k * n, v, n);
    }
}

BACKEND_TEST(parts, any_sum_applies_the_factors_that_are_copied_out)
{
    Random random = {1};
    for (int draw = 0; draw < draws_for(backend, 120); draw++) {
        Ensemble ensemble =
            ensemble_draw(backend, backend == SDS_BACKEND_CPU ? 10 : 3, draw % 4 == 0, &random);
        const int32_t members = ensemble.kind.members, member = random_below(&random, members);
        const Copy copy = copy_of(&ensemble, member);
        check_product(&ensemble, member, copy);
        for (int turn = 0; turn < 3; turn++) {
            const int parts = (1 + (3 * draw + turn) % 31) * SDS_PHASE_PERMUTATION;
            const int64_t count = 1 + random_below(&random, turn == 0 ? 18 : 2);
            const double *b = random_values(members * count * ensemble.n, &random);
            check_parts(&ensemble, member, copy, parts,
                        ensemble_run(&ensemble, parts, b, count, SDS_OK, &random), b, count);
        }
        ensemble_destroy(&ensemble);
    }
}

BACKEND_TEST(parts, one_after_another_they_solve_without_the_shift_of_the_checks)
{
    Random random = {2};
    TestMatrix matrix = saddle_point(6, 14, &random);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){backend, SDS_INDEFINITE, .ordering = "natural"});
    fixture_factorize(&fixture);
    cr_assert_gt(get_real(fixture.solver, "shift_used"), 0);
    const double *b = random_values(matrix.n, &random);
    Buffer x = buffer_create(memory_of(backend), SDS_FLOAT64, b, matrix.n);
    for (int phase = SDS_PHASE_PERMUTATION; phase <= SDS_PHASE_INVERSE_PERMUTATION; phase *= 2)
        ASSERT_OK(sds_execute(fixture.solver, (SDSPhase)phase,
                              &(SDSVectors){sizeof(SDSVectors), x.data, x.data, .count = 1}));
    cr_assert_lt(relative_difference(buffer_read(&x),
                                     dense_times(dense_inverse(dense_of(&matrix)), b), matrix.n),
                 1e-13);
    buffer_destroy(&x);
    fixture_destroy(&fixture);
}

BACKEND_TEST(parts, refuse_what_is_not_a_factor_of_the_matrix)
{
    Random random = {3};
    const EnsembleKind kind = {backend, SDS_SYMMETRIC, .memory = memory_of(backend), .members = 1};
    Ensemble ensemble = ensemble_create(matrix_path(5), kind, &random);
    SDSSolver *solver = ensemble.solver;
    const double *b = random_values(5, &random);
    ensemble_run(&ensemble, SDS_PHASE_FORWARD, b, 1, SDS_ERROR_STATE, &random);
    ASSERT_FAILS(sds_get_param(solver, "l_nnz", SDS_INT64, &(int64_t){0}, 1), SDS_ERROR_STATE,
                 "sds_factorize");
    set_real(solver, "pivot_epsilon", 1e-9);
    ASSERT_OK(sds_factorize(solver));
    ensemble_run(&ensemble, SDS_PHASE_FORWARD, b, 1, SDS_OK, &random);
    ensemble_run(&ensemble, SDS_PHASE_FORWARD | SDS_PHASE_SOLVE, b, 1, SDS_ERROR_ARGUMENT, &random);
    ASSERT_FAILS(sds_get_param(solver, "l_values", SDS_FLOAT64, &(double){0}, 1),
                 SDS_ERROR_ARGUMENT, "but count is 1");

    set_real(solver, "pivot_epsilon", 1e3);
    ASSERT_OK(sds_factorize(solver));
    cr_assert_arr_eq(ensemble_run(&ensemble, SDS_PHASE_BACKWARD, b, 1, SDS_ERROR_STATE, &random), b,
                     5 * sizeof *b);
    ASSERT_FAILS(sds_get_param(solver, "d_values", SDS_FLOAT64, (double[10]){0}, 10),
                 SDS_ERROR_STATE, "pivot_epsilon has changed");

    set_real(solver, "pivot_epsilon", 0);
    set_integer(solver, "checked", 1);
    set_integer(solver, "check_steps", 4);
    ASSERT_OK(sds_factorize(solver));
    ensemble_run(&ensemble, SDS_PHASE_DIAGONAL, b, 1, SDS_ERROR_NOT_SUPPORTED, &random);
    ensemble_run(&ensemble, SDS_PHASE_SOLVE, b, 1, SDS_OK, &random);
    ensemble_destroy(&ensemble);
}

CUDA_TEST(parts, in_a_graph_a_later_shift_gives_nan)
{
    Random random = {4};
    for (int32_t schur_count = 0; schur_count < 2; schur_count++) {
        const EnsembleKind kind = {backend, SDS_SPD, .memory = SDS_DEVICE, .members = 1,
                                   .schur_count = schur_count};
        Ensemble ensemble = ensemble_create(matrix_path(5), kind, &random);
        SDSSolver *solver = ensemble.solver;
        void *stream = stream_create();
        ASSERT_OK(sds_set_param(solver, "stream", SDS_POINTER, (void *)&stream, 1));
        Buffer x = ensemble_buffer(&ensemble, random_values(5, &random), 5),
               other = ensemble_buffer(&ensemble, NULL, 5);
        if (schur_count == 0)
            ASSERT_OK(sds_get_inverse(solver, NULL, NULL));
        capture_begin(stream);
        ASSERT_OK(sds_refactorize(solver));
        ASSERT_OK(sds_execute(solver, SDS_PHASE_CONDENSATION,
                              &(SDSVectors){sizeof(SDSVectors), x.data, x.data, .count = 1}));
        ASSERT_OK(schur_count > 0 ? sds_get_schur(solver, other.data, 0)
                                  : sds_get_inverse(solver, other.data, NULL));
        void *graph = capture_end(stream);
        graph_launch(graph, stream);
        cr_assert(isfinite(buffer_read(&x)[4]) && buffer_read(&other)[0] > 0);
        set_real(solver, "static_shift", 1e-8);
        graph_launch(graph, stream);
        assert_all_nan(buffer_read(&x), 5);
        assert_all_nan(buffer_read(&other), 5);
        graph_destroy(graph);
        buffer_destroy(&x);
        buffer_destroy(&other);
        ensemble_destroy(&ensemble);
        stream_destroy(stream);
    }
}
