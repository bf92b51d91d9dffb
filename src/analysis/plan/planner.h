/* The steps of sds_plan_build, and what they share. */
#pragma once

#include "analysis/plan.h"

typedef struct {
    const FrontTree *tree;
    const PlanRules *rules;
    Plan *plan;
    Pool scratch;

    /* For each front: */
    int32_t *chain_end; /* the last front of its chain; NO_FRONT for a split front */
    double *cost;       /* of a split front, or of a chain up to and including this front */
    bool *waits;        /* whether that part of the chain needs anything from outside it */
    bool *in_lane;      /* whether it is a host whose batch takes turns with others */
    int32_t *gate; /* the host whose arrivals must precede it, or NO_FRONT; NULL without gates */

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

/* The host before this one in its lane, or NO_FRONT. */
static inline int32_t earlier_host(const Planner *planner, int32_t front)
{
    if (front == NO_FRONT || !planner->in_lane[front])
        return NO_FRONT;
    const int32_t child = planner->tree->children[planner->tree->child_start[front]];
    return planner->in_lane[child] ? child : NO_FRONT;
}

/* Fills the planner's arrays, and the plan's work and span. */
SDSStatus sds_plan_chains(Planner *planner);

/* Fills the plan's tasks and chains, and each front's `chain`. */
SDSStatus sds_plan_tasks(Planner *planner);

/* Gives the fronts their counters, and the slots their signals. */
SDSStatus sds_plan_signals(Planner *planner);

/* Places every update, on a stack or in the arena. */
SDSStatus sds_plan_updates(Planner *planner);
