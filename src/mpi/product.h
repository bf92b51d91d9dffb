/* Products with a matrix whose entries stay where they are, as in SPOOLES (Ashcraft and Grimes).
 *
 * A rank numbers the rows that it owns, and those that its entries support. A row of the latter
 * kind that is owned elsewhere is a ghost. A product gathers the ghosts of x, sums each row's local
 * terms, and adds the ghosts' sums to their owners', in a fixed order. */
#pragma once

#include "analysis/entries.h"
#include "matrix/row_sum.h"
#include "mpi/route.h"

typedef struct {
    const Executor *on;         /* on the host; its n counts the ghosts too */
    bool *is_ghost, *is_shared; /* the second for a ghost, and for a row that has any */
    Route halo;                 /* from the ghosts to their owners */

    Pool pool;
    Rows rows;       /* both triangles. A row's diagonal comes first, and duplicates stay apart. */
    double *entries; /* beside the rows' columns, as last loaded */
    RowSum *sums;    /* of the shared rows */
} Product;

/* Collective. A ghost has the rank of its owner and its number there; the other rows have NO_INDEX
 * for that rank. Close the product after a failure too. */
SDSStatus sds_product_open(Product *product, Ranks *ranks, const Executor *on, const int32_t *owner,
                           const int32_t *place);
void sds_product_close(Product *product);

/* Gives it one triangle, in local numbers. An entry whose row is NO_INDEX is left out. A failure
 * changes nothing. */
SDSStatus sds_product_add_entries(Product *product, const Entries *entries);

/* Reads the values, which lie beside those entries. */
void sds_product_load(const Product *product, const void *values);

/* Copies each row's element to its ghosts. */
static inline void gather_ghosts(const Product *product, void *vector, size_t element_bytes)
{
    sds_route_return(&product->halo, vector, vector, element_bytes);
}

/* What a row has on this rank. The fields of two such add up, but for `largest`. */
typedef RowSum RowRule(const void *context, int32_t row);

typedef struct {
    const Product *product;
    RowRule *rule;
    const void *context;
} Fold;

/* Adds up the shared rows over the ranks. The result lasts until the next fold. */
Fold sds_product_fold(const Product *product, RowRule *rule, const void *context);

/* For a row that is no ghost. */
static inline RowSum folded(const Fold *fold, int32_t row)
{
    const Product *product = fold->product;
    return product->is_shared[row] ? product->sums[row] : fold->rule(fold->context, row);
}

/* The terms of A x, with the shifts of `a`. */
typedef struct {
    const Product *product;
    const MatrixView *a;
    void *x; /* its ghosts get set */
    Terms terms;
    int32_t most_plain; /* terms of an unshared row, whose sum needs no compensation */
} Factors;

Fold sds_product_sums(const Factors *factors);

/* y += alpha A x, in the first `count` rows. */
void sds_product_add(const Product *product, const MatrixView *a, void *y, int32_t count,
                     double alpha, void *x);
