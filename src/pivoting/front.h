/* The elimination of one dense front, with 1 x 1 and 2 x 2 threshold pivoting. */
#pragma once

#include "runtime/executor.h"

/* The most pivots whose update waits to be applied at once. */
enum { PIVOTING_PANEL = 32 };

/* One column of D. A 2 x 2 block has `below` in its first column, and 0 there in its second. Its
 * entry off the diagonal dominates, so it has one eigenvalue of each sign. */
typedef struct {
    double diagonal, below;
    bool is_null; /* within rounding of zero; in a 2 x 2 block, both columns or neither */
} Pivot;

typedef struct {
    double first, below, second;
} PairInverse;

static inline PairInverse invert_pair(const Pivot block[2])
{
    const double first = block[0].diagonal / block[0].below;
    const double second = block[1].diagonal / block[0].below;
    const double below = 1 / (block[0].below * (1 - first * second));
    return (PairInverse){-second * below, below, -first * below};
}

typedef struct {
    int32_t rows;
    int32_t candidates; /* the first rows, which are fully summed */
    int32_t tested;     /* the rows before any Schur rows, which have no say in the pivots */
    int32_t *variable;  /* of each row; permuted with the candidates */
    double *entries;    /* rows x rows by columns, the lower triangle */
    double *panel;      /* scratch: rows x (PIVOTING_PANEL + 1) */
    Pivot *pivots;      /* out */
    int32_t eliminated; /* out. Their columns hold L, and the rest the contribution block. */
} DenseFront;

/* Eliminates the candidates that give no multiplier over 1 / threshold, which is at least 3. The
 * others are delayed. A front with no other tested rows delays nothing, unless a number has
 * overflowed. A column with no entry over `negligible` becomes a zero pivot. */
void sds_front_eliminate(const Executor *on, DenseFront *front, double threshold,
                         double negligible);
