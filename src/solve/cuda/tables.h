/* The solve's plan, as the kernel reads it.
 *
 * A front's rows are cut into strips of 32, each of which a warp takes. A whole front has one
 * panel, and one warp takes its strips in turn. A split front's block has a strip for each warp. */
#pragma once

#include "fused/cuda/tables.h"

enum {
    SOLVE_MAX_WARPS = 8,
    TASK_COLUMNS = 4, /* right-hand sides that one task takes through the factor */
    SOLVE_COPIES = 4, /* of the plan that one launch runs side by side, each with its own columns */
    SOLVE_CHUNK = TASK_COLUMNS * SOLVE_COPIES
};

typedef TABLE_ROW
{
    int64_t factor; /* its offset in the factor */
    int64_t border; /* its offset in the list of border rows */
    int32_t update; /* a place */
    int32_t first_pivot, pivots, rows;
    int32_t first_piece, end_piece;
    int32_t arrivals, expected;
}
SolveFront;

/* The part of a child's update that lands in one strip. */
typedef struct {
    int32_t update; /* the place of its first row */
    int32_t strip;
    LaneMask rows; /* where it goes in the strip */
} StripPiece;

/* A block raises its progress counter once when its pivots are solved forward, and once more when
 * they are solved backward. */
enum { FORWARD_DONE = 1, BACKWARD_DONE = 2 };

/* The forward sweep raises the plan's `signal`. The backward one waits for `finished` to reach
 * `target`. Both are NO_COUNTER at a root. */
typedef struct {
    int32_t signal, finished, target;
} ParentLink;

typedef TABLE_ROW
{
    int32_t first_front, end_front;
    ParentLink parent;
}
SolveChain;

/* A block of a split front or, where front.rows is 0, a bundle of chains. */
typedef TABLE_ROW
{
    SolveFront front; /* with the pieces of this block alone */
    int32_t block, progress;
    ParentLink parent;
    int32_t first_chain, end_chain;
}
SolveTask;

typedef struct {
    int32_t task_count;
    SolveTask *tasks;
    SolveChain *chains;
    SolveFront *fronts;
    StripPiece *pieces;
    int32_t *border;
    const int32_t *order; /* the factorization's */
} SolveTables;

/* Fills `tables` with device arrays, but for the order. */
SDSStatus sds_cuda_solve_tables(const TableInputs *inputs, SolveTables *tables);
