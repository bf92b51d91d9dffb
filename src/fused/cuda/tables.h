/* The factorization's plan, as the kernel reads it.
 *
 * Index maps are bit masks. The rows of a child that land in a warp's front, or in one tile, are
 * consecutive in the child, so the number of set bits below a row gives its place there. */
#pragma once

#include "analysis/crew.h"
#include "analysis/plan.h"
#include "fused/cuda/layout.h"

enum {
    SMALL_TILE = PANEL,
    LARGE_TILE = 2 * PANEL,
    WARP_ROWS = 16,       /* of a tile, that one warp holds for the columns of one panel */
    FRAGMENT_COLUMNS = 8, /* of those rows, that one instruction of the tensor cores updates */
    WARP_STACK = 512      /* values; with their other buffers, eight warps fill 48 KB */
};

/* How much is done at a time. */
enum {
    ENTRY_WINDOW = 5 * WARP, /* the matrix's entries, so that several fronts share one latency */
    COLUMN_GROUP = 4,        /* columns that are eliminated or skipped */
    CHILD_COLUMNS = 16,      /* a lane's loads from a child; its registers hold no more */
    PANEL_LOADS = 8          /* a thread's loads from each of a tile's two operands */
};

/* A block has as many warps as cover its tile. */
#define TILE_THREADS(tile) ((tile) / WARP_ROWS * ((tile) / PANEL) * WARP)

/* The same as COLUMN_GROUP, below a diagonal block. More save time, and fewer save arithmetic. */
#define SUBSTITUTION_GROUP(tile) ((tile) / 8)

#define TABLE_ROW struct __attribute__((aligned(16)))

/* A chain's fronts, children and entries are each consecutive in their tables. */
typedef TABLE_ROW
{
    int32_t first_front, end_front;
    int32_t first_child, end_child;
    int32_t first_entry, end_entry;
    int32_t signal;
}
WarpChain;

typedef TABLE_ROW
{
    int64_t factor; /* its offset in the factor */
    int64_t update; /* a place */
    int32_t first_pivot, pivots, rows;
    int32_t children, entries;
    int32_t arrivals, expected;
}
WarpFront;

typedef TABLE_ROW
{
    int64_t update; /* a place */
    LaneMask rows;  /* where its rows go in the parent */
}
WarpChild;

/* The part of a child's update that lands in one tile. */
typedef TABLE_ROW
{
    uint64_t rows, columns; /* where it goes in the tile */
    int64_t corner;         /* the arena offset of its first row and column */
    int32_t stride;         /* from its first column to the second; one less for each after */
}
TilePiece;

/* A tile or, where `rows` is 0, the bundle of chains [first, end). The Schur rows' front has no
 * pivots here, and its update goes to the factor. */
typedef TABLE_ROW
{
    int64_t factor, update;
    int32_t first_pivot, pivots, rows; /* of the front */
    int32_t row, column;               /* in tiles */
    int32_t first, end;                /* a tile's pieces */
    int32_t first_entry, end_entry;
    int32_t arrivals, expected, progress, signal;
}
FactorTask;

typedef struct {
    int32_t tile; /* its edge */
    int32_t task_count;
    FactorTask *tasks;
    const int32_t *order; /* of elimination */

    WarpChain *chains;
    WarpFront *fronts;
    WarpChild *children;
    LaneMask *column_rows; /* for each pivot of a warp's front, the rows that have an entry */
    int32_t *warp_sources; /* their places in the caller's values */

    TilePiece *pieces;
    int32_t *tile_sources;
    uint16_t *tile_positions; /* row + tile * column */
} FactorTables;

/* What tables are made from, and where they go. */
typedef struct {
    const FrontTree *tree;
    const Plan *plan;
    int32_t block_rows;
    const int64_t *factor_start; /* for each front */
    Pool *scratch, *device;
    void *stream;
    Crew crew;
} TableInputs;

/* Each fills its own fields of `tables` with device arrays; the tasks go with the tiles. */
SDSStatus sds_cuda_warp_tables(const TableInputs *inputs, FactorTables *tables);
SDSStatus sds_cuda_tile_tables(const TableInputs *inputs, FactorTables *tables);

#define UPLOAD(inputs, array, count)                                                               \
    sds_pool_upload((inputs)->device, array, count, sizeof *(array), (inputs)->stream)
