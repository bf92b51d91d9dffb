/* The plan: a pass over the tree of fronts, cut into tasks that counters keep in order.
 *
 * A front is either whole or split. Whole fronts form chains, each of which one worker takes from
 * start to end. A split front is cut into blocks of `block_rows` rows, counted from its first row
 * whatever its pivots are, and has a task for each tile or for each block. The Schur rows' front is
 * always split.
 *
 * Workers draw tasks in order, and a task depends only on earlier ones (or, within a bundle, on
 * earlier chains). Each front may have these counters, which start at zero:
 *
 *   arrivals   Raised by the tasks that hold a part of a child's update; `signals` lists them.
 *              Nothing reads the children's updates, or writes the front's own, until it has
 *              reached `expected`.
 *   progress   One for each block of a split front. The back end counts finished panels there.
 *
 * Where a lane of batches (siblings.h) would take much memory, its batches take turns in two
 * regions. The leaves of a batch then wait at a gate: they share the `arrivals` and `expected` of
 * a front whose child ended the last batch in their region.
 *
 * The factorization and the forward sweep have a plan each. The backward sweep runs the forward
 * sweep's plan in reverse. */
#pragma once

#include "analysis/fronts.h"

enum { NO_COUNTER = -1, NO_CHAIN = -1 };

/* What a back end tells the planner. Costs are nanoseconds on one worker. */
typedef struct PlanRules {
    /* A task for each tile (row, column <= row) of a split front, or one for each block (row, 0).
     * A tile may depend on the tiles of earlier columns and on the diagonal tile of its own column;
     * a block on earlier blocks. */
    bool tiles;
    int32_t block_rows;
    int32_t workers;        /* that run chains at the same time */
    int32_t bundle_workers; /* that share one ticket: the warps of a block, or 1 */
    int32_t parallelism;    /* chains wanted for each worker */
    double sync_cost;       /* of a synchronization: from a signal until its waiter goes on */
    double slight_cost;     /* a chain takes in side subtrees that together cost no more */
    double work;            /* of the whole pass, or 0 for the sum of the costs */
    int64_t stack_limit;    /* the values that a worker's private stack may hold */

    /* A chain that costs more than this many synchronizations ends rather than wait for a front's
     * other children. */
    int32_t path_budget;

    bool chains_take_batches; /* where a worker's stack has room for one */
    bool has_gates;           /* not for a plan that also runs in reverse */

    /* If a tree with batches needs a larger arena, its subtrees take turns too, provided that this
     * saves a quarter. 0 for never. */
    int64_t ample_arena;

    /* For each front, or NULL: whether it is left to a second run of the tasks. So is the parent of
     * such a top front. The first run takes a forest whose roots have borders, and signals none of
     * them. Top fronts are split, and their tasks come last, front by front. */
    const bool *is_top;

    const void *context; /* for the functions below */
    bool (*is_whole)(const struct PlanRules *rules, int32_t pivots, int32_t rows);
    /* For a split front, the length of its critical path. */
    double (*cost)(const struct PlanRules *rules, int32_t pivots, int32_t rows, int32_t children);
    /* The values that an update takes, with any padding. */
    int64_t (*update_size)(const struct PlanRules *rules, int32_t border);
} PlanRules;

typedef struct {
    /* Where the front's update goes: on the worker's stack if the parent is in the same chain and
     * there is room, otherwise in the arena. It overlaps none of its children's updates. */
    int64_t update;
    bool on_stack;
    int32_t chain;    /* NO_CHAIN for a split front */
    int32_t arrivals; /* a counter; NO_COUNTER if the front waits for nothing */
    int32_t expected;
    int32_t progress; /* the first block's counter; NO_COUNTER for a whole front */
} PlannedFront;

typedef struct {
    int32_t front; /* a split front, or NO_FRONT for a bundle of chains */
    union {
        struct {
            int32_t row, column;
        };
        struct {
            int32_t first_chain, end_chain;
        };
    };
} Task;

typedef struct {
    Pool pool;
    PlannedFront *fronts;

    /* A chain is a connected piece of the tree, in postorder: all but its last front have their
     * parent in it. Chains are numbered in task order. */
    int32_t chain_count;
    int32_t *chain_start; /* chain_count + 1 */
    int32_t *chain_fronts;

    int32_t task_count;
    int32_t first_top_task; /* task_count if there is none */
    Task *tasks;            /* the longest way to the root first */

    /* A slot is a chain or, after those, a task. By slot: the `arrivals` that it raises when it
     * ends, or NO_COUNTER. */
    int32_t *signals;

    int32_t counter_count;
    int64_t arena_size, stack_size; /* in values */
    double work, span;              /* by the rules' costs: their sum, and their longest path */
} Plan;

/* On failure the plan is empty. Free it through its pool. */
SDSStatus sds_plan_build(const FrontTree *tree, const PlanRules *rules, Plan *plan);

static inline int32_t slot_of_task(const Plan *plan, int32_t task)
{
    return plan->chain_count + task;
}

static inline int32_t last_front_of(const Plan *plan, int32_t chain)
{
    return plan->chain_fronts[plan->chain_start[chain + 1] - 1];
}

static inline int32_t blocks_of(int32_t rows, int32_t block_rows)
{
    return (int32_t)(((int64_t)rows + block_rows - 1) / block_rows);
}

/* The tiles of a split front's lower triangle. */
static inline int64_t tiles_of(int32_t rows, int32_t block_rows)
{
    const int64_t blocks = blocks_of(rows, block_rows);
    return blocks * (blocks + 1) / 2;
}
