/* Without its first two rows, `definite` leaves S = [4 2; 2 17], and S (3, 4) = (20, 74). */
#include "client.h"

CLIENT_SUITE(schur);

static void factor(cudssMatrixType_t type)
{
    describe((Form){type, .view = CUDSS_MVIEW_LOWER});
    int marks[] = {0, 0, 1, 1};
    SET(SCHUR_MODE, int, 1);
    PUT(USER_SCHUR_INDICES, marks);
    load_matrix(0, definite);
    OK(execute(CUDSS_PHASE_ANALYSIS));
    int64_t shape[3];
    GET(SCHUR_SHAPE, shape);
    cr_assert(shape[0] == 2 && shape[1] == 2 && shape[2] == 4);
    OK(execute(CUDSS_PHASE_FACTORIZATION));
}

static void expect_values(const void *values, const double *wanted, int count)
{
    double found[ENTRIES];
    fetch_reals(found, values, 0, count);
    for (int k = 0; k < count; k++)
        cr_assert_float_eq(found[k], wanted[k], 1e-13, "entry %d is %g", k, found[k]);
}

Test(schur, dense_in_either_memory)
{
    factor(CUDSS_MTYPE_SYMMETRIC);
    double on_host[5];
    for (int k = 0; k < 2; k++) {
        void *values = k ? on_host : client.x_values;
        cudssMatrix_t s = NULL;
        store_reals(values, 2, (double[]){7}, 1);
        OK(cudssMatrixCreateDn(&s, 2, 2, 3, values, CUDA_R_64F, CUDSS_LAYOUT_COL_MAJOR));
        GET(SCHUR_MATRIX, s);
        expect_values(values, (double[]){4, 2, 7, 2, 17}, 5);
        OK(cudssMatrixDestroy(s));
    }
}

Test(schur, sparse_in_each_view)
{
    factor(CUDSS_MTYPE_SYMMETRIC);
    const int starts[][3] = {{0, 2, 4}, {0, 1, 3}, {0, 2, 3}};
    const int indices[][4] = {{0, 1, 0, 1}, {0, 0, 1}, {0, 1, 1}};
    for (int view = CUDSS_MVIEW_FULL; view <= CUDSS_MVIEW_UPPER; view++) {
        int found[4];
        cudssMatrix_t s = NULL;
        OK(cudssMatrixCreateCsr(&s, 2, 2, 4, client.b_values, NULL, found, client.x_values,
                                SINCE_8(CUDA_R_32I, ) CUDA_R_32I, CUDA_R_64F,
                                view ? CUDSS_MTYPE_SYMMETRIC : CUDSS_MTYPE_GENERAL, view,
                                CUDSS_BASE_ZERO));
        GET(SCHUR_MATRIX, s);
        expect_values(client.x_values, view ? (double[]){4, 2, 17} : (double[]){4, 2, 2, 17},
                      starts[view][2]);
        cr_assert_arr_eq(found, indices[view], starts[view][2] * sizeof *found);
        device_copy(found, client.b_values, sizeof *starts);
        cr_assert_arr_eq(found, starts[view], sizeof *starts);
        OK(cudssMatrixDestroy(s));
    }
}

Test(schur, the_phases_lead_to_its_system_and_back)
{
    for (int is_cholesky = 0; is_cholesky < 2; is_cholesky++) {
        double x[N];
        factor(is_cholesky ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_SYMMETRIC);
        load_b(0, definite_b);
        OK(execute(CUDSS_PHASE_SOLVE_FWD_PERM | CUDSS_PHASE_SOLVE_FWD |
                   (is_cholesky ? 0 : CUDSS_PHASE_SOLVE_DIAG)));
        fetch_reals(x, client.x_values, 0, N);
        cr_assert_float_eq(x[2], 20, 1e-13);
        cr_assert_float_eq(x[3], 74, 1e-13);
        load_b(0, (double[]){x[0], x[1], 3, 4});
        OK(execute(CUDSS_PHASE_SOLVE_BWD | CUDSS_PHASE_SOLVE_BWD_PERM));
        expect_x(0, solution, 1e-14);
    }
}

Test(schur, a_singular_block_gives_nan_and_info)
{
    for (int is_cholesky = 0; is_cholesky < 2; is_cholesky++) {
        cudssMatrix_t s = NULL;
        factor(is_cholesky ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_SYMMETRIC);
        load_matrix(0, singular);
        OK(execute(CUDSS_PHASE_REFACTORIZATION));
        OK(cudssMatrixCreateDn(&s, 2, 2, 2, client.x_values, CUDA_R_64F, CUDSS_LAYOUT_COL_MAJOR));
        for (int turn = 0; turn < 2; turn++) {
            store_reals(client.x_values, 0, solution, N);
            GET(SCHUR_MATRIX, s);
            expect_nan(0);
            cr_assert_neq(info(), 0);
        }
        OK(cudssMatrixDestroy(s));
    }
}

#if ABI >= 8
Test(schur, of_a_batch_follows_the_mask_as_it_is_now)
{
    describe((Form){.type = CUDSS_MTYPE_SPD});
    int marks[] = {0, 0, 1, 1}, mask[] = {1, 0};
    SET(UBATCH_SIZE, int, 2);
    SET(SCHUR_MODE, int, 1);
    PUT(USER_SCHUR_INDICES, marks);
    load_matrix(0, definite);
    load_matrix(1, definite);
    OK(execute(CUDSS_PHASE_ANALYSIS | CUDSS_PHASE_FACTORIZATION));
    PUT(UBATCH_MASK, mask);
    OK(execute(CUDSS_PHASE_REFACTORIZATION));
    mask[1] = 1;
    PUT(UBATCH_MASK, mask);
    cudssMatrix_t s = NULL;
    OK(cudssMatrixCreateDn(&s, 2, 2, 2, client.x_values, CUDA_R_64F, CUDSS_LAYOUT_COL_MAJOR));
    GET(SCHUR_MATRIX, s);
    expect_values(client.x_values, (double[]){4, 2, 2, 17, 4, 2, 2, 17}, 8);
    OK(cudssMatrixDestroy(s));
}
#endif
