#include <math.h>

#include "client.h"

enum { ALL = CUDSS_PHASE_ANALYSIS | CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_SOLVE };

CLIENT_SUITE(solves);

Test(solves, every_form_of_a_system)
{
    for (int number = 0; number < 64; number += 3) {
        const bool is_definite = number % 7 < 3;
        describe((Form){is_definite ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_SYMMETRIC, number / 3 % 3,
                        number & 1, number & 2, number & 4, number & 8, number & 16, number & 32,
                        2});
        load_matrix(0, is_definite ? definite : saddle);
        load_b(0, is_definite ? definite_b : saddle_b);
        load_b(1, is_definite ? definite : saddle);
        store_reals(client.x_values, N, (double[]){7}, 1);
        OK(execute(ALL));
        const double tolerance = client.form.is_float ? 1e-5 : 1e-13;
        expect_x(0, solution, tolerance);
        expect_x(1, (double[]){1, 0, 0, 0}, tolerance);
        cr_assert_eq(info(), 0);
        double gap = 0;
        fetch_reals(&gap, client.x_values, N, 1);
        cr_assert(gap == 7 || !client.form.is_padded);
    }
}

Test(solves, the_symmetric_type_pivots_by_default)
{
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .view = CUDSS_MVIEW_LOWER});
    load_matrix(0, saddle);
    load_b(0, saddle_b);
    OK(execute(ALL));
    expect_x(0, solution, 1e-14);
    int inertia[2];
    GET(INERTIA, inertia);
    cr_assert(inertia[0] == 2 && inertia[1] == 2);
}

Test(solves, without_pivoting_tiny_pivots_are_replaced_and_refinement_helps)
{
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .view = CUDSS_MVIEW_UPPER});
    SET(PIVOT_TYPE, int, CUDSS_PIVOT_NONE);
    SET(PIVOT_EPSILON, double, 1e-6);
    load_matrix(0, saddle);
    load_b(0, saddle_b);
    OK(execute(ALL));
    int replaced = 0;
    GET(NPIVOTS, replaced);
    cr_assert(replaced > 0 && info() == 0);
    expect_x(0, solution, 1e-3);
    SET(IR_N_STEPS, int, 4);
    OK(execute(CUDSS_PHASE_SOLVE));
    expect_x(0, solution, 1e-13);

    OK(execute(CUDSS_PHASE_SOLVE & ~CUDSS_PHASE_SOLVE_REFINEMENT));
    OK(execute(CUDSS_PHASE_SOLVE_REFINEMENT));
    expect_x(0, solution, 1e-13);
#if ABI >= 8
    SET(IR_N_STEPS, int, 1);
    SET(PIVOT_EPSILON, double, 6);
    load_matrix(0, definite);
    SET(IR_TOL, double, 1e-14);
    cr_assert_eq(execute(CUDSS_PHASE_REFACTORIZATION | CUDSS_PHASE_SOLVE), CUDSS_STATUS_IR_FAILED);
#endif
}

Test(solves, arrays_are_read_only_when_a_phase_needs_them)
{
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .view = CUDSS_MVIEW_LOWER});
    cudssMatrix_t wild = (cudssMatrix_t)&client.ld;
    OK(cudssMatrixSetValues(client.a, NULL));
    OK(cudssExecute(client.handle, CUDSS_PHASE_REORDERING, client.config, client.data, client.a,
                    wild, wild));
    OK(execute(CUDSS_PHASE_SYMBOLIC_FACTORIZATION));
    cr_assert_eq(info(), 0);
    cr_assert_eq(execute(CUDSS_PHASE_FACTORIZATION), CUDSS_STATUS_INVALID_VALUE);

    OK(cudssMatrixSetCsrPointers(client.a, NULL, NULL, NULL, client.values));
    load_matrix(0, saddle);
    OK(execute(CUDSS_PHASE_FACTORIZATION));
    load_matrix(0, definite);
    load_b(0, saddle_b);
    OK(cudssMatrixSetValues(client.b, client.x_values));
    store_reals(client.x_values, 0, saddle_b, N);
    OK(execute(CUDSS_PHASE_SOLVE));
    expect_x(0, solution, 1e-14);
}

Test(solves, a_failed_factorization_stays_in_info_until_it_is_reset)
{
    describe((Form){CUDSS_MTYPE_SPD, .base = CUDSS_BASE_ONE});
    int order[] = {4, 3, 2, 1}, zero = 0;
    PUT(USER_PERM, order);
    load_matrix(0, (double[]){4, 2, 1, 2, 2, 10, 3, 1, 1, 3, -5, 2, 2, 1, 2, 18});
    load_b(0, definite_b);
    OK(execute(ALL));
    cr_assert_eq(info(), 2);
    expect_nan(0);
    OK(execute(CUDSS_PHASE_SOLVE));
    expect_nan(0);

    load_matrix(0, definite);
    OK(execute(CUDSS_PHASE_REFACTORIZATION | CUDSS_PHASE_SOLVE));
    expect_x(0, solution, 1e-14);
    cr_assert_eq(info(), 2);
    PUT(INFO, zero);
    cr_assert_eq(info(), 0);
}

Test(solves, a_system_without_a_solution_gives_nan_and_info)
{
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .vectors_on_host = true});
    load_matrix(0, singular);
    load_b(0, solution);
    OK(execute(ALL));
    int inertia[2];
    GET(INERTIA, inertia);
    cr_assert(inertia[0] == 2 && inertia[1] == 1);
    expect_nan(0);
    cr_assert_eq(info(), -1);
    load_matrix(0, saddle);
    OK(execute(CUDSS_PHASE_REFACTORIZATION));
    cr_assert_eq(info(), 0);
}

Test(solves, a_graph_holds_a_cholesky_step)
{
    describe((Form){.type = CUDSS_MTYPE_SPD});
    SET(IR_N_STEPS, int, 1);
    load_matrix(0, singular);
    load_b(0, definite_b);
    OK(execute(CUDSS_PHASE_ANALYSIS));
    capture_begin(client.stream);
    OK(execute(CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_SOLVE));
    void *graph = capture_end(client.stream);
    load_matrix(0, definite);
    graph_launch(graph, client.stream);
    expect_x(0, solution, 1e-14);
    int zero = 0;
    PUT(INFO, zero);
    load_matrix(0, singular);
    graph_launch(graph, client.stream);
    cr_assert_gt(info(), 0);
    graph_destroy(graph);
}

/* `definite` is L L' for L = [2; 1 3; 0 1 2; 1 0 1 4]. */
Test(solves, the_sweeps_of_cholesky_are_with_its_own_factor)
{
    describe((Form){CUDSS_MTYPE_SPD, .view = CUDSS_MVIEW_LOWER});
    int order[N] = {0, 1, 2, 3};
    PUT(USER_PERM, order);
    load_matrix(0, definite);
    load_b(0, definite_b);
    OK(execute(CUDSS_PHASE_ANALYSIS | CUDSS_PHASE_FACTORIZATION));
    double diagonal[N];
    GET(DIAG, diagonal);
    for (int k = 0; k < N; k++)
        cr_assert_float_eq(diagonal[k], ((double[]){2, 3, 2, 4})[k], 1e-14);
    OK(execute(CUDSS_PHASE_SOLVE_FWD_PERM | CUDSS_PHASE_SOLVE_FWD));
    expect_x(0, (double[]){8, 9, 10, 16}, 1e-14);
    load_b(0, (double[]){8, 9, 10, 16});
    OK(execute(CUDSS_PHASE_SOLVE_DIAG));
    expect_x(0, (double[]){8, 9, 10, 16}, 0);
    OK(execute(CUDSS_PHASE_SOLVE_BWD | CUDSS_PHASE_SOLVE_BWD_PERM));
    expect_x(0, solution, 1e-14);
}

Test(solves, the_phases_in_turn_make_a_solve)
{
    for (int number = 0; number < 4; number++) {
        const bool is_definite = number & 1;
        describe(
            (Form){is_definite ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_SYMMETRIC, .is_float = number & 2});
        int order[N] = {2, 0, 3, 1};
        PUT(USER_PERM, order);
        load_matrix(0, is_definite ? definite : saddle);
        load_b(0, is_definite ? definite_b : saddle_b);
        OK(execute(CUDSS_PHASE_ANALYSIS | CUDSS_PHASE_FACTORIZATION));
        for (int phase = CUDSS_PHASE_SOLVE_FWD_PERM; phase & CUDSS_PHASE_SOLVE; phase *= 2) {
            double x[N];
            OK(execute(phase));
            fetch_reals(x, client.x_values, 0, N);
            load_b(0, x);
        }
        expect_x(0, solution, client.form.is_float ? 1e-5 : 1e-14);
    }
}

Test(solves, a_batch_follows_its_index_and_its_mask)
{
    describe((Form){CUDSS_MTYPE_SYMMETRIC, .view = CUDSS_MVIEW_UPPER, .columns = 2});
    SET(UBATCH_SIZE, int, 3);
    for (int column = 0; column < 6; column++) {
        load_matrix(column / 2, definite);
        load_b(column, definite_b);
    }
    OK(execute(ALL));
    for (int column = 0; column < 6; column++)
        expect_x(column, solution, 1e-14);

    SET(UBATCH_INDEX, int, 1); /* The arrays now start with that member, and hold no other. */
    load_matrix(0, saddle);
    load_b(1, saddle_b);
    store_reals(client.x_values, 3 * N, saddle_b, N);
    OK(execute(CUDSS_PHASE_REFACTORIZATION | CUDSS_PHASE_SOLVE));
    expect_x(1, solution, 1e-14);
    expect_x(3, saddle_b, 0);
    int inertia[4] = {0};
    GET(INERTIA, inertia);
    cr_assert_arr_eq(inertia, ((int[]){2, 2, 0, 0}), sizeof inertia);

    load_b(3, saddle_b);
    SET(UBATCH_INDEX, int, -1);
#if ABI >= 8
    int mask[] = {1, 1, 0};
    PUT(UBATCH_MASK, mask);
    load_b(5, saddle_b);
#endif
    OK(execute(CUDSS_PHASE_SOLVE));
    expect_x(0, solution, 1e-14);
    expect_x(3, solution, 1e-14);
    expect_x(5, solution, 1e-14);
}

Test(solves, info_keeps_the_failure_of_a_member_that_is_no_longer_selected)
{
    describe((Form){.type = CUDSS_MTYPE_SPD});
    SET(UBATCH_SIZE, int, 3);
    load_b(0, definite_b);
    OK(execute(CUDSS_PHASE_ANALYSIS));
    for (int member = 0; member < 3; member++) {
        SET(UBATCH_INDEX, int, member);
        load_matrix(0, member == 1 ? singular : definite);
        cr_assert_eq(execute(CUDSS_PHASE_SOLVE), CUDSS_STATUS_INVALID_VALUE);
        OK(execute(CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_SOLVE));
    }
    expect_x(0, solution, 1e-14);
    cr_assert_gt(info(), 0);

    int zero = 0;
    PUT(INFO, zero);
    SET(UBATCH_INDEX, int, 1);
    OK(execute(CUDSS_PHASE_SOLVE));
    expect_nan(0);
    cr_assert_gt(info(), 0);
}

Test(solves, asking_for_refinement_never_spoils_a_solution)
{
    describe((Form){.type = CUDSS_MTYPE_SYMMETRIC});
    SET(IR_N_STEPS, int, 5);
    SET(IR_TOL, double, 1e-3);
    load_matrix(0, saddle);
    load_b(0, saddle_b);
    OK(execute(ALL));
    OK(cudssMatrixSetValues(client.b, client.x_values));
    cr_assert_eq(execute(CUDSS_PHASE_SOLVE_REFINEMENT), CUDSS_STATUS_INVALID_VALUE);
    expect_x(0, solution, 1e-14);
}

Test(solves, a_members_unread_failure_ends_with_its_next_factorization)
{
    for (int is_cholesky = 0; is_cholesky < 2; is_cholesky++) {
        describe((Form){.type = is_cholesky ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_SYMMETRIC});
        SET(UBATCH_SIZE, int, 2);
        SET(UBATCH_INDEX, int, -1);
        for (int member = 0; member < 2; member++) {
            load_matrix(member, member ? singular : definite);
            load_b(member, definite_b);
        }
        OK(execute(ALL));
        expect_nan(1);
        SET(UBATCH_INDEX, int, 1);
        OK(execute(CUDSS_PHASE_REFACTORIZATION | CUDSS_PHASE_SOLVE));
        expect_x(0, solution, 1e-14);
        cr_assert_eq(info(), 0);
    }
}

Test(solves, a_graph_holds_one_member_of_a_batch)
{
    describe((Form){.type = CUDSS_MTYPE_SPD});
    SET(UBATCH_SIZE, int, 2);
    SET(UBATCH_INDEX, int, 1);
    load_matrix(0, definite);
    load_b(0, definite_b);
    OK(execute(CUDSS_PHASE_ANALYSIS));
    capture_begin(client.stream);
    OK(execute(CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_SOLVE));
    void *graph = capture_end(client.stream);
    graph_launch(graph, client.stream);
    expect_x(0, solution, 1e-14);
    graph_destroy(graph);
}
