/* The kernels for one group of members, as the rest of the library sees them. */
#pragma once

#include "fused/cpu/entries.h"

enum { MOST_LANES = 16 };

typedef struct {
    CpuPass cpu;
    int32_t *entry_place; /* beside the tree's entry_source: the vector in its front's part of L */
} InterleavedPass;

typedef struct {
    const CpuPass *cpu;
    void *lower;   /* the group's */
    void *scratch; /* the worker's */

    /* By lane: the factor and its place in the job. An idle lane has NULL, and must change nothing.
     * It has another's place, so that it reads valid numbers. */
    const FusedFactor *factors[MOST_LANES];
    int64_t members[MOST_LANES];
} Group;

/* The job is a FactorJob or a SolveJob. */
typedef void GroupKernel(const Group *group, const void *job);

static inline int64_t triangle_size(int64_t rows)
{
    return rows * (rows + 1) / 2;
}
