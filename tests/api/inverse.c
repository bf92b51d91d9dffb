/* The selected inversion. */
#include "api/ensemble.h"
#include "support/random_tuning.h"

typedef struct {
    double *diagonal, *entries;
} Selected;

static Selected invert(const Ensemble *ensemble, SDSStatus wanted)
{
    const int64_t members = ensemble->kind.members;
    Buffer diagonal =
        ensemble_buffer(ensemble, TEST_ARRAY(double, members * ensemble->n), members * ensemble->n);
    Buffer entries = ensemble_buffer(ensemble, TEST_ARRAY(double, members * ensemble->nnz),
                                     members * ensemble->nnz);
    const SDSStatus status = sds_get_inverse(ensemble->solver, diagonal.data, entries.data);
    cr_assert_eq(status, wanted, "%s (%s): %s", sds_status_name(status), sds_error_message(),
                 ensemble->label);
    const Selected selected = {buffer_read(&diagonal), buffer_read(&entries)};
    buffer_destroy(&diagonal);
    buffer_destroy(&entries);
    return selected;
}

static void check_member(const Ensemble *ensemble, int64_t member, Selected selected)
{
    const TestMatrix *matrix = &ensemble->matrices[member];
    const Dense inverse = dense_inverse(ensemble_dense(ensemble, (int32_t)member));
    double *wanted = TEST_ARRAY(double, matrix->nnz);
    for (int32_t e = 0; e < matrix->nnz; e++)
        wanted[e] = (double)*dense_at(inverse, matrix->rows[e], matrix->columns[e]);
    const double *entries = selected.entries + member * matrix->nnz;
    assert_close(ensemble, (int32_t)member, "the inverse", entries, wanted, matrix->nnz);
    cr_assert_arr_eq(selected.diagonal + member * matrix->n, entries, matrix->n * sizeof *entries,
                     "%s", ensemble->label);
}

BACKEND_TEST(inverse, matches_a_dense_reference)
{
    Random random = {1};
    for (int draw = 0; draw < draws_for(backend, 180); draw++) {
        Ensemble ensemble =
            ensemble_draw(backend, backend == SDS_BACKEND_CPU ? 10 : 3, false, &random);
        const Selected selected = invert(&ensemble, SDS_OK);
        for (int32_t member = 0; member < ensemble.kind.members; member++)
            check_member(&ensemble, member, selected);
        ensemble_destroy(&ensemble);
    }
}

/* Its fronts are split, and their borders reach several ancestors. */
BACKEND_TEST(inverse, repeats_its_bits_for_any_number_of_workers)
{
    Selected first = {0};
    for (int32_t workers = 1; workers <= 3; workers += 2) {
        Random random = {2};
        SDSTuning tuning = automatic_tuning();
        tuning.threads = tuning.max_blocks = workers;
        tuning.cpu_parallel_min_us = 0;
        tuning.cpu_tile = 32;
        const EnsembleKind kind = {backend, SDS_SYMMETRIC, .memory = memory_of(backend),
                                   .tuning = &tuning, .members = 1};
        Ensemble ensemble = ensemble_create(matrix_random(260, 5, &random), kind, &random);
        ASSERT_OK(sds_factorize(ensemble.solver));
        const Selected selected = invert(&ensemble, SDS_OK);
        if (workers == 1)
            check_member(&ensemble, 0, first = selected);
        cr_assert_arr_eq(selected.entries, first.entries, ensemble.nnz * sizeof(double));
        ensemble_destroy(&ensemble);
    }
}

/* The inverse of [0 2; 2 0] or of [2 1; 1 1], with one entry in two pieces and no other diagonal.
 */
BACKEND_TEST(inverse, fills_duplicates_and_both_triangles)
{
    const int32_t rows[] = {1, 2, 1, 2, 2, 1}, columns[] = {2, 1, 2, 1, 2, 1};
    for (int is_definite = 0; is_definite < 2; is_definite++) {
        const double values[] = {NAN, 0.5, NAN, is_definite ? 0.5 : 1.5, 1, 2};
        const SDSMatrix matrix = {
            sizeof matrix, 2,        is_definite ? 6 : 4, rows,        columns,  values,
            SDS_TRIPLETS,  SDS_FULL, SDS_INT32,           SDS_FLOAT64, .base = 1};
        SDSSolver *solver = NULL;
        double diagonal[2], entries[6];
        ASSERT_OK(
            sds_create(&matrix, is_definite ? SDS_SPD : SDS_INDEFINITE, backend, NULL, &solver));
        ASSERT_OK(sds_analyze(solver));
        ASSERT_OK(sds_factorize(solver));
        ASSERT_OK(sds_get_inverse(solver, diagonal, NULL));
        ASSERT_OK(sds_get_inverse(solver, NULL, entries));
        const double *wanted =
            is_definite ? (double[]){-1, -1, -1, -1, 2, 1} : (double[]){0.5, 0.5, 0.5, 0.5};
        cr_assert_lt(relative_difference(entries, wanted, matrix.nnz), 1e-15);
        cr_assert(diagonal[0] == is_definite && diagonal[1] == 2 * is_definite);
        sds_destroy(solver);
    }
}

/* The upper part is [2 1 0; 1 1 0; 0 0 4]. */
BACKEND_TEST(inverse, an_ignored_entry_gets_its_mirror_image_or_nan)
{
    const int32_t offsets[] = {0, 2, 4, 6}, columns[] = {0, 1, 0, 1, 0, 2};
    const double values[] = {2, 1, NAN, 1, NAN, 4};
    const SDSMatrix matrix = {sizeof matrix, 3,           6,        offsets,
                              columns,       values,      SDS_CSR,  SDS_UPPER_PART,
                              SDS_INT32,     SDS_FLOAT64, .base = 0};
    SDSSolver *solver = NULL;
    double entries[6];
    ASSERT_OK(sds_create(&matrix, SDS_SPD, backend, NULL, &solver));
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    ASSERT_OK(sds_get_inverse(solver, NULL, entries));
    cr_assert_lt(relative_difference(entries, (double[]){1, -1, -1, 2}, 4), 1e-15);
    cr_assert(isnan(entries[4]) && entries[5] == 0.25);
    sds_destroy(solver);
}

BACKEND_TEST(inverse, a_member_without_one_gets_nan_and_a_status)
{
    for (SDSStructure structure = SDS_SYMMETRIC; structure <= SDS_INDEFINITE; structure++) {
        Random random = {3};
        const EnsembleKind kind = {backend, structure, .memory = SDS_HOST, .members = 9};
        Ensemble ensemble = ensemble_create(matrix_dense(3), kind, &random);
        invert(&ensemble, SDS_ERROR_STATE);
        memcpy(ensemble.matrices[4].values, (double[]){1, 1, 1, 1, 1, 1}, 6 * sizeof(double));
        ensemble.delta_w[4] = ensemble.delta_c[4] = 0;
        ensemble_update(&ensemble);
        ASSERT_OK(sds_factorize(ensemble.solver));
        ensemble_select(&ensemble, (int32_t[]){1, 0, 1, 1, 1, 1, 1, 1, 1});
        const Selected selected = invert(
            &ensemble, structure == SDS_INDEFINITE ? SDS_ERROR_SINGULAR : SDS_ERROR_FAILED_FACTOR);
        cr_assert_not_null(strstr(sds_error_message(), "member 4"));
        assert_all_nan(selected.diagonal + 12, 3);
        assert_all_nan(selected.entries + 24, 6);
        cr_assert_eq(selected.diagonal[3], 0);
        check_member(&ensemble, 0, selected);
        check_member(&ensemble, 5, selected);
        ensemble_destroy(&ensemble);
    }
}

/* The inverse of [a e 0; e 0 b; 0 b 0] has the diagonal 1 / a, 0 and e e / (a b b). A scaling that
 * made e a pivot would lose every digit of the zero. */
BACKEND_TEST(inverse, a_negligible_entry_is_no_pivot)
{
    const int32_t rows[] = {0, 1, 2}, columns[] = {0, 0, 1};
    for (int digits = 4; digits <= 20; digits += 4) {
        const double a = 1.7, e = pow(10, -digits), b = 1.3, values[] = {a, e, b};
        const SDSMatrix matrix = {sizeof matrix,
                                  3,
                                  3,
                                  rows,
                                  columns,
                                  values,
                                  SDS_TRIPLETS,
                                  SDS_LOWER,
                                  SDS_INT32,
                                  .value_type = SDS_FLOAT64};
        SDSSolver *solver = NULL;
        double diagonal[3];
        ASSERT_OK(sds_create(&matrix, SDS_INDEFINITE, backend, NULL, &solver));
        ASSERT_OK(sds_analyze(solver));
        ASSERT_OK(sds_factorize(solver));
        ASSERT_OK(sds_get_inverse(solver, diagonal, NULL));
        cr_assert_lt(relative_difference(diagonal, (double[]){1 / a, 0, e * e / (a * b * b)}, 3),
                     1e-15);
        sds_destroy(solver);
    }
}
