/* The inversion's kernel, as the rest of the library sees it. */
#pragma once

#include "fused/cpu/entries.h"
#include "fused/cpu/schedule.h"

enum { INVERSE_BLOCK_ROWS = 48, NOT_KEPT = -1 };

/* Offsets count vectors. */
typedef struct {
    int64_t on_stack; /* all of a whole front's Z, while its children in the chain need it */
    int64_t kept;     /* its pivot columns, each of whole slivers, if another task needs them */
} InversePlace;

typedef struct {
    CpuPass cpu;
    InversePlace *places;
    int32_t *front_of; /* each column */
    int64_t kept_size, stack_size;
    int32_t most_rows;
} CpuInversion;

typedef struct {
    const CpuInversion *inversion;
    const Factor *factor;
    const void *lower;
    void *diagonal, *entries;
    void *kept;

    /* For each worker: */
    void *stacks;
    int32_t *positions; /* most_rows */
    const void **rows;  /* the same */
} InverseArguments;
