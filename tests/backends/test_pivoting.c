/* The pivoted factor: fronts past a panel, 2 x 2 pivots, delays, and its bits. */
#include <float.h>

#include "backends/cases.h"
#include "support/known.h"

static Known with_trap(Known known, Random *random)
{
    return known_join(known_trap(random), known, 0, random);
}

/* One front of `rows` rows. */
static Known draw_dense(Shape shape, int32_t rows, int32_t zeros, Random *random)
{
    const int32_t rest = rows - 3 - zeros, pairs = shape == BIPARTITE ? rest / 2 : rest / 3;
    Known known = with_trap(
        known_draw((Recipe){shape, rest - 2 * pairs, pairs, zeros, .layers = 3}, random), random);
    known_make_dense(&known);
    return known;
}

static void check_front(Setup setup, Shape shape, int32_t rows, int32_t zeros, Random *random)
{
    Known known = draw_dense(shape, rows, zeros, random);
    known_change_units(&known, 10, random);
    label_setup(&setup, "shape %d, %d rows, %d zeros", shape, rows, zeros);
    Fixture fixture = fixture_analyze(&known.matrix, setup);
    known_check(&fixture, &known);
    cr_assert_eq(get_integer(fixture.solver, "pivoted_nnz"), rows * (rows + 1) / 2);
    cr_assert_eq(get_integer(fixture.solver, "ndelays"), 0);
    fixture_destroy(&fixture);
}

Test(pivoting, fronts_around_the_edge_of_a_panel_cpu)
{
    static const int32_t sizes[] = {31, 32, 33, 34, 35, 63, 64, 65, 66, 131};
    const SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    Random random = {1};
    for (int32_t i = 0; i < COUNT_OF(sizes); i++)
        for (Shape shape = ANY_SHAPE; shape <= BIPARTITE; shape++)
            for (SDSType type = SDS_FLOAT64; type <= SDS_FLOAT32; type++) {
                const Setup setup = {SDS_BACKEND_CPU, SDS_INDEFINITE, type, .tuning = &tuning};
                check_front(setup, shape, sizes[i], 0, &random);
                check_front(setup, shape, sizes[i], 2, &random);
            }
}

/* The host factors either back end's matrix, so one size is enough. */
CUDA_TEST(pivoting, a_front_past_a_panel)
{
    const SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    Random random = {2};
    check_front((Setup){backend, SDS_INDEFINITE, SDS_FLOAT64, .tuning = &tuning}, BIPARTITE, 35, 0,
                &random);
    check_front((Setup){backend, SDS_INDEFINITE, SDS_FLOAT32, .tuning = &tuning}, ANY_SHAPE, 33, 2,
                &random);
}

Test(pivoting, delayed_columns_climb_the_tree_cpu)
{
    const SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    Random random = {3};
    for (int32_t turn = 0; turn < 12; turn++) {
        const Recipe recipe = {(Shape)(turn % 3), 40, 100, turn / 6 * 5, .layers = 3};
        Known known = with_trap(known_draw(recipe, &random), &random);
        Setup setup = {SDS_BACKEND_CPU, SDS_INDEFINITE, SDS_FLOAT64, &tuning,
                       .ordering = turn % 2 ? "natural" : "amd"};
        label_setup(&setup, "turn %d", turn);
        Fixture fixture = fixture_analyze(&known.matrix, setup);
        known_check(&fixture, &known);
        cr_assert_gt(get_integer(fixture.solver, "ndelays"), 0);
        fixture_destroy(&fixture);
    }
}

/* Integers might hide a change in the order of a sum, so these values round. */
static Known draw_rounding(int32_t rows, Random *random)
{
    Known known = draw_dense(SADDLE_POINT, rows, 0, random);
    for (int32_t k = 0; k < known.matrix.nnz; k++)
        if (known.matrix.columns[k] >= 3)
            known.matrix.values[k] += random_between(random, -1e-3, 1e-3);
    return known;
}

Test(pivoting, the_bits_do_not_depend_on_the_threads_cpu)
{
    Random random = {4};
    Known known = draw_rounding(150, &random);
    SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    Results first = {0};
    for (tuning.threads = 1; tuning.threads <= 5; tuning.threads++) {
        Fixture fixture = fixture_analyze(
            &known.matrix, (Setup){SDS_BACKEND_CPU, SDS_INDEFINITE, .tuning = &tuning});
        const Results results = fixture_results(&fixture, known.b);
        cr_assert(get_integer(fixture.solver, "pivoted"));
        first = first.x ? first : results;
        assert_same_bits(&fixture, results, first);
        fixture_destroy(&fixture);
    }
}

/* One matrix needs pivoting, one is singular, and one needs none. Each follows each other. */
BACKEND_TEST(pivoting, the_bits_do_not_depend_on_earlier_matrices)
{
    enum { ROWS = 12, FUSED = 2 };
    Random random = {5};
    Known systems[] = {draw_rounding(ROWS, &random), draw_dense(ANY_SHAPE, ROWS, 2, &random),
                       draw_dense(ANY_SHAPE, ROWS, 0, &random)};
    matrix_fill(&systems[FUSED].matrix, SDS_SYMMETRIC, &random);
    Fixture fixture =
        fixture_analyze(&systems[0].matrix, (Setup){backend, .structure = SDS_INDEFINITE});
    const int32_t turns[] = {0, 1, 2, 0, 2, 1, 0};
    Results first[COUNT_OF(systems)] = {0};
    for (int32_t turn = 0; turn < COUNT_OF(turns); turn++) {
        const int32_t k = turns[turn];
        fixture.matrix = &systems[k].matrix;
        const Results results = fixture_results(&fixture, systems[k].b);
        cr_assert_eq(get_integer(fixture.solver, "pivoted"), k != FUSED);
        first[k] = first[k].x ? first[k] : results;
        assert_same_bits(&fixture, results, first[k]);
    }
    fixture_destroy(&fixture);
}

/* A comb: a path of joints, each with its teeth, and last a hub that touches every tooth. Nearly
 * all the teeth fail the threshold against the hub. If they waited for it, its front would hold
 * them. */
enum { JOINTS = 150, TEETH = 4, ALL_TEETH = JOINTS * TEETH };

static TestMatrix comb_without_teeth(int32_t first_joint, double diagonal)
{
    TestMatrix matrix = matrix_diagonal(first_joint + JOINTS + 1);
    for (int32_t i = first_joint; i < matrix.n; i++)
        matrix.values[i] = diagonal;
    for (int32_t i = first_joint + 1; i < first_joint + JOINTS; i++)
        matrix_add(&matrix, i, i - 1, 1);
    return matrix;
}

static void check_no_cascade(Known known)
{
    enum { MOST_WAITING = 50 };
    const SDSTuning tuning = tuning_for(DEFAULT_TASKS);
    Fixture fixture =
        fixture_analyze(&known.matrix, (Setup){SDS_BACKEND_CPU, SDS_INDEFINITE, SDS_FLOAT64,
                                               &tuning, .ordering = "natural"});
    fixture_factorize(&fixture);
    assert_known_inertia(&fixture, &known);
    assert_known_solution(&fixture, &known, fixture_solve(&fixture, known.b, 1));
    const int64_t delays = get_integer(fixture.solver, "ndelays");
    cr_assert_gt(delays, 2L * ALL_TEETH, "no front was crowded");
    cr_assert_lt(delays, ALL_TEETH + JOINTS * MOST_WAITING);
    cr_assert_lt(get_integer(fixture.solver, "pivoted_nnz"), (int64_t)ALL_TEETH * MOST_WAITING);
    fixture_destroy(&fixture);
}

/* A joint's teeth are one constraint, repeated with other rounding errors. */
Test(pivoting, a_crowded_front_drops_what_is_only_rounding_cpu)
{
    Random random = {6};
    TestMatrix matrix = comb_without_teeth(ALL_TEETH, 4);
    for (int32_t tooth = 0; tooth < ALL_TEETH; tooth++) {
        matrix.values[tooth] = 0;
        matrix_add(&matrix, tooth, ALL_TEETH + tooth / TEETH, 1);
        matrix_add(&matrix, tooth, matrix.n - 1, 1 + tooth % TEETH * DBL_EPSILON);
    }
    check_no_cascade(known_from(matrix, JOINTS + 1, JOINTS, &random));
}

/* A tooth is [1 1; 1 1 + 2^-10], whose small pivot no scaling removes. A is quasi-definite. */
Test(pivoting, a_crowded_front_relaxes_its_threshold_cpu)
{
    Random random = {7};
    TestMatrix matrix = comb_without_teeth(2 * ALL_TEETH, -4);
    for (int32_t tooth = 0; tooth < ALL_TEETH; tooth++) {
        const int32_t tip = 2 * tooth + 1;
        matrix.values[tip] = 1 + 0x1p-10;
        matrix_add(&matrix, tip, tip - 1, 1);
        matrix_add(&matrix, tip, 2 * ALL_TEETH + tooth / TEETH, 1);
        matrix_add(&matrix, tip, matrix.n - 1, tooth % 2 ? 1 : -1);
    }
    check_no_cascade(with_trap(known_from(matrix, 2L * ALL_TEETH, JOINTS + 1, &random), &random));
}
