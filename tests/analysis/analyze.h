/* The steps of the analysis, on test matrices. Each ends the test if it fails. */
#pragma once

#include <string.h>

#include "analysis/ordering.h"
#include "analysis/symbolic.h"
#include "analysis/transposition.h"
#include "support/fixture.h"

/* The CPU's defaults. */
SDSTuning default_tuning(void);

Pattern pattern_of(const TestMatrix *matrix);

/* Every loop uses all of its threads. Destroy its team. */
Crew crew_of(int32_t threads);

typedef struct {
    OrderingMethod method;
    bool for_gpu;
    int32_t threads;         /* 0 for 1 */
    const SDSTuning *tuning; /* NULL for the defaults */
    int (*interrupted)(void *context);
    void *context;
} OrderRequest;

void assert_permutation(const int32_t *order, int32_t n);

/* Whether the tree that came with the order, if one did, is the pattern's. */
bool has_its_own_tree(const Pattern *pattern, const Ordering *ordering, Pool *pool);

SDSStatus try_order(const Pattern *pattern, OrderRequest request, int32_t *order,
                    OrderingMethod *used);

/* Checks that the order is a permutation, and the tree that came with it. */
int32_t *order_of(const TestMatrix *matrix, OrderRequest request);

/* With `order` NULL, the natural one. */
FrontTree tree_of(const TestMatrix *matrix, int32_t *order, SDSTuning tuning);

/* The same graph, with its vertices renumbered at random. */
TestMatrix shuffled(const TestMatrix *matrix, Random *random);

static inline bool same_indices(const int32_t *one, const int32_t *other, int64_t count)
{
    return memcmp(one, other, (size_t)count * sizeof *one) == 0;
}
