/* The CPU's kernels are compiled for each instruction set and value type that meson.build lists. */
#pragma once

#include "runtime/executor.h"

/* Declares every variant of `name`, and a table of their addresses. */
#ifdef __x86_64__
#define CPU_VARIANTS(type, table, name)                                                            \
    extern type name##_portable_double, name##_portable_float, name##_avx2_double,                 \
        name##_avx2_float, name##_avx512_double, name##_avx512_float;                              \
    static __typeof__(type) *const table[][2] = {                                                  \
        {&name##_portable_double, &name##_portable_float},                                         \
        {&name##_avx2_double, &name##_avx2_float},                                                 \
        {&name##_avx512_double, &name##_avx512_float}}
#else
#define CPU_VARIANTS(type, table, name)                                                            \
    extern type name##_portable_double, name##_portable_float;                                     \
    static __typeof__(type) *const table[][2] = {{&name##_portable_double, &name##_portable_float}}
#endif

#define VARIANT_FOR(table, on) (table)[(on)->tuning->cpu_isa][(on)->value_type == SDS_FLOAT32]
