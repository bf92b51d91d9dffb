/* The planner's plans pass the checker, and damaged ones do not. */
#include <string.h>

#include "analysis/pattern_building.h"
#include "analysis/symbolic.h"
#include "plan/checker.h"
#include "support/fixture.h"
#include "support/random_tuning.h"
#include "tuning/tuning.h"

/* What the tests vary in the rules' functions. */
typedef struct {
    int32_t whole_rows;
    int32_t padding;
    double cost_per_pivot, cost_per_front;
} Machine;

static bool is_whole(const PlanRules *rules, int32_t pivots, int32_t rows)
{
    (void)pivots;
    return rows <= ((const Machine *)rules->context)->whole_rows;
}

static double cost(const PlanRules *rules, int32_t pivots, int32_t rows, int32_t children)
{
    const Machine *machine = rules->context;
    return machine->cost_per_front * (1 + children) + machine->cost_per_pivot * pivots * rows;
}

static int64_t update_size(const PlanRules *rules, int32_t border)
{
    return (int64_t)border * (border + 1) / 2 + ((const Machine *)rules->context)->padding;
}

static PlanRules rules_for(const Machine *machine)
{
    return (PlanRules){.tiles = true,
                       .block_rows = 4,
                       .workers = 4,
                       .bundle_workers = 2,
                       .parallelism = 2,
                       .sync_cost = 10,
                       .path_budget = 24,
                       .stack_limit = 64,
                       .context = machine,
                       .is_whole = is_whole,
                       .cost = cost,
                       .update_size = update_size};
}

/* Zero costs make ties, which only the order of fronts and tiles then breaks. */
static PlanRules random_rules(Machine *machine, Random *random)
{
    machine->whole_rows = random_below(random, 1 << random_below(random, 8));
    machine->padding = random_below(random, 3);
    machine->cost_per_pivot = 0.3 * random_below(random, 3);
    machine->cost_per_front = 7.0 * random_below(random, 3);
    PlanRules rules = rules_for(machine);
    rules.tiles = random_below(random, 2);
    rules.block_rows = 1 + random_below(random, 16);
    rules.bundle_workers = 1 << random_below(random, 4);
    rules.workers = rules.bundle_workers * (1 + random_below(random, 1 << random_below(random, 8)));
    rules.parallelism = 1 + random_below(random, 8);
    rules.sync_cost = 50.0 * random_below(random, 3);
    rules.stack_limit = random_below(random, 1 << random_below(random, 12));
    rules.slight_cost = 20.0 * random_below(random, 3);
    rules.has_gates = random_below(random, 4) > 0;
    rules.chains_take_batches = random_below(random, 2);
    rules.ample_arena = random_below(random, 2);
    return rules;
}

static const bool *random_top(const FrontTree *tree, Random *random)
{
    bool *is_top = TEST_ARRAY(bool, tree->count);
    for (int32_t front = 0; front < tree->count; front++) {
        is_top[front] |= random_below(random, 20) == 0;
        if (tree->parent[front] != NO_FRONT)
            is_top[tree->parent[front]] |= is_top[front];
    }
    return is_top;
}

static FrontTree tree_of(TestMatrix matrix, const char *ordering, int32_t amalgamation)
{
    SDSTuning tuning = automatic_tuning();
    tuning.amalgamation_zeros = tuning.amalgamation_percent = amalgamation;
    sds_tuning_resolve(&tuning, NULL);
    Fixture fixture = fixture_analyze(
        &matrix, (Setup){.backend = SDS_BACKEND_CPU, .tuning = &tuning, .ordering = ordering});
    const SDSMatrix described = matrix_describe(&matrix);
    Pattern pattern;
    FrontTree tree;
    ASSERT_OK(sds_pattern_build(&described, &pattern));
    const Ordering given = {.order = fixture_order(&fixture)};
    ASSERT_OK(sds_fronts_build(&(Crew){.workers = 1}, &pattern, &given, &tuning, &tree));
    sds_pool_free(&pattern.pool);
    fixture_destroy(&fixture);
    return tree;
}

/* A path of blocks of columns. Each is the parent of many leaves. */
static TestMatrix path_of_crowds(int32_t blocks)
{
    enum { COLUMNS = 12, LEAVES = 80, REACH = 6, STRIDE = LEAVES + COLUMNS };
    Random random = {3};
    TestMatrix matrix = matrix_diagonal(blocks * STRIDE);
    for (int32_t start = 0; start < matrix.n; start += STRIDE) {
        const int32_t first = start + LEAVES;
        const bool has_next = start + STRIDE < matrix.n;
        for (int32_t k = 0; k < COLUMNS; k++) {
            if (k > 0)
                matrix_add(&matrix, first + k, first, 0);
            if (has_next)
                matrix_add(&matrix, first + STRIDE + k, first + COLUMNS - 1, 0);
        }
        for (int32_t leaf = start; leaf < first; leaf++)
            for (int32_t k = 0; k < REACH; k++)
                matrix_add(&matrix, first + 2 * k + (k > 0) * random_below(&random, 2), leaf, 0);
    }
    return matrix;
}

Test(plan, is_sound_under_any_rules)
{
    Random random = {1};
    FrontTree trees[] = {
        tree_of(matrix_diagonal(0), "natural", 0),
        tree_of(matrix_diagonal(40), "natural", 0),
        tree_of(matrix_dense(50), "natural", 0),
        tree_of(matrix_path(200), "natural", 0),
        tree_of(matrix_path(300), "metis", 0),
        tree_of(matrix_arrow(150), "amd", 0),
        tree_of(matrix_fronts(9, 8, 16), "natural", 0),
        tree_of(matrix_grid(20, 20, 1), "metis", 0),
        tree_of(matrix_grid(30, 25, 1), "amd", 8),
        tree_of(matrix_grid(8, 7, 6), "metis", 4),
        tree_of(matrix_random(400, 1, &random), "amd", 0),
        tree_of(matrix_random(200, 2, &random), "natural", 2),
        tree_of(matrix_least_squares(300, 36, 12, &random), "natural", 1),
        tree_of(matrix_least_squares(500, 16, 4, &random), "amd", 1),
        tree_of(matrix_scenarios(60, 7, 21), "nd", 1),
        tree_of(matrix_scenarios(30, 16, 130), "amd", 1),
        tree_of(path_of_crowds(6), "natural", 1),
    };
    for (int32_t t = 0; t < COUNT_OF(trees); t++) {
        for (int32_t trial = 0; trial < 100; trial++) {
            Machine machine;
            PlanRules rules = random_rules(&machine, &random);
            rules.is_top = trial % 4 ? NULL : random_top(&trees[t], &random);
            Plan plan;
            ASSERT_OK(sds_plan_build(&trees[t], &rules, &plan));
            const char *flaw = plan_flaw(&trees[t], &rules, &plan);
            cr_assert_null(flaw, "tree %d, trial %d: %s", t, trial, flaw);
            sds_pool_free(&plan.pool);
        }
        sds_pool_free(&trees[t].pool);
    }
}

/* A plan with bundles, stacks and tiles, for the tests below to damage. */
static const Machine machine = {.whole_rows = 12, .cost_per_pivot = 1, .cost_per_front = 5};
static PlanRules rules;
static FrontTree tree;
static Plan plan;

static void build_plan(void)
{
    rules = rules_for(&machine);
    tree = tree_of(matrix_grid(16, 16, 1), "amd", 0);
    ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
    cr_assert_null(plan_flaw(&tree, &rules, &plan));
}

TestSuite(damaged_plan, .init = build_plan);

static void assert_flaw(const char *words)
{
    const char *flaw = plan_flaw(&tree, &rules, &plan);
    cr_assert(flaw && strstr(flaw, words), "the checker found: %s", flaw ? flaw : "nothing");
}

static bool is_stacked(int32_t front)
{
    return plan.fronts[front].on_stack;
}

static bool is_in_arena(int32_t front)
{
    return !is_stacked(front) && tree.parent[front] != NO_FRONT;
}

static bool waits(int32_t front)
{
    return plan.fronts[front].expected > 0;
}

static bool is_stacked_under_a_stacked_parent(int32_t front)
{
    return is_stacked(front) && is_stacked(tree.parent[front]);
}

static int32_t first_front(bool (*suits)(int32_t front), int32_t from)
{
    while (from < tree.count && !suits(from))
        from++;
    cr_assert_lt(from, tree.count, "the plan has no such front");
    return from;
}

static int32_t first_task_of(int32_t front)
{
    int32_t task = 0;
    while (plan.tasks[task].front != front)
        task++;
    return task;
}

static void move_task_forward(int32_t from, int32_t to)
{
    const Task task = plan.tasks[from];
    memmove(&plan.tasks[to + 1], &plan.tasks[to], (size_t)(from - to) * sizeof task);
    plan.tasks[to] = task;
}

Test(damaged_plan, a_missing_task)
{
    plan.task_count--;
    assert_flaw("no task");
}

Test(damaged_plan, a_repeated_tile)
{
    plan.tasks[plan.task_count - 1] = plan.tasks[plan.task_count - 2];
    assert_flaw("twice");
}

Test(damaged_plan, a_parent_before_its_child)
{
    move_task_forward(first_task_of(tree.count - 1), 0);
    assert_flaw("depends on a later one");
}

Test(damaged_plan, a_tile_before_its_inputs)
{
    move_task_forward(plan.task_count - 1, plan.task_count - 2);
    assert_flaw("before one that it reads");
}

Test(damaged_plan, a_chain_out_of_order)
{
    int32_t *fronts =
        &plan.chain_fronts[plan.chain_start[plan.fronts[first_front(is_stacked, 0)].chain]];
    fronts[1] = fronts[0];
    assert_flaw("postorder");
}

Test(damaged_plan, an_arrival_too_few_or_too_many)
{
    PlannedFront *planned = &plan.fronts[first_front(waits, 0)];
    planned->expected--;
    assert_flaw("wrong number of arrivals");
    planned->expected += 2;
    assert_flaw("wrong number of arrivals");
}

Test(damaged_plan, a_shared_counter)
{
    const int32_t first = first_front(waits, 0);
    plan.fronts[first_front(waits, first + 1)].arrivals = plan.fronts[first].arrivals;
    assert_flaw("counter of its own");
}

Test(damaged_plan, a_lost_signal)
{
    plan.signals[0] = NO_COUNTER;
    assert_flaw("signals the wrong counter");
}

Test(plan, lets_batches_take_turns_in_memory)
{
    Random random = {2};
    rules = rules_for(&machine);
    tree = tree_of(matrix_least_squares(600, 36, 12, &random), "natural", 1);
    ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
    const int64_t all_at_once = plan.arena_size;
    sds_pool_free(&plan.pool);
    rules.has_gates = true;
    ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
    cr_assert(!plan_flaw(&tree, &rules, &plan) && plan.arena_size < all_at_once / 5);
    for (int32_t front = 0; front < tree.count; front++)
        if (tree.child_start[front] == tree.child_start[front + 1])
            plan.fronts[front].arrivals = NO_COUNTER, plan.fronts[front].expected = 0;
    assert_flaw("overlap");
}

Test(plan, lets_the_crowds_along_a_path_take_turns_too)
{
    rules = rules_for(&machine);
    rules.has_gates = true;
    tree = tree_of(path_of_crowds(18), "natural", 1);
    ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
    cr_assert(!plan_flaw(&tree, &rules, &plan) && plan.arena_size < tree.lu_nnz / 3);
}

/* The first batch of each crowd waits for the path below, and so cannot be one chain. */
Test(plan, leaves_the_batches_that_can_be_chains_side_by_side)
{
    Machine roomy = machine;
    roomy.whole_rows = 100;
    rules = rules_for(&roomy);
    rules.has_gates = rules.chains_take_batches = true;
    tree = tree_of(path_of_crowds(18), "natural", 1);
    ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
    int32_t leaves = 0, gated = 0;
    for (int32_t front = 0; front < tree.count; front++) {
        const bool is_leaf = tree.child_start[front] == tree.child_start[front + 1];
        leaves += is_leaf;
        gated += is_leaf && plan.fronts[front].arrivals != NO_COUNTER;
    }
    cr_assert(!plan_flaw(&tree, &rules, &plan) && gated < leaves / 4);
}

Test(plan, lets_subtrees_take_turns_past_an_ample_arena)
{
    rules = rules_for(&machine);
    rules.has_gates = true;
    tree = tree_of(matrix_scenarios(40, 24, 200), "amd", 1);
    ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
    const int64_t side_by_side = plan.arena_size;
    for (int32_t is_ample = 0; is_ample < 2; is_ample++) {
        sds_pool_free(&plan.pool);
        rules.ample_arena = side_by_side - !is_ample;
        ASSERT_OK(sds_plan_build(&tree, &rules, &plan));
        cr_assert_null(plan_flaw(&tree, &rules, &plan));
        cr_assert(is_ample ? plan.arena_size == side_by_side
                           : plan.arena_size <= 0.75 * side_by_side);
    }
}

Test(damaged_plan, a_short_arena)
{
    plan.arena_size /= 2;
    assert_flaw("out of bounds");
}

Test(damaged_plan, an_update_on_another_workers_stack)
{
    const int32_t last_of_first_chain = plan.chain_fronts[plan.chain_start[1] - 1];
    plan.fronts[last_of_first_chain].on_stack = true;
    assert_flaw("cannot see");
}

Test(damaged_plan, two_updates_at_one_place_in_the_arena)
{
    const int32_t first = first_front(is_in_arena, 0), second = first_front(is_in_arena, first + 1);
    plan.fronts[first].update = plan.fronts[second].update = 0;
    assert_flaw("overlap");
}

Test(damaged_plan, a_parent_over_its_child_on_the_stack)
{
    const int32_t child = first_front(is_stacked_under_a_stacked_parent, 0);
    plan.fronts[child].update = plan.fronts[tree.parent[child]].update = 0;
    assert_flaw("overlap");
}
