/* Between the members' own arrays and vectors with a lane for each member. */
#pragma once

#include <string.h>

#include "fused/cpu/vector.h"

/* Each stage swaps the square blocks that lie off the diagonal of twice as large ones. */
INLINE void transpose(Vector square[LANES])
{
    UNROLLED
    for (int size = 1; size < LANES; size *= 2) {
        Mask upper = {0};
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            upper[lane] = lane & size ? LANES + lane - size : lane;
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if (!(i & size)) {
                const Vector first = square[i], second = square[i + size];
                square[i] = shuffle(first, second, upper);
                square[i + size] = shuffle(first, second, upper + size);
            }
    }
}

/* Value k of each array goes to vectors[place[k]], or to vectors[k] if `place` is NULL. */
INLINE void interleave(const real *const arrays[LANES], int64_t count, const int32_t *place,
                       Vector *vectors)
{
    int64_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        Vector square[LANES];
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            memcpy(&square[lane], arrays[lane] + k, sizeof(Vector));
        transpose(square);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            vectors[place ? place[k + i] : k + i] = square[i];
    }
    for (; k < count; k++)
        for (int lane = 0; lane < LANES; lane++)
            vectors[place ? place[k] : k][lane] = arrays[lane][k];
}

/* The reverse, for the arrays that are not NULL. */
INLINE void deinterleave(real *const arrays[LANES], int64_t count, const int32_t *place,
                         const Vector *vectors)
{
    int64_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        Vector square[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            square[i] = vectors[place ? place[k + i] : k + i];
        transpose(square);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            if (arrays[lane])
                memcpy(arrays[lane] + k, &square[lane], sizeof(Vector));
    }
    for (; k < count; k++)
        for (int lane = 0; lane < LANES; lane++)
            if (arrays[lane])
                arrays[lane][k] = vectors[place ? place[k] : k][lane];
}
