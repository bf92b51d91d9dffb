/* The steps of sds_plan_build, and what they share. */
#pragma once

#include "analysis/plan.h"

/* The planner joins the lanes of siblings.h that lie on one path of first children. The batches of
 * such a lane take turns in two regions of the arena. A host's batch is then its whole subtree,
 * less that of the earlier host. A host whose batch needs little of the arena counts as none. */
typedef enum { NO_HOST, LAST_HOST, EARLIER_HOST } LaneRole;

typedef struct {
    const FrontTree *tree;
    const PlanRules *rules;
    Plan *plan;
    bool is_frugal; /* any front may be a lane's host, which leaves less to do side by side */
    Pool scratch;

    /* For each front: */
    int32_t *chain_end;    /* the last front of its chain; NO_FRONT for a split front */
    double *cost;          /* of a split front, or of a chain up to and including this front */
    bool *waits;           /* whether that part of the chain needs anything from outside it */
    uint8_t *role;         /* a LaneRole */
    int32_t *earlier_host; /* the nearest on its path of first children, or NO_FRONT */
    int32_t *gate; /* the front whose arrivals must precede it, or NO_FRONT; NULL without gates */

    double chain_budget; /* the cost at which a subtree is worth a ticket */
} Planner;

static inline bool is_top(const Planner *planner, int32_t front)
{
    return planner->rules->is_top && planner->rules->is_top[front];
}

static inline int32_t gate_of(const Planner *planner, int32_t front)
{
    return planner->gate ? planner->gate[front] : NO_FRONT;
}

static inline int64_t update_size(const Planner *planner, int32_t front)
{
    const int32_t border = front_border(planner->tree, front);
    return border > 0 ? planner->rules->update_size(planner->rules, border) : 0;
}

/* Fills the planner's arrays, and the plan's work and span. */
SDSStatus sds_plan_chains(Planner *planner);

/* Fills the plan's tasks and chains, and each front's `chain`. */
SDSStatus sds_plan_tasks(Planner *planner);

/* Gives the fronts their counters, and the slots their signals. */
SDSStatus sds_plan_signals(Planner *planner);

/* Places every update, on a stack or in the arena. */
SDSStatus sds_plan_updates(Planner *planner);
