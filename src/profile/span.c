/* The span: how long the measured tasks would take with a worker each, and free synchronization.
 *
 * Tasks start before their inputs are ready, so their busy times do not simply add up along a path.
 * A task would finish no sooner than its own busy time, nor than any task that it depends on plus
 * the work that it has left by then. That work is at least its tail, which follows its last wait.
 * Within a chain it is judged by the sizes of the fronts. It is never more than the time that did
 * pass between the two ends, so the span is never more than the elapsed time. */
#include "profile/builder.h"
#include "runtime/integers.h"

enum { NO_TASK = -1 };

typedef struct {
    int64_t finish;
    int64_t delayed_by; /* the task that decides that, or NO_TASK */
} Timing;

/* What the fronts that come next in the pass depend on. */
typedef struct {
    int64_t task;
    int64_t early; /* the busy time that the task has left when it is done with this front */
} Source;

typedef struct {
    const ProfileBuilder *builder;
    Timing *timings;  /* by task */
    Source *sources;  /* by front */
    int64_t *of_rows; /* by a block's progress counter: the last task that eliminated in its rows */
} Paths;

static void depend(const Paths *paths, int64_t task, int64_t on, int64_t work_left)
{
    if (on == NO_TASK || on == task)
        return;
    const SDSTask *tasks = paths->builder->tasks;
    const int64_t passed = tasks[task].end - tasks[on].end;
    const int64_t finish = paths->timings[on].finish + lesser(work_left, passed);
    if (finish > paths->timings[task].finish)
        paths->timings[task] = (Timing){finish, on};
}

static int64_t later_of(const Paths *paths, int64_t a, int64_t b)
{
    return a != NO_TASK && paths->timings[a].finish > paths->timings[b].finish ? a : b;
}

static double front_weight(const Paths *paths, int32_t front)
{
    const double rows = paths->builder->fronts[front].rows;
    return rows * rows;
}

static double time_per_weight(const Paths *paths, const SDSTask *task)
{
    double weight = 0;
    for (int32_t i = 0; i < task->front_count; i++)
        weight += front_weight(paths, task->fronts[i]);
    return (double)busy_time(task) / weight;
}

static void depend_on_children(const Paths *paths, int64_t t, int32_t front, int64_t work_left)
{
    const FrontTree *tree = paths->builder->trace->tree;
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
        depend(paths, t, paths->sources[tree->children[c]].task, work_left);
}

/* A chain's own fronts have no source until its end. */
static void follow_chain(const Paths *paths, int64_t t, int64_t tail)
{
    const SDSTask *task = &paths->builder->tasks[t];
    const double rate = time_per_weight(paths, task);
    double weight = 0;
    for (int32_t i = task->front_count - 1; i >= 0; i--) {
        weight += front_weight(paths, task->fronts[i]);
        const int64_t left = (int64_t)(rate * weight);
        depend_on_children(paths, t, task->fronts[i], greater(left, tail));
    }
    paths->sources[task->fronts[task->front_count - 1]].task = t;
}

/* A tile needs the pivot columns so far in its own rows and in those of its columns. A block needs
 * the last block of pivots above it. */
static void follow_piece(const Paths *paths, int64_t t, int64_t tail)
{
    const Trace *trace = paths->builder->trace;
    const SDSTask *task = &paths->builder->tasks[t];
    const int32_t front = task->fronts[0], pivots = front_pivots(trace->tree, front);
    const int32_t row = task->row / trace->block_rows;
    int64_t *of_rows = paths->of_rows + trace->plan->fronts[front].progress;
    depend_on_children(paths, t, front, tail);
    if (task->kind == SDS_TASK_FORWARD_BLOCK) {
        const int32_t above = task->row < pivots ? row : blocks_of(pivots, trace->block_rows);
        depend(paths, t, above > 0 ? of_rows[above - 1] : NO_TASK, tail);
    } else {
        depend(paths, t, of_rows[row], tail);
        depend(paths, t, of_rows[task->column / trace->block_rows], tail);
    }
    if (task->column < pivots)
        of_rows[row] = t;
    paths->sources[front].task = later_of(paths, paths->sources[front].task, t);
}

/* A task needs its last front's parent, and what came before it in that front, in either sweep. */
static void follow_backward(const Paths *paths, int64_t t, int64_t tail)
{
    const SDSTask *task = &paths->builder->tasks[t];
    const int32_t last = task->fronts[task->front_count - 1];
    const int32_t parent = paths->builder->fronts[last].parent;
    depend(paths, t, paths->sources[last].task, tail);
    if (parent != NO_FRONT)
        depend(paths, t, paths->sources[parent].task, tail - paths->sources[parent].early);
    const double rate = time_per_weight(paths, task);
    double weight = 0;
    for (int32_t i = 0; i < task->front_count; i++) {
        paths->sources[task->fronts[i]] = (Source){t, (int64_t)(rate * weight)};
        weight += front_weight(paths, task->fronts[i]);
    }
}

static void follow(const Paths *paths, int64_t t)
{
    const SDSTaskKind kind = paths->builder->tasks[t].kind;
    const TaskDetail *detail = &paths->builder->details[t];
    if (detail->stage == STAGE_BACKWARD)
        follow_backward(paths, t, detail->tail);
    else if (kind == SDS_TASK_CHAIN || kind == SDS_TASK_FORWARD_CHAIN)
        follow_chain(paths, t, detail->tail);
    else if (kind != SDS_TASK_PERMUTATION)
        follow_piece(paths, t, detail->tail);
}

/* Returns the task that would finish last. The sweeps come after all of b's permutation, and before
 * all of x's. */
static int64_t time_tasks(const Paths *paths)
{
    const ProfileBuilder *builder = paths->builder;
    int64_t last = NO_TASK, barrier = NO_TASK;
    for (int64_t t = 0; t < builder->profile->task_count; t++) {
        const Stage stage = builder->details[t].stage;
        if (t > 0 && stage != builder->details[t - 1].stage && stage != STAGE_BACKWARD)
            barrier = last;
        paths->timings[t] = (Timing){busy_time(&builder->tasks[t]), NO_TASK};
        depend(paths, t, barrier, busy_time(&builder->tasks[t]));
        follow(paths, t);
        last = later_of(paths, last, t);
    }
    return last;
}

/* Each task on the path gets the time from its predecessor's finish to its own. */
static SDSStatus list_path(ProfileBuilder *builder, const Timing *timings, int64_t last)
{
    SDSProfile *profile = builder->profile;
    for (int64_t t = last; t != NO_TASK; t = timings[t].delayed_by)
        profile->critical_count++;
    int64_t *path = POOL_ARRAY(builder->kept, int64_t, profile->critical_count);
    SDS_TRY(builder->kept->status);
    profile->critical_path = path;
    profile->span = last == NO_TASK ? 0 : timings[last].finish;
    int64_t left = profile->span, position = profile->critical_count;
    for (int64_t t = last; t != NO_TASK; t = timings[t].delayed_by) {
        const int64_t before = timings[t].delayed_by;
        const int64_t from = before == NO_TASK ? 0 : timings[before].finish;
        builder->tasks[t].critical = greater(left - from, 0);
        left -= builder->tasks[t].critical;
        path[--position] = t;
    }
    return SDS_OK;
}

SDSStatus sds_profile_span(ProfileBuilder *builder)
{
    const int32_t fronts = builder->trace->tree->count;
    const int32_t counters = builder->trace->plan->counter_count;
    const Paths paths = {builder,
                         POOL_ARRAY(&builder->scratch, Timing, builder->profile->task_count),
                         POOL_ARRAY(&builder->scratch, Source, fronts),
                         POOL_ARRAY(&builder->scratch, int64_t, counters)};
    SDS_TRY(builder->scratch.status);
    for (int32_t front = 0; front < fronts; front++)
        paths.sources[front] = (Source){NO_TASK, 0};
    for (int32_t counter = 0; counter < counters; counter++)
        paths.of_rows[counter] = NO_TASK;
    return list_path(builder, paths.timings, time_tasks(&paths));
}
