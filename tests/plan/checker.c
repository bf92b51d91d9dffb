#include "plan/checker.h"

#include <stdlib.h>

#include "support/scratch.h"

#define REQUIRE(condition, flaw)                                                                   \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return flaw;                                                                           \
    } while (0)

/* What the task list says of a front. */
typedef struct {
    int32_t first_task, last_task;
    int32_t tasks;       /* that work on it */
    int32_t signals;     /* that its parent gets from them */
    int32_t predecessor; /* in its chain */
    int32_t gate;        /* the front whose arrivals it shares, or NO_FRONT */
    bool *issued;        /* for each tile of a split front */
} Seen;

typedef struct {
    const FrontTree *tree;
    const PlanRules *rules;
    const Plan *plan;
    Seen *seen;
    int32_t *signals; /* what the plan's should be */
} Checker;

static bool is_split(const Checker *checker, int32_t front)
{
    return checker->plan->fronts[front].chain == NO_CHAIN;
}

static int32_t blocks_in(const Checker *checker, int32_t front)
{
    return blocks_of(front_rows(checker->tree, front), checker->rules->block_rows);
}

static bool stays_in_chain(const Checker *checker, int32_t front)
{
    const int32_t parent = checker->tree->parent[front];
    return parent != NO_FRONT && !is_split(checker, front) &&
           checker->plan->fronts[parent].chain == checker->plan->fronts[front].chain;
}

static bool is_top(const Checker *checker, int32_t front)
{
    return checker->rules->is_top && checker->rules->is_top[front];
}

/* A slot of `front` signals the parent if it holds some of the update, and is in the same run. */
static void note_signal(const Checker *checker, int32_t slot, int32_t front, bool has_update)
{
    const int32_t parent = checker->tree->parent[front];
    const bool signals =
        has_update && parent != NO_FRONT && is_top(checker, front) == is_top(checker, parent);
    checker->seen[front].signals += signals;
    if (signals)
        checker->signals[slot] = checker->plan->fronts[parent].arrivals;
}

static void note_task(Seen *seen, int32_t task)
{
    if (seen->tasks++ == 0)
        seen->first_task = task;
    seen->last_task = task;
}

static const char *read_chain(const Checker *checker, int32_t task, int32_t chain)
{
    const Plan *plan = checker->plan;
    const int32_t first = plan->chain_start[chain], end = plan->chain_start[chain + 1];
    REQUIRE(first < end, "a chain is empty");
    for (int32_t i = first; i < end; i++) {
        const int32_t front = plan->chain_fronts[i];
        Seen *seen = &checker->seen[front];
        seen->predecessor = i > first ? plan->chain_fronts[i - 1] : NO_FRONT;
        REQUIRE(plan->fronts[front].chain == chain, "a front names the wrong chain");
        REQUIRE(seen->predecessor < front, "a chain is not in postorder");
        REQUIRE(stays_in_chain(checker, front) == (i + 1 < end), "a chain is not connected");
        note_task(seen, task);
    }
    note_signal(checker, chain, plan->chain_fronts[end - 1], true);
    return NULL;
}

static bool inputs_are_issued(const Checker *checker, const Task *task)
{
    const int32_t blocks = blocks_in(checker, task->front);
    const bool *issued = checker->seen[task->front].issued;
    if (!checker->rules->tiles)
        return task->row == 0 || issued[task->row - 1];
    if (task->row > task->column)
        return issued[task->column * blocks + task->column];
    for (int32_t row = task->column - 1; row >= 0 && row < blocks; row++)
        if (!issued[(task->column - 1) * blocks + row])
            return false;
    return true;
}

static const char *read_piece(const Checker *checker, int32_t index)
{
    const Task *task = &checker->plan->tasks[index];
    const int32_t blocks = blocks_in(checker, task->front);
    const bool tiles = checker->rules->tiles;
    REQUIRE(is_split(checker, task->front), "a whole front has a tile");
    REQUIRE(task->column >= 0 && task->column <= (tiles ? task->row : 0) && task->row >= 0 &&
                task->row < blocks,
            "a tile lies outside its front");
    Seen *seen = &checker->seen[task->front];
    if (!seen->issued)
        seen->issued = TEST_ARRAY(bool, (int64_t)blocks *blocks);
    bool *issued = &seen->issued[task->column * blocks + task->row];
    REQUIRE(!*issued, "a tile is issued twice");
    REQUIRE(inputs_are_issued(checker, task), "a tile comes before one that it reads");
    *issued = true;
    note_task(seen, index);
    const int32_t end = ((tiles ? task->column : task->row) + 1) * checker->rules->block_rows;
    note_signal(checker, slot_of_task(checker->plan, index), task->front,
                end > front_pivots(checker->tree, task->front));
    return NULL;
}

static const char *read_tasks(const Checker *checker)
{
    const Plan *plan = checker->plan;
    const char *flaw = NULL;
    int32_t chain = 0;
    for (int32_t i = 0; i < plan->task_count && !flaw; i++) {
        const Task *task = &plan->tasks[i];
        REQUIRE((task->front != NO_FRONT && is_top(checker, task->front)) ==
                    (i >= plan->first_top_task),
                "the top fronts do not come last");
        REQUIRE(i <= plan->first_top_task || task[-1].front <= task->front,
                "the top fronts are mixed");
        if (task->front != NO_FRONT) {
            flaw = read_piece(checker, i);
            continue;
        }
        REQUIRE(task->first_chain == chain && task->end_chain > chain &&
                    task->end_chain <= plan->chain_count,
                "the bundles do not take the chains in turn");
        while (chain < task->end_chain && !flaw)
            flaw = read_chain(checker, i, chain++);
    }
    return flaw;
}

static const char *check_coverage(const Checker *checker)
{
    const FrontTree *tree = checker->tree;
    const PlanRules *rules = checker->rules;
    for (int32_t front = 0; front < tree->count; front++) {
        const bool whole =
            !is_top(checker, front) &&
            rules->is_whole(rules, front_pivots(tree, front), front_rows(tree, front));
        const int32_t blocks = blocks_in(checker, front);
        const int32_t pieces = rules->tiles ? blocks * (blocks + 1) / 2 : blocks;
        REQUIRE(whole != is_split(checker, front), "a front is split against the rules");
        REQUIRE(checker->seen[front].tasks == (whole ? 1 : pieces), "some work has no task");
    }
    return NULL;
}

/* With check_counters, this shows that every read of an update follows its write. */
static const char *check_order(const Checker *checker)
{
    const PlannedFront *fronts = checker->plan->fronts;
    for (int32_t front = 0; front < checker->tree->count; front++) {
        const int32_t parent = checker->tree->parent[front];
        if (parent == NO_FRONT)
            continue;
        const int32_t written = checker->seen[front].last_task;
        const int32_t read = checker->seen[parent].first_task;
        REQUIRE(written < read || (written == read && fronts[front].chain <= fronts[parent].chain),
                "a task depends on a later one");
    }
    return NULL;
}

/* A leaf may share the arrivals of an earlier front, all of whose children signal it. */
static const char *check_gates(const Checker *checker)
{
    const FrontTree *tree = checker->tree;
    const PlannedFront *fronts = checker->plan->fronts;
    for (int32_t front = 0; front < tree->count; front++) {
        Seen *seen = &checker->seen[front];
        seen->gate = NO_FRONT;
        if (tree->child_start[front] < tree->child_start[front + 1] ||
            fronts[front].arrivals == NO_COUNTER)
            continue;
        int32_t gate = 0;
        while (fronts[gate].arrivals != fronts[front].arrivals)
            gate++;
        REQUIRE(checker->rules->has_gates && gate < front &&
                    fronts[gate].expected == fronts[front].expected,
                "a leaf waits at no gate");
        for (int32_t c = tree->child_start[gate]; c < tree->child_start[gate + 1]; c++) {
            const int32_t child = tree->children[c], task = checker->seen[child].last_task;
            REQUIRE(checker->seen[child].signals > 0, "a gate does not count all children");
            REQUIRE(task < seen->first_task ||
                        (task == seen->first_task && fronts[child].chain < fronts[front].chain),
                    "a gate opens after a later task");
        }
        seen->gate = gate;
    }
    return NULL;
}

static bool claim_counters(const Plan *plan, bool *claimed, int32_t first, int32_t count)
{
    if (first < 0 || first + count > plan->counter_count)
        return false;
    for (int32_t counter = first; counter < first + count; counter++) {
        if (claimed[counter])
            return false;
        claimed[counter] = true;
    }
    return true;
}

static const char *check_counters(const Checker *checker)
{
    const FrontTree *tree = checker->tree;
    const Plan *plan = checker->plan;
    bool *claimed = TEST_ARRAY(bool, plan->counter_count);
    for (int32_t front = 0; front < tree->count; front++) {
        const PlannedFront *planned = &plan->fronts[front];
        int32_t signals = 0;
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
            signals += checker->seen[tree->children[c]].signals;
        const bool is_gated = checker->seen[front].gate != NO_FRONT;
        REQUIRE(is_gated || planned->expected == signals,
                "a front expects the wrong number of arrivals");
        REQUIRE(signals > 0 ? claim_counters(plan, claimed, planned->arrivals, 1)
                            : is_gated || planned->arrivals == NO_COUNTER,
                "a front has no arrivals counter of its own");
        REQUIRE(is_split(checker, front)
                    ? claim_counters(plan, claimed, planned->progress, blocks_in(checker, front))
                    : planned->progress == NO_COUNTER,
                "a front has no progress counters of its own");
    }
    for (int32_t slot = 0; slot < slot_of_task(plan, plan->task_count); slot++)
        REQUIRE(plan->signals[slot] == checker->signals[slot], "a slot signals the wrong counter");
    return NULL;
}

static int64_t update_end(const Checker *checker, int32_t front)
{
    return checker->plan->fronts[front].update +
           checker->rules->update_size(checker->rules, front_border(checker->tree, front));
}

static const char *check_bounds(const Checker *checker)
{
    const Plan *plan = checker->plan;
    REQUIRE(plan->stack_size <= checker->rules->stack_limit, "the stack is over its limit");
    for (int32_t front = 0; front < checker->tree->count; front++) {
        const PlannedFront *planned = &plan->fronts[front];
        if (checker->tree->parent[front] == NO_FRONT)
            continue;
        REQUIRE(!planned->on_stack || stays_in_chain(checker, front),
                "an update is on a stack that its parent cannot see");
        REQUIRE(planned->update >= 0 &&
                    update_end(checker, front) <=
                        (planned->on_stack ? plan->stack_size : plan->arena_size),
                "an update is out of bounds");
    }
    return NULL;
}

/* Row g of `ended` says which fronts have surely ended when g starts. */
static void inherit(bool *ended, int64_t count, int32_t front, int32_t earlier)
{
    for (int32_t other = 0; other < earlier; other++)
        ended[front * count + other] |= ended[earlier * count + other];
    ended[front * count + earlier] = true;
}

static void find_ended(const Checker *checker, bool *ended)
{
    const FrontTree *tree = checker->tree;
    for (int32_t front = 0; front < tree->count; front++) {
        if (!is_split(checker, front) && checker->seen[front].predecessor != NO_FRONT)
            inherit(ended, tree->count, front, checker->seen[front].predecessor);
        const int32_t gate = checker->seen[front].gate;
        if (gate != NO_FRONT)
            for (int32_t c = tree->child_start[gate]; c < tree->child_start[gate + 1]; c++)
                inherit(ended, tree->count, front, tree->children[c]);
        if (tree->parent[front] != NO_FRONT)
            inherit(ended, tree->count, tree->parent[front], front);
    }
}

static bool share_memory(const Checker *checker, int32_t first, int32_t second)
{
    const PlannedFront *a = &checker->plan->fronts[first], *b = &checker->plan->fronts[second];
    return checker->tree->parent[first] != NO_FRONT && checker->tree->parent[second] != NO_FRONT &&
           a->on_stack == b->on_stack && (!a->on_stack || a->chain == b->chain) &&
           a->update < update_end(checker, second) && b->update < update_end(checker, first);
}

/* An update is live until its parent has ended. */
static const char *check_overlaps(const Checker *checker)
{
    const int64_t count = checker->tree->count;
    bool *ended = calloc((size_t)(count * count + 1), sizeof *ended);
    REQUIRE(ended, "the checker is out of memory");
    find_ended(checker, ended);
    const char *flaw = NULL;
    for (int32_t later = 0; later < count; later++)
        for (int32_t earlier = 0; earlier < later; earlier++)
            if (share_memory(checker, earlier, later) &&
                !ended[later * count + checker->tree->parent[earlier]])
                flaw = "two live updates overlap";
    free(ended);
    return flaw;
}

const char *plan_flaw(const FrontTree *tree, const PlanRules *rules, const Plan *plan)
{
    const char *(*const steps[])(const Checker *) = {read_tasks,    check_coverage, check_order,
                                                     check_gates,   check_counters, check_bounds,
                                                     check_overlaps};
    const int32_t slots = slot_of_task(plan, plan->task_count);
    const Checker checker = {tree, rules, plan, TEST_ARRAY(Seen, tree->count),
                             TEST_ARRAY(int32_t, slots)};
    for (int32_t slot = 0; slot < slots; slot++)
        checker.signals[slot] = NO_COUNTER;
    const char *flaw = NULL;
    for (int32_t step = 0; step < COUNT_OF(steps) && !flaw; step++)
        flaw = steps[step](&checker);
    return flaw;
}
