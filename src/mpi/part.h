/* One part of the tree, as a fused factor whose Schur rows are the part's border. This uses no MPI.
 * It takes and gives arrays on the host, on either back end, and every call waits. */
#pragma once

#include "analysis/entries.h"
#include "api/backend.h"
#include "runtime/budget.h"

typedef struct {
    Executor on;     /* its rows are the pivots, and then the border */
    Pool host, pool; /* the second is in the back end's memory */
    FrontTree tree;
    Duplicates duplicates;
    Pass *passes[PASS_COUNT];
    Workspace work;
    FusedFactor fused;

    SDSOutcome outcome;
    void *block; /* the contribution block's lower triangle, by rows */

    /* Only on a device: */
    void *values, *scale, *staged_block, *columns;
    int8_t *sign;
    Perturbation *perturbation;
} PartFactor;

typedef struct {
    const Backend *backend;
    Budget *budget; /* of `on` */
    const Space *host_space;
    Crew crew;
    bool must_be_positive;
    Entries entries; /* the lower triangle */
    int32_t *order;
    int32_t border_rows;
} PartPlan;

static inline int64_t triangle_of(int64_t rows)
{
    return rows * (rows + 1) / 2;
}

/* The part starts as zeros, but for `on`. Close it after a failure too. */
SDSStatus sds_part_open(PartFactor *part, const PartPlan *plan);
void sds_part_close(PartFactor *part);

/* What it holds on the host outside the spaces that it was given. */
int64_t sds_part_bytes(const PartFactor *part);

/* Of the first `count` values: adds each position's duplicates into its first, and clears them. */
void sds_part_sum_duplicates(const PartFactor *part, void *values, int32_t count);

/* Of the same: gives each of those first values its row and column, counted from `first_row`. */
void sds_part_list_entries(const PartFactor *part, int32_t first_row, const Entries *entries);

/* Reads the job's values, scale, sign and perturbation. Sets `outcome` and `block`. */
SDSStatus sds_part_factorize(PartFactor *part, const FactorJob *job);

/* In place. The condensation ends x with the border's right-hand side, and the expansion takes the
 * border's solution from there. */
SDSStatus sds_part_solve(PartFactor *part, SDSPhase half, void *x, int64_t count, int64_t ld);
