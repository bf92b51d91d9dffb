/* A fault on one rank is the same failure on all, and the solver goes on working. */
#include <math.h>
#include <sds/profile.h>

#include "mpi/spread.h"

static Random draws = {1};
static TestMatrix mesh;

static Spread deal_mesh(Layout layout)
{
    mesh = matrix_grid(18, 17, 1);
    matrix_fill(&mesh, layout.setup.structure, &draws);
    return spread_deal(&mesh, layout, &draws);
}

static Spread factored_mesh(SDSStructure structure)
{
    Spread spread = deal_mesh((Layout){.setup.structure = structure});
    ASSERT_OK(spread_try_create(&spread));
    ASSERT_OK(sds_analyze(spread.fixture.solver));
    spread_factorize(&spread);
    return spread;
}

static void assert_still_solves(const Spread *spread)
{
    const double *b = random_values(mesh.n, &draws);
    assert_solves(spread, spread_solve(spread, b, 1), b, 1);
}

static void finish(Spread *spread)
{
    assert_still_solves(spread);
    spread_destroy(spread);
}

typedef enum {
    /* A rank can see these for itself. */
    INDEX_TOO_LARGE,
    WRONG_TRIANGLE,
    NO_INDICES,
    OWNED_ROW_TOO_LARGE,
    NEGATIVE_COUNT,
    /* These show only between ranks. */
    ROW_OWNED_TWICE,
    ROW_NOT_OWNED,
    NO_OWNED_ROWS,
    OTHER_ORDER,
    OTHER_VIEW,
    OTHER_TYPE,
    OTHER_STRUCTURE,
    FAULTS
} Fault;

static void damage(Spread *spread, Fault fault)
{
    SDSMatrix *entries = &spread->described;
    int32_t *rows = (int32_t *)entries->rows, *owned = spread->owned_rows, foreign = 0;
    while (spread->owner[foreign] == rank_in(spread->comm))
        foreign++;
    switch (fault) {
    case INDEX_TOO_LARGE:
        rows[1] = mesh.n;
        break;
    case WRONG_TRIANGLE:
        rows[entries->nnz - 1] = 0;
        break;
    case NO_INDICES:
        entries->columns = NULL;
        break;
    case OWNED_ROW_TOO_LARGE:
        owned[0] = mesh.n;
        break;
    case NEGATIVE_COUNT:
        spread->owned_count = -1;
        break;
    case ROW_OWNED_TWICE:
        owned[0] = foreign;
        break;
    case ROW_NOT_OWNED:
        spread->owned_count--;
        break;
    case NO_OWNED_ROWS:
        spread->owned_rows = NULL;
        break;
    case OTHER_ORDER:
        entries->n++;
        break;
    case OTHER_VIEW:
        entries->view = SDS_LOWER_PART;
        break;
    case OTHER_TYPE:
        entries->value_type = SDS_FLOAT32;
        break;
    default:
        spread->fixture.setup.structure = SDS_SYMMETRIC;
    }
}

RANKS_TEST(errors, bad_input_on_one_rank_makes_no_solver, 2, 3)
{
    for (int culprit = 0; culprit < size_of(MPI_COMM_WORLD); culprit++)
        for (Fault fault = 0; fault < FAULTS; fault++) {
            Spread spread = deal_mesh((Layout){0});
            if (rank_in(spread.comm) == culprit)
                damage(&spread, fault);
            spread.fixture.solver = (SDSSolver *)&spread;
            const SDSStatus status = spread_try_create(&spread);
            cr_assert_eq(status, SDS_ERROR_ARGUMENT, "fault %d gave %s", fault,
                         sds_status_name(status));
            ASSERT_ALL_FAIL(status, SDS_ERROR_ARGUMENT,
                            fault < ROW_OWNED_TWICE ? blaming(culprit) : "");
            cr_assert_null(spread.fixture.solver);
        }
    Spread spread = factored_mesh(SDS_SPD);
    finish(&spread);
}

RANKS_TEST(errors, null_arguments_on_one_rank_make_no_solver, 3)
{
    const Spread spread = deal_mesh((Layout){0});
    SDSSolver *solver = NULL;
    ASSERT_ALL_FAIL(sds_mpi_create(spread.comm, is_last_rank() ? NULL : &spread.described,
                                   spread.owned_rows, spread.owned_count, SDS_SPD, SDS_BACKEND_CPU,
                                   NULL, &solver),
                    SDS_ERROR_ARGUMENT, blaming(2));
    ASSERT_ALL_FAIL(sds_mpi_create(spread.comm, &spread.described, spread.owned_rows,
                                   spread.owned_count, SDS_SPD, SDS_BACKEND_CPU, NULL,
                                   is_last_rank() ? NULL : &solver),
                    SDS_ERROR_ARGUMENT, blaming(2));
    cr_assert_null(solver);
}

RANKS_TEST(errors, a_full_pattern_must_be_symmetric_over_all_ranks, 3)
{
    Spread spread = deal_mesh((Layout){.view = SDS_FULL, .dealing = IN_TURN});
    spread.described.nnz -= is_last_rank();
    SDSStatus status = spread_try_create(&spread);
    ASSERT_ALL_FAIL(status, SDS_ERROR_ARGUMENT, "symmetric");
}

RANKS_TEST(errors, bad_vectors_on_one_rank_fail_on_all, 2, 3)
{
    for (SDSStructure structure = SDS_SPD; structure <= SDS_INDEFINITE; structure++) {
        Spread spread = factored_mesh(structure);
        SDSSolver *solver = spread.fixture.solver;
        const bool errs = is_last_rank();
        const char *blame = blaming(size_of(spread.comm) - 1);
        double *b = spread_columns(&spread, random_values(2L * mesh.n, &draws), 2, 0).data;
        double *x = TEST_ARRAY(double, 2L * mesh.n);
        ASSERT_ALL_FAIL(sds_solve(solver, errs ? NULL : x, b, 1, 0, 0), SDS_ERROR_ARGUMENT, blame);
        ASSERT_ALL_FAIL(sds_solve(solver, x, errs ? NULL : b, 1, 0, 0), SDS_ERROR_ARGUMENT, blame);
        ASSERT_ALL_FAIL(sds_solve(solver, x, b, 2, errs, 0), SDS_ERROR_ARGUMENT, blame);
        ASSERT_ALL_FAIL(sds_solve(solver, x, b, errs ? -1 : 1, 0, 0), SDS_ERROR_ARGUMENT, "");
        ASSERT_ALL_FAIL(sds_solve(solver, x, b, 1 + errs, 0, 0), SDS_ERROR_ARGUMENT, "");
        ASSERT_ALL_FAIL(sds_solve(solver, x, b, errs, 0, 0), SDS_ERROR_ARGUMENT, "");
        ASSERT_ALL_FAIL(sds_multiply(solver, errs ? NULL : x, 1, b, 1, 0, 0), SDS_ERROR_ARGUMENT,
                        blame);
        ASSERT_ALL_FAIL(sds_multiply(solver, x, 1, b, 1 + errs, 0, 0), SDS_ERROR_ARGUMENT, "");
        ASSERT_ALL_FAIL(sds_get_param(solver, "diag", SDS_FLOAT64, x, errs ? 1 : mesh.n),
                        SDS_ERROR_ARGUMENT, blame);
        ASSERT_ALL_FAIL(sds_update(solver, errs ? NULL : spread.described.values),
                        SDS_ERROR_ARGUMENT, blame);
        b[spread.owned_count + 1] = errs ? NAN : 0;
        ASSERT_ALL_FAIL(sds_solve(solver, x, b, 2, 0, 0), SDS_ERROR_ARGUMENT, blame);
        finish(&spread);
    }
}

RANKS_TEST(errors, unequal_or_bad_settings_change_nothing, 3)
{
    Spread spread = factored_mesh(SDS_SPD);
    SDSSolver *solver = spread.fixture.solver;
    const bool errs = is_last_rank();
    set_integer(solver, "ir_n_steps", 2);
    ASSERT_ALL_FAIL(sds_set_param(solver, "ir_n_steps", SDS_TEXT, errs ? "3" : "4", 0),
                    SDS_ERROR_ARGUMENT, "");
    ASSERT_ALL_FAIL(sds_set_param(solver, "ir_n_steps", SDS_TEXT, errs ? "-1" : "4", 0),
                    SDS_ERROR_ARGUMENT, blaming(2));
    ASSERT_ALL_FAIL(sds_set_param(solver, errs ? "unknown" : "ir_n_steps", SDS_TEXT, "4", 0),
                    SDS_ERROR_STATE, "");
    ASSERT_ALL_FAIL(sds_set_param(solver, errs ? "delta_w" : "delta_c", SDS_TEXT, "4", 0),
                    SDS_ERROR_STATE, "");
    ASSERT_ALL_FAIL(sds_set_param(solver, "reordering_alg", SDS_TEXT, errs ? "amd" : "nd", 0),
                    SDS_ERROR_ARGUMENT, "");
    int32_t *signs = TEST_ARRAY(int32_t, mesh.n);
    ASSERT_ALL_FAIL(
        sds_set_param(solver, "pivot_sign", SDS_INT32, signs, spread.owned_count - errs),
        SDS_ERROR_ARGUMENT, blaming(2));
    ASSERT_ALL_FAIL(sds_set_param(solver, "user_perm", SDS_INT32, signs, mesh.n),
                    SDS_ERROR_ARGUMENT, "");
    cr_assert_eq(get_integer(solver, "ir_n_steps"), 2);
    cr_assert(get_real(solver, "delta_w") == 0 && get_real(solver, "delta_c") == 0);
    finish(&spread);
}

RANKS_TEST(errors, a_memory_limit_on_one_rank_keeps_the_old_factor, 3)
{
    Spread spread = factored_mesh(SDS_SPD);
    SDSSolver *solver = spread.fixture.solver;
    for (int culprit = 0; culprit < 3; culprit++) {
        set_integer(solver, "memory_limit", rank_in(spread.comm) == culprit ? 100 : 0);
        ASSERT_ALL_FAIL(sds_analyze(solver), SDS_ERROR_TOO_LARGE, blaming(culprit));
        assert_still_solves(&spread);
    }
    set_integer(solver, "memory_limit", 0);
    ASSERT_OK(sds_analyze(solver));
    spread_factorize(&spread);
    finish(&spread);
}

static int always(void *context)
{
    (void)context;
    return 1;
}

RANKS_TEST(errors, an_interrupt_on_one_rank_stops_all, 3)
{
    Spread spread = factored_mesh(SDS_SPD);
    SDSSolver *solver = spread.fixture.solver;
    for (int culprit = 0; culprit < 3; culprit++) {
        ASSERT_OK(sds_set_interrupt(solver, rank_in(spread.comm) == culprit ? always : NULL, NULL));
        ASSERT_ALL_FAIL(sds_analyze(solver), SDS_ERROR_INTERRUPTED, blaming(culprit));
        assert_still_solves(&spread);
    }
    spread_destroy(&spread);
}

/* Of two failures in different subtrees, `info` is the first in the order of elimination. */
RANKS_TEST(errors, a_failed_pivot_is_the_same_on_all_ranks, 2, 3, 5)
{
    for (SDSStructure structure = SDS_SPD; structure <= SDS_SYMMETRIC; structure++) {
        Spread spread = factored_mesh(structure);
        const int32_t *order = fixture_order(&spread.fixture);
        for (int32_t turn = 0; turn < 8; turn++) {
            matrix_fill(&mesh, structure, &draws);
            for (int32_t k = 0; k <= turn % 2; k++)
                mesh.values[turn == 0 ? order[mesh.n - 1] : random_below(&draws, mesh.n)] =
                    structure == SDS_SPD ? -1 : NAN;
            spread_factorize(&spread);
            cr_assert_neq(spread_check(&spread, &draws).info, 0);
            double *x = TEST_ARRAY(double, mesh.n);
            ASSERT_ALL_FAIL(sds_solve(spread.fixture.solver, x, x, 1, 0, 0),
                            SDS_ERROR_FAILED_FACTOR, "");
        }
        matrix_fill(&mesh, structure, &draws);
        spread_factorize(&spread);
        finish(&spread);
    }
}

enum { CALLS = 7 };

static SDSStatus make_call(const Spread *spread, int32_t call)
{
    SDSSolver *solver = spread->fixture.solver;
    double *x = TEST_ARRAY(double, mesh.n), *y = TEST_ARRAY(double, mesh.n);
    switch (call) {
    case 0:
        return sds_analyze(solver);
    case 1:
        return sds_refactorize(solver);
    case 2:
        return sds_solve(solver, x, y, 1, 0, 0);
    case 3:
        return sds_multiply(solver, y, 1, x, 1, 0, 0);
    case 4:
        return sds_update(solver, spread->described.values);
    case 5:
        return sds_set_param(solver, "ir_n_steps", SDS_TEXT, "1", 0);
    default:
        return sds_get_param(solver, "log_det", SDS_FLOAT64, x, 1);
    }
}

RANKS_TEST(errors, different_calls_on_different_ranks_fail, 3)
{
    Spread spread = factored_mesh(SDS_INDEFINITE);
    for (int32_t most = 0; most < CALLS; most++)
        for (int32_t last = 0; last < CALLS; last++)
            if (most != last)
                ASSERT_ALL_FAIL(make_call(&spread, is_last_rank() ? last : most), SDS_ERROR_STATE,
                                "");
    finish(&spread);
}

RANKS_TEST(errors, calls_out_of_order_fail, 1, 3)
{
    Spread spread = deal_mesh((Layout){0});
    ASSERT_OK(spread_try_create(&spread));
    SDSSolver *solver = spread.fixture.solver;
    double *x = TEST_ARRAY(double, mesh.n);
    ASSERT_ALL_FAIL(sds_execute(solver, SDS_PHASE_SYMBOLIC_FACTORIZATION, NULL), SDS_ERROR_STATE,
                    "");
    ASSERT_ALL_FAIL(sds_factorize(solver), SDS_ERROR_STATE, "");
    ASSERT_ALL_FAIL(sds_get_param(solver, "perm", SDS_FLOAT64, x, mesh.n), SDS_ERROR_STATE, "");
    ASSERT_OK(sds_analyze(solver));
    ASSERT_ALL_FAIL(sds_solve(solver, x, x, 1, 0, 0), SDS_ERROR_STATE, "");
    ASSERT_ALL_FAIL(sds_get_param(solver, "diag", SDS_FLOAT64, x, mesh.n), SDS_ERROR_STATE, "");
    ASSERT_FAILS(sds_get_info(solver, &(int64_t){0}), SDS_ERROR_STATE, "");
    spread_factorize(&spread);
    finish(&spread);
}

RANKS_TEST(errors, what_needs_one_process_is_not_supported, 1, 3)
{
    const SDSStatus refused = SDS_ERROR_NOT_SUPPORTED;
    Spread spread = deal_mesh((Layout){0});
    spread.described.value_memory = is_last_rank() ? SDS_DEVICE : SDS_HOST;
    ASSERT_ALL_FAIL(spread_try_create(&spread), refused, "");
    spread.described.value_memory = SDS_HOST;
    ASSERT_OK(spread_try_create(&spread));
    SDSSolver *solver = spread.fixture.solver;
    ASSERT_ALL_FAIL(sds_set_param(solver, "ubatch_size", SDS_TEXT, "2", 0), refused, "");
    ASSERT_ALL_FAIL(sds_set_param(solver, "schur_rows", SDS_INT32, (int32_t[]){0}, 1), refused, "");

    ASSERT_OK(sds_analyze(solver));
    spread_factorize(&spread);
    double *x = TEST_ARRAY(double, mesh.nnz);
    const SDSVectors vectors = {sizeof vectors, x, x, 1, 0, 0};
    SDSProfile *profile = NULL;
    ASSERT_ALL_FAIL(sds_execute(solver, SDS_PHASE_FORWARD, &vectors), refused, "");
    ASSERT_FAILS(sds_get_schur(solver, x, 0), refused, "");
    ASSERT_FAILS(sds_get_inverse(solver, x, NULL), refused, "");
    ASSERT_FAILS(sds_profile(solver, SDS_PHASE_FACTORIZATION, NULL, &profile), refused, "");
    ASSERT_FAILS(sds_get_param(solver, "l_nnz", SDS_FLOAT64, x, 1), refused, "");
    ASSERT_FAILS(sds_get_param(solver, "plan_span", SDS_FLOAT64, x, 1), refused, "");
    finish(&spread);
}
