/* sds_profile at the edges: misuse, failed pivots and empty matrices. */
#include "profile/checker.h"

/* Also asserts that the failure leaves NULL. */
#define ASSERT_REFUSED(solver, phase, vectors, status, words)                                      \
    do {                                                                                           \
        SDSProfile *refused = &(SDSProfile){0};                                                    \
        ASSERT_FAILS(sds_profile(solver, phase, vectors, &refused), status, words);                \
        cr_assert_null(refused);                                                                   \
    } while (0)

BACKEND_TEST(calls, misuse_is_refused_and_harms_nothing)
{
    Random random = {1};
    TestMatrix matrix = matrix_grid(4, 4, 1);
    matrix_fill(&matrix, SDS_SPD, &random);
    Fixture fixture = fixture_create(&matrix, (Setup){.backend = backend});
    SDSSolver *solver = fixture.solver;
    Buffer x = buffer_create(memory_of(backend), SDS_FLOAT64, NULL, 2L * matrix.n);
    SDSVectors vectors = {sizeof vectors, x.data, x.data, 1, 0, 0};

    ASSERT_FAILS(sds_profile(solver, SDS_PHASE_SOLVE, &vectors, NULL), SDS_ERROR_ARGUMENT,
                 "profile is NULL");
    ASSERT_REFUSED(NULL, SDS_PHASE_FACTORIZATION, NULL, SDS_ERROR_ARGUMENT, "solver is NULL");
    ASSERT_REFUSED(solver, SDS_PHASE_FACTORIZATION, NULL, SDS_ERROR_STATE, "sds_analyze");
    ASSERT_OK(sds_analyze(solver));
    ASSERT_REFUSED(solver, SDS_PHASE_ANALYSIS, NULL, SDS_ERROR_ARGUMENT, "phase is 3");
    ASSERT_REFUSED(solver, SDS_PHASE_SOLVE, &vectors, SDS_ERROR_STATE, "sds_factorize");
    fixture_factorize(&fixture);
    ASSERT_REFUSED(solver, SDS_PHASE_SOLVE, NULL, SDS_ERROR_ARGUMENT, "vectors is NULL");
    vectors.count = 2;
    ASSERT_REFUSED(solver, SDS_PHASE_SOLVE, &vectors, SDS_ERROR_ARGUMENT, "one right-hand side");
    vectors = (SDSVectors){sizeof vectors, NULL, x.data, 1, 0, 0};
    ASSERT_REFUSED(solver, SDS_PHASE_SOLVE, &vectors, SDS_ERROR_ARGUMENT, "x is NULL");

    check_new_values(&fixture, &random);
    sds_destroy_profile(checked_factorization(&fixture));
    sds_destroy_profile(NULL);
    buffer_destroy(&x);
    fixture_destroy(&fixture);
}

CUDA_TEST(calls, a_capture_survives_the_refusal)
{
    Random random = {2};
    TestMatrix matrix = matrix_grid(4, 4, 1);
    matrix_fill(&matrix, SDS_SPD, &random);
    Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
    void *stream = stream_create();
    ASSERT_OK(sds_set_param(fixture.solver, "stream", SDS_POINTER, (void *)&stream, 1));
    capture_begin(stream);
    ASSERT_REFUSED(fixture.solver, SDS_PHASE_FACTORIZATION, NULL, SDS_ERROR_STATE, "capture");
    ASSERT_OK(sds_refactorize(fixture.solver));
    void *graph = capture_end(stream);

    sds_destroy_profile(checked_factorization(&fixture));
    matrix_fill(&matrix, SDS_SPD, &random);
    buffer_write(&fixture.values, matrix.values);
    graph_launch(graph, stream);
    fixture_check(&fixture, &random);
    graph_destroy(graph);
    fixture_destroy(&fixture);
    stream_destroy(stream);
}

BACKEND_TEST(calls, a_failed_pivot_has_a_whole_factorization_and_no_solve)
{
    Random random = {3};
    TestMatrix matrix = matrix_grid(4, 4, 3);
    matrix_fill(&matrix, SDS_SPD, &random);
    matrix.values[7] = -1;
    const SDSTuning tuning = tuning_for(SMALL_TILES);
    Fixture fixture = fixture_analyze(&matrix, (Setup){backend, .tuning = &tuning});
    sds_destroy_profile(checked_factorization(&fixture));
    cr_assert_eq(get_integer(fixture.solver, "info"), 8);

    /* On CUDA, the host has not heard of this failure. */
    fixture_factorize(&fixture);
    Buffer x = buffer_create(memory_of(backend), SDS_FLOAT64, matrix.values, matrix.n);
    const SDSVectors vectors = {sizeof vectors, x.data, x.data, 1, 0, 0};
    ASSERT_REFUSED(fixture.solver, SDS_PHASE_SOLVE, &vectors, SDS_ERROR_FAILED_FACTOR, "column 8");
    cr_assert_arr_eq(buffer_read(&x), matrix.values, matrix.n * sizeof(double));
    buffer_destroy(&x);
    fixture_destroy(&fixture);
}

BACKEND_TEST(calls, an_empty_matrix_has_no_tasks)
{
    TestMatrix matrix = matrix_diagonal(0);
    Fixture fixture = fixture_analyze(&matrix, (Setup){.backend = backend});
    SDSProfile *factorization = checked_factorization(&fixture);
    SDSProfile *solve = checked_solve(&fixture, NULL, NULL);
    cr_assert_eq(factorization->task_count + factorization->critical_count + solve->task_count, 0);
    sds_destroy_profile(factorization);
    sds_destroy_profile(solve);
    fixture_destroy(&fixture);
}

BACKEND_TEST(calls, a_profile_outlives_its_solver)
{
    Random random = {4};
    TestMatrix matrix = matrix_fronts(2, 3, 2);
    matrix_fill(&matrix, SDS_SPD, &random);
    const SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    Fixture fixture =
        fixture_analyze(&matrix, (Setup){backend, .tuning = &tuning, .ordering = "natural"});
    SDSProfile *profile = checked_factorization(&fixture);
    fixture_destroy(&fixture);
    const SDSTask *last = profile->tasks[profile->task_count - 1];
    cr_assert_eq(last->fronts[last->front_count - 1], 2);
    cr_assert_eq(profile->fronts[0]->parent, 2);
    cr_assert_eq(profile->fronts[0]->border[0], 6);
    sds_destroy_profile(profile);
}

static void check_parts(const SDSProfile *p, bool pivots)
{
    cr_assert(p->scaling >= 0 && p->kernels >= 0 && p->checks >= 0 && p->refinement >= 0);
    cr_assert(pivots ? p->pivoting > 0 : p->pivoting == 0);
    cr_assert_leq(p->scaling + p->kernels + p->checks + p->refinement + p->pivoting, p->call);
}

/* Without a packed copy, the CPU's test of the inertia runs the sweeps that a solve would trace. */
BACKEND_TEST(calls, a_checked_step_has_parts_and_the_tasks_of_one_factorization)
{
    for (int pivots = 0; pivots < 2; pivots++) {
        Random random = {5};
        TestMatrix matrix = matrix_grid(4, 4, 3);
        matrix_fill(&matrix, SDS_SYMMETRIC, &random);
        for (int32_t k = 0; k < matrix.nnz; k++)
            if (pivots && (matrix.rows[k] == 7 || matrix.columns[k] == 7))
                matrix.values[k] = 0;
        SDSTuning tuning = tuning_for(SMALL_TILES);
        tuning.cpu_packed_front_entries = 0;
        Fixture fixture =
            fixture_analyze(&matrix, (Setup){backend, SDS_INDEFINITE, .tuning = &tuning});
        SDSProfile *profile = checked_factorization(&fixture);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), pivots);
        cr_assert(profile->scaling > 0 && profile->kernels > 0 && profile->checks > 0);
        check_parts(profile, pivots);
        sds_destroy_profile(profile);

        const double *b = matrix_multiply(&matrix, random_integers(matrix.n, &random));
        Buffer x = buffer_create(memory_of(backend), SDS_FLOAT64, b, matrix.n);
        const SDSVectors vectors = {sizeof vectors, x.data, x.data, 1, 0, 0};
        ASSERT_OK(sds_profile(fixture.solver, SDS_PHASE_SOLVE, &vectors, &profile));
        cr_assert_eq(profile->task_count, 0);
        check_parts(profile, pivots);
        cr_assert_arr_eq(buffer_read(&x), fixture_solve(&fixture, b, 1), matrix.n * sizeof(double));
        sds_destroy_profile(profile);
        buffer_destroy(&x);
        fixture_destroy(&fixture);
    }
}

Test(calls, kinds_have_names)
{
    cr_assert_str_eq(sds_task_kind_name(SDS_TASK_DIAGONAL_TILE), "diagonal tile");
    cr_assert_null(sds_task_kind_name(-1));
    cr_assert_null(sds_task_kind_name(SDS_TASK_PERMUTATION + 1));
}
