/* Each rank's fronts on its device. */
#include <math.h>

#include "mpi/spread.h"

static void check_mesh(Setup setup, Random *random)
{
    TestMatrix matrix = matrix_grid(11, 10, 1);
    Spread spread = spread_analyze(&matrix, (Layout){.setup = setup}, random);
    char backend[8];
    ASSERT_OK(sds_get_param(spread.fixture.solver, "backend", SDS_TEXT, backend, sizeof backend));
    cr_assert_str_eq(backend, setup.backend == SDS_BACKEND_CUDA ? "cuda" : "cpu");
    for (int32_t turn = 0; turn < 2; turn++) {
        matrix_fill(&matrix, setup.structure, random);
        spread_factorize(&spread);
        cr_assert_eq(spread_check(&spread, random).info, 0);
    }
    ASSERT_OK(sds_factorize(spread.fixture.solver)); /* Reading log_det can gather the matrix. */
    const double *b = random_values(3L * matrix.n, random);
    assert_solves(&spread, spread_solve(&spread, b, 3), b, 3);
    cr_assert_eq(get_integer(spread.fixture.solver, "gathered"), 0);

    matrix.values[random_below(random, matrix.n)] = NAN;
    spread_factorize(&spread);
    cr_assert_neq(get_integer(spread.fixture.solver, "info"), 0);
    spread_destroy(&spread);
}

RANKS_TEST(devices, meshes_match_the_reference_cuda, 2)
{
    Random random = {1};
    check_mesh((Setup){SDS_BACKEND_CUDA, SDS_SPD, .value_type = SDS_FLOAT32}, &random);
    check_mesh((Setup){SDS_BACKEND_CUDA, .structure = SDS_INDEFINITE}, &random);
}

RANKS_TEST(devices, ranks_may_have_different_back_ends_cuda, 2)
{
    Random random = {2};
    const SDSBackend backend = is_last_rank() ? SDS_BACKEND_CUDA : SDS_BACKEND_CPU;
    check_mesh((Setup){backend, .structure = SDS_SYMMETRIC}, &random);
}

RANKS_TEST(devices, a_matrix_that_needs_pivoting_is_gathered_cuda, 2)
{
    Random random = {3};
    const Recipe recipe = {SADDLE_POINT, .singles = 20, .pairs = 10, .layers = 2};
    const Known saddle = known_draw(recipe, &random), trap = known_trap(&random);
    Known known = known_join(saddle, trap, 0, &random);
    const Layout layout = {.setup = {SDS_BACKEND_CUDA, .structure = SDS_INDEFINITE}};
    Spread spread = spread_analyze(&known.matrix, layout, &random);
    spread_check_known(&spread, &known);
    cr_assert_eq(get_integer(spread.fixture.solver, "gathered"), 1);
    spread_destroy(&spread);
}
