/* What a back end reports of one traced call: its plan, the stamps of its tasks, and a way to count
 * its kernels' operations. */
#pragma once

#include <sds/profile.h>

#include "analysis/plan.h"
#include "profile/submatrix.h"
#include "runtime/executor.h"

/* When and where a task ran. Times are nanoseconds, on one clock for all workers. */
typedef struct {
    int64_t start, end;
    int64_t resumed; /* when it last had all that it needed from other tasks; at first, `start` */
    int64_t waiting;
    int32_t worker;
    bool ran;
} Stamp;

/* A factorization is the first stage alone. A solve is the others, in this order. */
typedef enum {
    STAGE_FACTOR,
    STAGE_READ_B,
    STAGE_FORWARD,
    STAGE_BACKWARD,
    STAGE_WRITE_X,
    STAGE_COUNT
} Stage;

typedef struct Trace {
    Pool pool, device;
    const Executor *on;
    const FrontTree *tree;
    bool of_solve;
    Plan replanned; /* for a back end that keeps no plan on the host */
    const Plan *plan;
    int32_t block_rows;
    int32_t permutation_rows; /* in a task that reads b or writes x; 0 if the sweeps do that */
    int32_t workers, block_workers, lanes;

    /* For each front, or NULL. Such a front is one task, in the slot of its first tile. */
    const bool *in_library;

    /* By slot: a plan's chains and then its tasks, or a permutation's runs of rows. */
    Stamp *stamps[STAGE_COUNT];

    /* Adds the `operations`, `gathers` and `gathered` of a whole front, a tile or a block. */
    void (*count)(const struct Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes);
    void *records; /* where kernels on a device time their tasks */
} Trace;

/* 0 for a stage that the call does not have. */
int32_t sds_trace_slots(const Trace *trace, Stage stage);

/* Gives each slot a stamp that has not run. */
SDSStatus sds_trace_allocate(Trace *trace);

void sds_trace_free(Trace *trace);
