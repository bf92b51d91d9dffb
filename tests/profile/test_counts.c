/* The profile's operations and gathers are those that the kernels execute. This program has the
 * emulated kernels and a build of the CPU's that count them, by profile/marks.h. */
#include <inttypes.h>

#include "emulator.h"
#include "profile/checker.h"

/* The CPU's kernels that count: the narrowest vectors, and the widest that the processor has. */
static const struct {
    int32_t cpu_isa;
    SDSType value_type;
} variants[] = {{0, SDS_FLOAT64}, {2, SDS_FLOAT32}};

static const int32_t edges[] = {1, 7, 8, 9, 16, 17, 31, 32, 33, 63, 64, 65};

static void check_counts(const Fixture *fixture, const char *phase, SDSProfile *profile)
{
    double claimed[EMULATOR_COUNT_KINDS] = {0};
    for (int64_t t = 0; t < profile->task_count; t++) {
        claimed[EMULATOR_OPERATIONS] += profile->tasks[t]->lanes->operations;
        claimed[EMULATOR_GATHERS] += profile->tasks[t]->lanes->gathers;
    }
    sds_destroy_profile(profile);
    for (EmulatorCount kind = 0; kind < EMULATOR_COUNT_KINDS; kind++)
        cr_assert_eq(claimed[kind], emulator_counted(kind),
                     "%s: the %s ran %" PRId64 " %s, and its profile has %.0f",
                     fixture->setup.label, phase, emulator_counted(kind),
                     kind == EMULATOR_GATHERS ? "gathers" : "operations", claimed[kind]);
}

static void check_matrix(SDSBackend backend, TestMatrix matrix, SDSTuning tuning, int32_t variant,
                         const char *ordering, Random *random)
{
    tuning.cpu_isa = variants[variant].cpu_isa;
    Setup setup = {backend, SDS_SYMMETRIC, variants[variant].value_type, &tuning, ordering, NULL};
    label_setup(&setup, "order %d with %d entries", matrix.n, matrix.nnz);
    matrix_fill(&matrix, setup.structure, random);
    Fixture fixture = fixture_analyze(&matrix, setup);
    emulator_start_counting();
    check_counts(&fixture, "factorization", checked_factorization(&fixture));
    emulator_start_counting();
    check_counts(&fixture, "solve", checked_solve(&fixture, random_values(matrix.n, random), NULL));
    fixture_destroy(&fixture);
}

/* The emulator is slow, so on CUDA the two types take turns. */
BACKEND_TEST(counts, of_fronts_at_every_edge)
{
    Random random = {1};
    for (int32_t i = 0; i < COUNT_OF(edges); i++)
        for (int32_t j = 0; j < COUNT_OF(edges); j++)
            for (int32_t variant = 0; variant < COUNT_OF(variants); variant++) {
                const TaskMix mix = random_below(&random, task_mixes_on(backend));
                if (backend == SDS_BACKEND_CPU || (i + j) % 2 == variant)
                    check_matrix(backend, matrix_fronts(2, edges[i], edges[j]), tuning_for(mix),
                                 variant, "natural", &random);
            }
}

BACKEND_TEST(counts, of_trees_under_any_tuning)
{
    Random random = {2};
    for (int32_t turn = 0; turn < 40; turn++) {
        SDSTuning tuning = random_tuning(&random);
        tuning.wide_strategy = 0;
        check_matrix(backend, turn & 2 ? matrix_grid(6, 5, 4) : matrix_random(150, 2, &random),
                     tuning, turn % 2, "amd", &random);
    }
}
