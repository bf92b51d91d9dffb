#include "backends/cases.h"

#include <stdarg.h>
#include <stdio.h>

int32_t task_mixes_on(SDSBackend backend)
{
    return backend == SDS_BACKEND_CPU ? TASK_MIX_COUNT : PORTABLE_PACKED;
}

SDSTuning tuning_for(TaskMix mix)
{
    SDSTuning tuning = automatic_tuning();
    tuning.amalgamation_zeros = tuning.amalgamation_percent = 0;
    tuning.threads = 3;
    tuning.cpu_parallel_min_us = 0;
    switch (mix) {
    case SMALL_TILES:
    case ALL_SPLIT:
        tuning.whole_front_rows = mix == ALL_SPLIT ? 0 : 6;
        tuning.solve_whole_front_entries = mix == ALL_SPLIT ? 0 : 12;
        tuning.cpu_tile = tuning.cpu_solve_rows = mix == ALL_SPLIT ? 32 : 16;
        tuning.solve_workgroup = mix == ALL_SPLIT ? 64 : 32;
        tuning.factor_workgroup = mix == ALL_SPLIT ? 256 : 64;
        break;
    case SHORT_CHAINS:
        tuning.subtree_parallelism = tuning.solve_subtree_parallelism = 4096;
        tuning.warp_stack = 12;
        tuning.solve_workgroup = 256;
        break;
    case ONE_WORKER:
        tuning.threads = tuning.max_blocks = 1;
        tuning.subtree_parallelism = tuning.solve_subtree_parallelism = 1;
        tuning.solve_whole_front_entries = 1 << 30;
        tuning.warp_stack = 0;
        tuning.factor_workgroup = 64;
        break;
    case PORTABLE_PACKED:
        tuning.cpu_isa = tuning.cpu_small_front_rows = 0;
        break;
    case AVX2_KERNELS:
        tuning.cpu_isa = 1;
        tuning.cpu_tile = 48;
        tuning.whole_front_rows = 100;
        break;
    default:
        break;
    }
    return tuning;
}

Setup setup_in_turn(SDSBackend backend, int32_t turn, const SDSTuning *tuning)
{
    return (Setup){.backend = backend,
                   .structure = turn & 1 ? SDS_SPD : SDS_SYMMETRIC,
                   .value_type = turn & 2 ? SDS_FLOAT32 : SDS_FLOAT64,
                   .tuning = tuning};
}

void label_setup(Setup *setup, const char *format, ...)
{
    static const char *const structures[] = {"SPD", "symmetric", "indefinite"};
    enum { NAME_BYTES = 128, LABEL_BYTES = 2048 };
    char name[NAME_BYTES], *label = TEST_ARRAY(char, LABEL_BYTES);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    snprintf(label, LABEL_BYTES, "%s (%s, %s,%s)", name, structures[setup->structure],
             setup->value_type == SDS_FLOAT32 ? "float" : "double", describe_tuning(setup->tuning));
    setup->label = label;
}

void check_new_values(const Fixture *fixture, Random *random)
{
    matrix_fill(fixture->matrix, fixture->setup.structure, random);
    fixture_factorize(fixture);
    cr_assert_eq(fixture_check(fixture, random).info, 0);
}

void check_pattern(TestMatrix matrix, Setup setup, int32_t rounds, Random *random)
{
    Fixture fixture = fixture_analyze(&matrix, setup);
    for (int32_t round = 0; round < rounds; round++)
        check_new_values(&fixture, random);
    fixture_destroy(&fixture);
}
