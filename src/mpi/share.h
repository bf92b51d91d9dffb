/* What an analysis gives one rank: its parts, and the rows and the entries of A that they hold.
 *
 * The rank's rows are those of its parts in turn. Each part's pivots are rows that the rank owns,
 * and its border's rows are ghosts. A value goes to the part that eliminates the first of its row
 * and column, so the entries are a block for each part, and only borders join the ranks.
 *
 * To the checks and to refinement, a share is one more back end: a Matrix, a Factor and scans, all
 * on the host. Every rank runs the same policy, which decides only by sums over all ranks. */
#pragma once

#include "api/features.h"
#include "mpi/part.h"
#include "mpi/product.h"

/* The right-hand sides that go through the parts together. */
enum { MOST_COLUMNS = 2 * REFINED_COLUMNS };

/* A part's border, as one of its two ends sees it. The tag tells apart the parts of a rank. */
typedef struct {
    int32_t rank, tag, rows;
    int32_t *place; /* at the parent: each row's number in that part */
    void *columns;  /* MOST_COLUMNS on the border */
    MPI_Request request;
} Link;

typedef struct {
    PartFactor part;
    int32_t number; /* in the mapping */
    int32_t first_row, first_value, value_count;
    Link parent; /* with no rows at a root */
    Link *children;
    int32_t child_count;
    void *assembled; /* with children: its own values, and then their blocks */
} OwnPart;

typedef struct {
    Executor on; /* first, so that the operations can find the share */
    Ranks *ranks;
    int32_t n; /* of the whole matrix */
    SDSTuning tuning;
    Budget host, device;
    int64_t outside;  /* the bytes on the host that count against memory_limit besides */
    Pool owner, pool; /* the first holds this struct */

    OwnPart *parts;
    int32_t part_count;
    int32_t *callers_row; /* of each row */
    Route value_route;    /* from the caller's entries to `values` */
    Route row_route;      /* from the caller's owned rows to this rank's */
    Product product;

    void *values;    /* with each position's duplicates summed */
    Pattern pattern; /* empty but for value_count */
    Matrix matrix;
    FactorRecord record;
    Factor factor;
    SolveState state;
    uint32_t features;

    void *columns;
    int64_t column_count;
} Share;

static inline Share *share_on(const Executor *on)
{
    return (Share *)on;
}

static inline bool is_ghost(const Share *share, int32_t row)
{
    return share->product.is_ghost[row];
}

/* factor.c, operations.c and scans.c. Every method is collective. */
extern const FactorMethods sds_share_factor;
extern const MatrixOperations sds_share_operations;
extern const ScanOperations sds_share_scans;
