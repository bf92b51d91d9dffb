/* SDS_INDEFINITE on drawn systems with known answers: regular or singular, and in any units. */
#include <stdio.h>

#include "support/known.h"

typedef struct {
    Shape shape;
    bool is_singular;
    bool has_units;     /* each unknown has its own, up to 2^40 either way */
    bool has_neighbour; /* an unrelated block, whose solution is 2^60 times larger or smaller */
} Family;

static Known draw_block(Shape shape, bool is_singular, Random *random)
{
    Recipe recipe = {.shape = shape};
    recipe.singles = random_below(random, 8);
    recipe.pairs = 1 + random_below(random, 8);
    recipe.zeros = is_singular ? 1 + random_below(random, 3) : 0;
    recipe.layers = 1 + random_below(random, 3);
    recipe.is_sparse = random_below(random, 4) == 0;
    return known_draw(recipe, random);
}

static Known draw_system(Family family, Random *random)
{
    Known known = draw_block(family.shape, family.is_singular, random);
    if (family.has_neighbour) {
        Known other = draw_block(ANY_SHAPE, false, random);
        known_magnify(&other, random_below(random, 2) ? 60 : -60);
        known = known_join(known, other, 3 * random_below(random, 2), random);
    }
    if (family.has_units)
        known_change_units(&known, 40, random);
    return known;
}

/* Returns whether it pivoted. */
static bool check_draw(SDSBackend backend, SDSType type, Family family, int32_t seed)
{
    static const char *const orderings[] = {"auto", "natural", "amd"};
    Random random = {(uint64_t)seed};
    char label[32];
    snprintf(label, sizeof label, "%s, seed %d", type == SDS_FLOAT32 ? "float" : "double", seed);
    const SDSTuning tuning = {.size = offsetof(SDSTuning, nd_nseps), .threads = 1};
    const Setup setup = {
        backend, SDS_INDEFINITE, type, &tuning, orderings[seed % COUNT_OF(orderings)], label};
    Known known = draw_system(family, &random);
    Fixture fixture = fixture_analyze(&known.matrix, setup);
    known_check(&fixture, &known);
    const bool pivoted = get_integer(fixture.solver, "pivoted");
    fixture_destroy(&fixture);
    return pivoted;
}

/* Draws on until each value type has reached the pivoted factor and, if it can, the fused. */
static void check_family(SDSBackend backend, Family family)
{
    enum { MOST_DRAWS = 600 };
    const int32_t least_draws = backend == SDS_BACKEND_CPU ? MOST_DRAWS / 2 : 2;
    for (SDSType type = SDS_FLOAT64; type <= SDS_FLOAT32; type++) {
        bool pivoted = false, fused = family.is_singular;
        for (int32_t seed = 0; seed < least_draws || !pivoted || !fused; seed++) {
            cr_assert_lt(seed, MOST_DRAWS, "no draw was %s", pivoted ? "fused" : "pivoted");
            *(check_draw(backend, type, family, seed) ? &pivoted : &fused) = true;
        }
    }
}

BACKEND_TEST(answers, indefinite)
{
    check_family(backend, (Family){.shape = ANY_SHAPE});
}

BACKEND_TEST(answers, indefinite_in_any_units)
{
    check_family(backend, (Family){ANY_SHAPE, .has_units = true});
}

BACKEND_TEST(answers, saddle_points_in_any_units)
{
    check_family(backend, (Family){SADDLE_POINT, .has_units = true});
}

BACKEND_TEST(answers, beside_an_unrelated_block)
{
    check_family(backend, (Family){SADDLE_POINT, .has_units = true, .has_neighbour = true});
}

BACKEND_TEST(answers, singular)
{
    check_family(backend, (Family){ANY_SHAPE, .is_singular = true});
}

/* In floats, one step of the probe magnifies rounding along a null vector of these draws, and the
 * next happens to cancel all of it. */
Test(answers, a_probe_that_rounding_has_swamped_confirms_nothing_cpu)
{
    const int32_t seeds[] = {6494, 8346, 16576};
    for (int32_t i = 0; i < COUNT_OF(seeds); i++)
        check_draw(SDS_BACKEND_CPU, SDS_FLOAT32, (Family){ANY_SHAPE, .is_singular = true},
                   seeds[i]);
}

/* GCR can inflate the singular block's part of x unseen, beside the far larger one's. */
Test(answers, a_contradiction_is_not_refined_away_cpu)
{
    const Family family = {ANY_SHAPE, .is_singular = true, .has_units = true,
                           .has_neighbour = true};
    const int32_t seeds[] = {14961, 51457, 55751, 76829, 78495, 98529};
    for (int32_t i = 0; i < COUNT_OF(seeds); i++)
        check_draw(SDS_BACKEND_CPU, SDS_FLOAT32, family, seeds[i]);
}

BACKEND_TEST(answers, singular_saddle_points_in_any_units)
{
    check_family(backend, (Family){SADDLE_POINT, .is_singular = true, .has_units = true});
}

BACKEND_TEST(answers, singular_beside_an_unrelated_block)
{
    check_family(backend, (Family){ANY_SHAPE, .is_singular = true, .has_units = true,
                                   .has_neighbour = true});
}
