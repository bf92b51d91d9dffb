/* One worker of a factorization, and the kernels that it calls. */
#pragma once

#include "fused/cpu/front.h"
#include "fused/cpu/ordinary.h"

typedef struct {
    const FactorArguments *arguments;
    const FactorJob *job;
    const FrontTree *tree;
    const SDSTuning *tuning;
    const Front *fronts;
    Vector *factor;
    Vector *assembled; /* the small front in hand */
    int64_t lookahead; /* in bytes of L */
    real *pivots;
    double pivot_epsilon;
    OrdinaryPivots ordinary;
    Updates updates;
    PivotTally tally;
    Worker *worker;
} Factorizer;

/* A submatrix of a front. Its rows start at a sliver, and its columns at a panel or at the border.
 */
typedef struct {
    Range rows, columns;
} Tile;

#define sds_cpu_factor_small_front IN_VARIANT(sds_cpu_factor_small_front)
#define sds_cpu_factor_large_front IN_VARIANT(sds_cpu_factor_large_front)
#define sds_cpu_factor_tile IN_VARIANT(sds_cpu_factor_tile)
#define sds_cpu_subtract_product IN_VARIANT(sds_cpu_subtract_product)

/* Factor a whole front whose children have finished. */
void sds_cpu_factor_small_front(Factorizer *self, int32_t front);
void sds_cpu_factor_large_front(Factorizer *self, int32_t front);

/* Runs a task of a split front, with its waits and its signals within the front. */
void sds_cpu_factor_tile(Factorizer *self, const Task *task);

/* Subtracts L D L', summed over `pivots`, from the lower triangle in a tile. An update starts as
 * nothing: pivot 0 overwrites it. `pivots` starts at a panel, and lies before every pivot column of
 * the tile. */
void sds_cpu_subtract_product(const Factorizer *self, int32_t front, Tile tile, Range pivots);
