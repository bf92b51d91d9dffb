/* The factorization's kernel, as the rest of the library sees it. */
#pragma once

#include "factor/job.h"
#include "fused/cpu/schedule.h"

/* A kernel is compiled for each instruction set and value type that meson.build lists. This
 * declares them all, and a table by cpu_isa and by whether the values are floats. */
#ifdef __x86_64__
#define KERNEL_VARIANTS(table, name)                                                               \
    CpuKernel name##_portable_double, name##_portable_float, name##_avx2_double,                   \
        name##_avx2_float, name##_avx512_double, name##_avx512_float;                              \
    static CpuKernel *const table[][2] = {{name##_portable_double, name##_portable_float},         \
                                          {name##_avx2_double, name##_avx2_float},                 \
                                          {name##_avx512_double, name##_avx512_float}}
#else
#define KERNEL_VARIANTS(table, name)                                                               \
    CpuKernel name##_portable_double, name##_portable_float;                                       \
    static CpuKernel *const table[][2] = {{name##_portable_double, name##_portable_float}}
#endif

/* The columns of a matrix product's result that are held in registers. They divide PANEL. */
#define STRIP_COLUMNS(vector_bytes) ((vector_bytes) == 64 ? 8 : 4)

enum { MOST_SMALL_ROWS = 256 }; /* of a front that the small kernel takes */

/* One worker's account of the pivots that it made. */
typedef struct {
    alignas(64) int64_t negative;
    int64_t replaced;
    int64_t first_failed; /* n if none has */
} PivotTally;

typedef struct {
    const FactorJob *job;
    const CpuPass *cpu;
    void *factor, *arena;
    void *stacks;        /* of the plan's size, for each worker */
    PivotTally *tallies; /* by worker */
    bool *replaced;      /* by pivot; written only under a pivot_epsilon */
} FactorArguments;

/* For a whole front. With one panel there is no product worth packing. */
static inline bool takes_small_kernel(const SDSTuning *tuning, int32_t pivots, int32_t rows)
{
    const int32_t most_rows = tuning->cpu_small_front_rows;
    return rows <= most_rows ||
           (pivots <= PANEL && rows <= lesser(4 * (int64_t)most_rows, MOST_SMALL_ROWS));
}
