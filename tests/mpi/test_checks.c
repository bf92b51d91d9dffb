/* Checked answers, regularization and refinement, against exact solutions. */
#include <math.h>

#include "mpi/spread.h"

/* [H J'; J 0] with a definite H on a mesh. Each constraint has an unknown of its own, so J has full
 * rank. The entries are integers. */
static Known saddle_point(int32_t side, Random *random)
{
    const TestMatrix mesh = matrix_grid(side, side, 1);
    const int32_t primal = mesh.n, dual = primal / 3;
    TestMatrix matrix = matrix_diagonal(primal + dual);
    for (int32_t i = 0; i < matrix.n; i++) {
        matrix.values[i] = i < primal ? 5 + random_below(random, 3) : 0;
        matrix.signs[i] = i < primal ? 1 : -1;
    }
    for (int32_t k = primal; k < mesh.nnz; k++)
        matrix_add(&matrix, mesh.rows[k], mesh.columns[k], -1);
    for (int32_t k = 0; k < dual; k++) {
        matrix_add(&matrix, primal + k, 3 * k, 2);
        matrix_add(&matrix, primal + k, 3 * k + 1, 1 - 2 * random_below(random, 2));
    }
    return known_from(matrix, primal, dual, random);
}

static Spread analyze_known(Known *known, SDSStructure structure, Dealing dealing, Random *random)
{
    const Layout layout = {.setup.structure = structure, .dealing = dealing};
    return spread_analyze(&known->matrix, layout, random);
}

static void check_known(Known known, Layout layout, int64_t gathered, Random *random)
{
    layout.setup.structure = SDS_INDEFINITE;
    Spread spread = spread_analyze(&known.matrix, layout, random);
    spread_check_known(&spread, &known);
    cr_assert_eq(get_integer(spread.fixture.solver, "gathered"), gathered);
    const double error = get_real(spread.fixture.solver, "backward_error");
    cr_assert_leq(error, layout.setup.value_type == SDS_FLOAT32 ? 1e-4 : 1e-10);
    assert_same_everywhere(&error, sizeof error, "backward_error");
    spread_destroy(&spread);
}

RANKS_TEST(checks, a_zero_block_is_checked_where_it_lies, 1, 2, 3, 5, 8)
{
    Random random = {1};
    for (Dealing dealing = 0; dealing < DEALINGS; dealing++)
        check_known(saddle_point(18, &random), (Layout){.dealing = dealing}, 0, &random);
}

RANKS_TEST(checks, units_and_single_precision_change_no_answer, 3)
{
    Random random = {2};
    for (SDSType type = SDS_FLOAT64; type <= SDS_FLOAT32; type++) {
        Known known = saddle_point(12, &random);
        known_change_units(&known, 12, &random);
        const Layout layout = {.setup = {.structure = SDS_INDEFINITE, .value_type = type}};
        Spread spread = spread_analyze(&known.matrix, layout, &random);
        spread_check_known(&spread, &known);
        spread_destroy(&spread);
    }
}

RANKS_TEST(checks, a_matrix_that_needs_pivoting_is_gathered, 1, 2, 3, 5, 8)
{
    Random random = {3};
    for (Dealing dealing = 0; dealing < DEALINGS; dealing++) {
        const Known mesh = saddle_point(10, &random), trap = known_trap(&random);
        check_known(known_join(mesh, trap, 0, &random), (Layout){.dealing = dealing}, 1, &random);
    }
}

RANKS_TEST(checks, drawn_systems_have_their_inertia_and_their_solution_or_none, 1, 3, 5)
{
    Random random = {4};
    for (int32_t k = 0; k < 18; k++) {
        const Recipe recipe = {.shape = k % 3,
                               .singles = random_below(&random, 40),
                               .pairs = 1 + random_below(&random, 30),
                               .zeros = k % 2 * (1 + random_below(&random, 3)),
                               .layers = 2};
        Known known = known_draw(recipe, &random);
        Spread spread = analyze_known(&known, SDS_INDEFINITE, k / 6, &random);
        spread_check_known(&spread, &known);
        if (recipe.zeros == 0)
            cr_assert_leq(fabs(get_real(spread.fixture.solver, "log_det") - known.log_det), 1e-9);
        spread_destroy(&spread);
    }
}

RANKS_TEST(checks, a_regular_matrix_after_a_singular_one_is_spread_again, 3)
{
    Random random = {5};
    Known known = saddle_point(10, &random);
    TestMatrix *matrix = &known.matrix;
    Spread spread = analyze_known(&known, SDS_INDEFINITE, SCATTERED, &random);
    SDSSolver *solver = spread.fixture.solver;
    double *constraint = matrix->values + matrix->nnz - 2;
    const double kept[] = {constraint[0], constraint[1]};

    constraint[0] = constraint[1] = 0;
    Known singular =
        known_from(*matrix, known.inertia.positive, known.inertia.negative - 1, &random);
    singular.outside[matrix->n - 1] = 1;
    spread_check_known(&spread, &singular);
    cr_assert_eq(get_integer(solver, "gathered"), 1);

    constraint[0] = kept[0], constraint[1] = kept[1];
    spread_write_values(&spread);
    ASSERT_OK(sds_factorize(solver));
    assert_known_inertia(&spread.fixture, &known);
    assert_known_solution(&spread.fixture, &known, spread_solve(&spread, known.b, 1));
    cr_assert_eq(get_integer(solver, "gathered"), 0);
    spread_destroy(&spread);
}

RANKS_TEST(checks, the_memory_limit_holds_for_a_gathered_matrix, 4)
{
    Random random = {11};
    const Known mesh = saddle_point(40, &random), trap = known_trap(&random);
    Known known = known_join(mesh, trap, 0, &random);
    Spread spread = analyze_known(&known, SDS_INDEFINITE, IN_TURN, &random);
    SDSSolver *solver = spread.fixture.solver;
    int64_t bytes[2] = {0};
    ASSERT_OK(sds_get_param(solver, "memory_estimates", SDS_INT64, bytes, 2));
    set_integer(solver, "memory_limit", bytes[0] + bytes[0] / 10);
    ASSERT_OK(sds_analyze(solver));
    spring_traps(solver);
    ASSERT_ALL_FAIL(sds_factorize(solver), SDS_ERROR_TOO_LARGE, blaming(0));

    int64_t limit = bytes[0];
    do {
        limit += bytes[0] / 4;
        set_integer(solver, "memory_limit", limit);
        ASSERT_OK(sds_analyze(solver));
    } while (sds_factorize(solver) == SDS_ERROR_TOO_LARGE);
    cr_assert_eq(get_integer(solver, "gathered"), 1);
    ASSERT_OK(sds_get_param(solver, "memory_estimates", SDS_INT64, bytes, 2));
    cr_assert_leq(bytes[0], limit);
    spread_check_known(&spread, &known);
    spread_destroy(&spread);
}

RANKS_TEST(checks, gathering_for_log_det_keeps_what_the_solve_has_found, 3)
{
    Random random = {12};
    Known known = saddle_point(10, &random);
    Spread spread = analyze_known(&known, SDS_INDEFINITE, SCATTERED, &random);
    SDSSolver *solver = spread.fixture.solver;
    const SDSOutcome *outcome = NULL;
    ASSERT_OK(sds_get_param(solver, "outcome", SDS_POINTER, &outcome, 1));
    for (int32_t turn = 0; turn < 2; turn++) {
        spread_factorize(&spread);
        spread_solve(&spread, random_values(known.matrix.n, &random), 1);
        const double error = get_real(solver, "backward_error");
        cr_assert_eq(get_integer(solver, "gathered"), 0);
        cr_assert(isfinite(get_real(solver, "log_det")));
        cr_assert_eq(get_integer(solver, "gathered"), 1);
        cr_assert_eq(get_real(solver, "backward_error"), error);
        cr_assert_eq(outcome->solve_check, SDS_CONFIRMED);
        spread_solve(&spread, known.b, 1);
    }
    spread_destroy(&spread);
}

/* The Laplacian of a tree, less a few roundings of the identity. Some are confirmed on the ranks,
 * and then only borderline on rank 0. */
RANKS_TEST(checks, log_det_and_diag_agree_with_the_inertia_that_is_kept, 2)
{
    Random random = {14};
    int32_t kept = 0;
    for (int32_t k = 0; k < 600; k++) {
        TestMatrix matrix = matrix_diagonal(6 + k % 12);
        for (int32_t i = 0; i < matrix.n; i++)
            matrix.values[i] = 0;
        for (int32_t i = 1; i < matrix.n; i++) {
            const int32_t j = random_below(&random, i), weight = 1 + random_below(&random, 3);
            matrix_add(&matrix, i, j, -weight);
            matrix.values[i] += weight;
            matrix.values[j] += weight;
        }
        for (int32_t i = 0; i < matrix.n; i++)
            matrix.values[i] -= ldexp(1 + matrix.values[i], -50 - k / 12 % 4);
        const Layout layout = {.setup.structure = SDS_INDEFINITE, .dealing = IN_TURN};
        Spread spread = spread_create(&matrix, layout, &random);
        SDSSolver *solver = spread.fixture.solver;
        set_integer(solver, "amalgamation_zeros", 0);
        ASSERT_OK(sds_analyze(solver));
        spread_factorize(&spread);
        if (get_integer(solver, "ubatch_inertia_check") == SDS_CONFIRMED) {
            double log_det = get_real(solver, "log_det");
            const double *pivots = spread_pivots(&spread);
            for (int32_t i = 0; i < matrix.n; i++)
                log_det -= log(fabs(pivots[i]));
            cr_assert_leq(fabs(log_det), 1e-12);
            kept += get_integer(solver, "ubatch_inertia_check") == SDS_BORDERLINE;
        }
        spread_destroy(&spread);
    }
    cr_assert_gt(kept, 0);
}

/* Where all the terms of a row are zero, any noise in x would be an error near 1. */
RANKS_TEST(checks, noise_is_cleared_across_the_ranks, 2, 5)
{
    Random random = {13};
    Known known = saddle_point(18, &random);
    for (int32_t i = 0; i < known.matrix.n; i++)
        known.x[i] = i % 40 == 0 ? known.x[i] : 0;
    Spread spread = analyze_known(&known, SDS_INDEFINITE, SCATTERED, &random);
    spread_factorize(&spread);
    const double *b = matrix_multiply(&known.matrix, known.x), *x = spread_solve(&spread, b, 1);
    cr_assert_eq(get_integer(spread.fixture.solver, "gathered"), 0);
    for (int32_t i = 0; i < known.matrix.n; i++)
        cr_assert_leq(fabs(x[i] - known.x[i]), 1e-12);
    cr_assert_leq(matrix_backward_error(&known.matrix, x, b), 1e-13);
    spread_destroy(&spread);
}

RANKS_TEST(checks, the_kkt_preset_refines_its_shift_away, 1, 3, 8)
{
    Random random = {6};
    Known known = saddle_point(15, &random);
    Spread spread = analyze_known(&known, SDS_SYMMETRIC, LOPSIDED, &random);
    SDSSolver *solver = spread.fixture.solver;
    ASSERT_OK(sds_set_param(solver, "preset", SDS_TEXT, "kkt", 0));
    spread_set_signs(&spread);
    spread_factorize(&spread);
    SDSInertia inertia = {.size = sizeof inertia};
    ASSERT_OK(sds_get_inertia(solver, &inertia));
    cr_assert(inertia.positive == known.inertia.positive &&
              inertia.negative == known.inertia.negative);
    assert_known_solution(&spread.fixture, &known, spread_solve(&spread, known.b, 1));
    cr_assert_geq(get_integer(solver, "ir_steps_taken"), 1);
    cr_assert_leq(get_real(solver, "backward_error"), 1e-14);
    cr_assert_eq(get_real(solver, "shift_used"), 1e-8);
    spread_destroy(&spread);
}

/* Each step gains about the size of the shift. The reported error must be the true one. */
RANKS_TEST(checks, refinement_takes_the_steps_that_it_is_given, 1, 3)
{
    Random random = {7};
    TestMatrix matrix = matrix_grid(15, 14, 1);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    Spread spread = spread_analyze(&matrix, (Layout){.setup.structure = SDS_SYMMETRIC}, &random);
    SDSSolver *solver = spread.fixture.solver;
    spread_set_signs(&spread);
    set_real(solver, "static_shift", 1e-2);
    spread_factorize(&spread);
    const double *b = random_values(matrix.n, &random);
    double before = 1e-2;
    for (int64_t steps = 1; steps <= 3; steps++) {
        set_integer(solver, "ir_n_steps", steps);
        const double error = matrix_backward_error(&matrix, spread_solve(&spread, b, 1), b);
        cr_assert_eq(get_integer(solver, "ir_steps_taken"), steps);
        cr_assert_leq(fabs(get_real(solver, "backward_error") - error), 1e-3 * error);
        cr_assert_leq(error, before / 10);
        before = error;
    }
    set_integer(solver, "ir_n_steps", 1);
    set_real(solver, "ir_tol", 1e-14);
    const Columns columns = spread_columns(&spread, b, 1, 0);
    ASSERT_ALL_FAIL(sds_solve(solver, columns.data, columns.data, 1, 0, 0), SDS_ERROR_INACCURATE,
                    "");
    spread_destroy(&spread);
}

RANKS_TEST(checks, the_deltas_change_the_system, 1, 3, 5)
{
    Random random = {8};
    for (SDSStructure structure = SDS_SYMMETRIC; structure <= SDS_INDEFINITE; structure++) {
        Known known = saddle_point(12, &random);
        Spread spread = analyze_known(&known, structure, SCATTERED, &random);
        SDSSolver *solver = spread.fixture.solver;
        spread_set_signs(&spread);
        set_real(solver, "delta_w", 2);
        set_real(solver, "delta_c", 1);
        spread_factorize(&spread);
        for (int32_t i = 0; i < known.matrix.n; i++)
            known.matrix.values[i] += known.matrix.signs[i] > 0 ? 2 : -1;
        const double *b = matrix_multiply(&known.matrix, known.x);
        assert_known_solution(&spread.fixture, &known, spread_solve(&spread, b, 1));
        cr_assert_eq(get_integer(solver, "gathered"), 0);
        spread_destroy(&spread);
    }
}

RANKS_TEST(checks, replaced_pivots_are_counted_over_all_ranks, 3)
{
    Random random = {9};
    TestMatrix matrix = matrix_diagonal(90);
    for (int32_t i = 0; i < matrix.n; i += 3)
        matrix.values[i] = 0, matrix.signs[i] = i % 2 ? -1 : 1;
    Spread spread = spread_analyze(&matrix, (Layout){.setup.structure = SDS_SYMMETRIC}, &random);
    spread_set_signs(&spread);
    set_real(spread.fixture.solver, "pivot_epsilon", 0.125);
    spread_factorize(&spread);
    cr_assert_eq(get_integer(spread.fixture.solver, "npivots"), 30);
    const double *pivots = spread_pivots(&spread);
    for (int32_t i = 0; i < matrix.n; i++)
        cr_assert_eq(pivots[i], i % 3 ? 1 : 0.125 * matrix.signs[i]);
    spread_destroy(&spread);
}

RANKS_TEST(checks, check_steps_give_a_verdict_and_never_gather, 1, 3)
{
    Random random = {10};
    Known known = saddle_point(12, &random);
    Spread spread = analyze_known(&known, SDS_INDEFINITE, SCATTERED, &random);
    SDSSolver *solver = spread.fixture.solver;
    set_integer(solver, "check_steps", 8);
    spread_check_known(&spread, &known);
    const SDSOutcome *outcome = NULL;
    ASSERT_OK(sds_get_param(solver, "outcome", SDS_POINTER, &outcome, 1));
    cr_assert(outcome->inertia_check == SDS_CONFIRMED && outcome->solve_check == SDS_CONFIRMED);

    TestMatrix *matrix = &known.matrix; /* The last constraint becomes 0 = 1. */
    matrix->values[matrix->nnz - 1] = matrix->values[matrix->nnz - 2] = 0;
    known.b[matrix->n - 1] = 1;
    spread_factorize(&spread);
    const Columns columns = spread_columns(&spread, known.b, 1, 0);
    ASSERT_ALL_FAIL(sds_solve(solver, columns.data, columns.data, 1, 0, 0), SDS_ERROR_INACCURATE,
                    "");
    cr_assert(outcome->inertia_check == SDS_UNCHECKED && outcome->solve_check == SDS_UNCHECKED);
    cr_assert_eq(get_integer(solver, "gathered"), 0);
    spread_destroy(&spread);
}
