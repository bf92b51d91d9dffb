/* A batch: matrices with one pattern and one analysis. A single matrix is a batch of one.
 *
 * Each member has its own matrix, factors and state. Their arrays lie one after another in those of
 * the first, so a back end can take all members in one job. Whatever is left for a member after
 * that, such as pivoting, it does alone, as a single matrix would. */
#pragma once

#include "fused/factor.h"
#include "solve/solve.h"

typedef struct {
    const Executor *on;
    Pool host, pool; /* the second is in the back end's memory */

    /* By member, on the host: */
    Matrix *matrices;
    FusedFactor *factors;
    SolveState *states;
    const uint32_t *selected; /* the caller's mask */
    uint32_t *pending;        /* those of them that a job is for */
    FactorRecord *records;    /* as last fetched */
    int64_t *statuses;        /* in the last call */

    /* Only for several members on a device: */
    uint32_t *sent_selected, *sent_pending; /* its copies of the two masks */
    Wear *tests;
    Search *searches;
    Call *calls;

    int32_t first_failed; /* the member that `message` is about */
    char message[MESSAGE_BYTES];
} Batch;

/* What all members are made from. It outlives the batch. */
typedef struct {
    Matrix matrix; /* with the fields that are set first */
    const Perturbation *shifts;
    const FactorMethods *methods;
    Workspace *work;
    FactorRecord *records;
    const ScanOperations *scans;
    const Space *host_space; /* for the pivoted factors */
    const uint32_t *selected;
} BatchParts;

/* The batch starts as zeros. Close it after a failure too. */
SDSStatus sds_batch_open(Batch *batch, const BatchParts *parts);
void sds_batch_close(Batch *batch);

/* Call this after a change to the first member's arrays. */
void sds_batch_share(Batch *batch);

/* Tells the back end of a mask that is about to replace `selected`. */
SDSStatus sds_batch_send_mask(const Batch *batch, const uint32_t *mask);

static inline Members selected_members(const Batch *batch)
{
    return (Members){batch->on->members, batch->sent_selected, batch->selected};
}

/* The members in `pending`. It waits if they are not the selected ones. */
SDSStatus sds_batch_pending(const Batch *batch, Members *members);

/* Loads the values of the selected members, and overwrites those of any between them. */
SDSStatus sds_batch_load(Batch *batch, bool capturing);

/* Downloads `records`, and reports a selected member's stall. Waits. */
SDSStatus sds_batch_download(Batch *batch);

/* Brings the outcomes in `records` up to date, which waits unless the host knows them. */
SDSStatus sds_batch_fetch(Batch *batch, const char *action);

/* Fails unless the member's outcome, as fetched, is that of a factor. */
SDSStatus sds_batch_require_success(const Batch *batch, int32_t member, const char *action);

/* A call goes on past a member's failure. It begins, notes each status, and ends with that of the
 * first member that failed. */
void sds_batch_begin(Batch *batch);
void sds_batch_note(Batch *batch, int32_t member, SDSStatus status);
SDSStatus sds_batch_end(const Batch *batch);

static inline bool is_under_way(const Batch *batch, int32_t member)
{
    return batch->selected[member] && batch->statuses[member] == SDS_OK;
}

/* Writes NaN to a member's x, whose columns have `rows` values in the caller's memory. */
SDSStatus sds_batch_fill_with_nan(const Batch *batch, const SolveJob *job, int64_t rows,
                                  int32_t member);
