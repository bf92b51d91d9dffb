/* Each subtree takes a range of numbers as large as itself, inside its parent's range. One with
 * most of that range goes first, so that few updates wait for it. The others queue by their
 * vertices. The loops that must go in turn do as little as they can. */
#include "analysis/postorder.h"

#include "analysis/arrays.h"
#include "runtime/memory.h"

/* A queue is a parent, or NO_INDEX for the roots, or NO_QUEUE, which stays empty. */
enum { NO_QUEUE = -2, OTHER_QUEUES = 2 };

typedef struct {
    int32_t queue;
    int32_t extent; /* the subtree's size, and then its start within the parent's range */
} Claim;

typedef struct {
    Postorder forest;
    int32_t *taken; /* of each queue's range */
    Claim *claims;  /* by vertex */
} Numbering;

static void clear_sums(void *context, LoopPart part)
{
    const Numbering *self = context;
    fill_indices(self->forest.size + part.first, part.end - part.first, 1);
    fill_indices(self->taken + part.first, part.end - part.first, 0);
}

static void make_claims(void *context, LoopPart part)
{
    const Numbering *self = context;
    const Postorder forest = self->forest;
    for (int32_t k = part.first; k < part.end; k++) {
        const int32_t parent = forest.parent[k], size = forest.size[k];
        const bool leads = parent != NO_INDEX && size > forest.size[parent] / 2;
        if (leads)
            self->taken[parent] = size;
        self->claims[forest.vertex[k]] = leads ? (Claim){NO_QUEUE, 0} : (Claim){parent, size};
    }
}

/* For now, each number counts from the parent's. */
static void read_claims(void *context, LoopPart part)
{
    const Numbering *self = context;
    const Postorder forest = self->forest;
    for (int32_t k = part.first; k < part.end; k++)
        forest.number[k] = self->claims[forest.vertex[k]].extent + forest.size[k] -
                           (forest.parent[k] == NO_INDEX ? 1 : forest.size[forest.parent[k]]);
}

static SDSStatus number_nodes(const Crew *crew, Postorder forest, Pool *scratch)
{
    const int32_t n = forest.n, *parent = forest.parent;
    int32_t *taken = POOL_ARRAY(scratch, int32_t, (int64_t)n + OTHER_QUEUES);
    Claim *claims = POOL_ARRAY(scratch, Claim, n);
    SDS_TRY(scratch->status);
    fill_indices(taken, OTHER_QUEUES, 0);
    Numbering self = {forest, taken + OTHER_QUEUES, claims};
    SDS_TRY(share_loop(crew, n, clear_sums, &self));
    for (int32_t k = 0; k < n; k++)
        if (parent[k] != NO_INDEX)
            forest.size[parent[k]] += forest.size[k];

    SDS_TRY(share_loop(crew, n, make_claims, &self));
    if (forest.last_stays_last)
        claims[forest.vertex[n - 1]] = (Claim){NO_QUEUE, 0};
    for (Claim *claim = claims; claim < claims + n; claim++) {
        const int32_t start = self.taken[claim->queue];
        self.taken[claim->queue] += claim->extent;
        claim->extent = start;
    }
    SDS_TRY(share_loop(crew, n, read_claims, &self));
    if (forest.last_stays_last)
        forest.number[n - 1] = n - 1;
    for (int32_t k = n - 1; k >= 0; k--)
        if (parent[k] != NO_INDEX)
            forest.number[k] += forest.number[parent[k]];
    return SDS_OK;
}

SDSStatus sds_number_in_postorder(const Crew *crew, Postorder postorder)
{
    Pool scratch = {0};
    const SDSStatus status = number_nodes(crew, postorder, &scratch);
    sds_pool_free(&scratch);
    return status;
}
