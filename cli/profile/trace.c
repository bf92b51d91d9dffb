#include "profile/trace.h"

#include <stdlib.h>

#include "output/json.h"
#include "profile/summary.h"

enum { CRITICAL_TRACK = 1, DEVICE_TRACK = 2, FIRST_WORKER_TRACK = 3 };

typedef struct {
    Json *json;
    const Profile *profile;
    const Phase *phase; /* that is being written */
    int32_t process;
    int64_t origin; /* the phases follow one another */
    bool *is_named; /* for each track of this phase, and then of the next */
} Writer;

static size_t track_bound(const SDSProfile *trace)
{
    return FIRST_WORKER_TRACK + 2 * (size_t)trace->workers;
}

/* No two threads share a number, even in different processes. */
static void open_event(const Writer *writer, const char *type, const char *name, int32_t track)
{
    json_break(writer->json);
    json_open(writer->json, NULL, '{');
    json_text(writer->json, "ph", type);
    json_text(writer->json, "name", name);
    json_integer(writer->json, "pid", writer->process);
    json_integer(writer->json, "tid", writer->process + track);
}

static void add_name(const Writer *writer, const char *what, int32_t track, const char *name)
{
    open_event(writer, "M", what, track);
    json_open(writer->json, "args", '{');
    json_text(writer->json, "name", name);
    json_close(writer->json, '}');
    json_close(writer->json, '}');
}

/* Leaves the event open. */
static void open_slice(const Writer *writer, const char *name, const char *category, int32_t track,
                       int64_t start, int64_t end)
{
    open_event(writer, "X", name, track);
    json_text(writer->json, "cat", category);
    json_thousandths(writer->json, "ts", writer->origin + start);
    json_thousandths(writer->json, "dur", end - start);
}

/* The brackets separate a name from the thread's number, which Perfetto prints after it. */
static int32_t find_track(const Writer *writer, const SDSTask *task, Words *name)
{
    const SDSProfile *trace = writer->phase->trace;
    const int32_t block = task->worker / trace->block_workers,
                  warp = task->worker % trace->block_workers;
    const int32_t block_track = FIRST_WORKER_TRACK + block * (trace->block_workers + 1);
    if (task->kind == SDS_TASK_LIBRARY_FRONT) {
        *name = phrase("[whole device]");
        return DEVICE_TRACK;
    }
    if (trace->block_workers == 1) {
        *name = phrase("[%s %d]", writer->profile->worker, task->worker);
        return FIRST_WORKER_TRACK + task->worker;
    }
    if (task->worker_count > 1) {
        *name = phrase("[block %d]", block);
        return block_track;
    }
    *name = phrase("[block %d, warp %d]", block, warp);
    return block_track + 1 + warp;
}

/* A chain is described by its last front. */
static void add_details(const Writer *writer, int64_t index)
{
    const SDSProfile *trace = writer->phase->trace;
    const SDSTask *task = trace->tasks[index];
    Json *json = writer->json;
    json_open(json, "args", '{');
    json_integer(json, "task", index);
    if (task->front_count > 0) {
        const int32_t last = task->fronts[task->front_count - 1];
        json_integer(json, "fronts", task->front_count);
        json_integer(json, "front", last);
        json_integer(json, "rows", trace->fronts[last]->rows);
        json_integer(json, "pivots", trace->fronts[last]->pivots);
    }
    if (task->row > 0 || task->column > 0) {
        json_integer(json, "row", task->row);
        json_integer(json, "column", task->column);
    }
    json_number(json, "flops", task->flops);
    if (task->critical > 0)
        json_thousandths(json, "critical_us", task->critical);
    json_close(json, '}');
}

/* A trace knows how long a task waited, but not when: the wait is shown at the task's start. */
static void add_task(const Writer *writer, int64_t index)
{
    const SDSTask *task = writer->phase->trace->tasks[index];
    Words name;
    const int32_t track = find_track(writer, task, &name);
    if (!writer->is_named[track])
        add_name(writer, "thread_name", track, name.text);
    writer->is_named[track] = true;
    if (task->waiting > 0) {
        open_slice(writer, "waiting", "wait", track, task->start, task->start + task->waiting);
        json_close(writer->json, '}');
    }
    open_slice(writer, sds_task_kind_name(task->kind),
               task->critical > 0 ? "task,critical" : "task", track, task->start + task->waiting,
               task->end);
    add_details(writer, index);
    json_close(writer->json, '}');
}

static void add_critical_path(const Writer *writer)
{
    const SDSProfile *trace = writer->phase->trace;
    add_name(writer, "thread_name", CRITICAL_TRACK, "critical path");
    Stretch stretch = {0};
    for (int64_t k = 0; k < trace->critical_count; k++) {
        const SDSTask *task = trace->tasks[trace->critical_path[k]];
        stretch = next_critical_stretch(stretch, task);
        open_slice(writer, sds_task_kind_name(task->kind), "path", CRITICAL_TRACK, stretch.start,
                   stretch.end);
        add_details(writer, trace->critical_path[k]);
        json_close(writer->json, '}');
    }
}

static void print_trace(FILE *file, const void *argument)
{
    Json json = {.file = file};
    Writer writer = *(const Writer *)argument;
    writer.json = &json;
    const Report *report = writer.profile->report;
    json_open(&json, NULL, '{');
    json_text(&json, "displayTimeUnit", "ns");
    json_open(&json, "otherData", '{');
    json_text(&json, "matrix", report->path);
    json_text(&json, "device", report->device);
    json_text(&json, "sds", sds_version());
    json_close(&json, '}');
    json_open(&json, "traceEvents", '[');
    for (int k = 0; k < PHASE_COUNT; k++) {
        writer.phase = &writer.profile->phases[k];
        const SDSProfile *trace = writer.phase->trace;
        add_name(&writer, "process_name", 0, writer.phase->name);
        add_critical_path(&writer);
        for (int64_t t = 0; t < trace->task_count; t++)
            add_task(&writer, t);
        writer.origin += trace->elapsed;
        writer.process += (int32_t)track_bound(trace);
        writer.is_named += track_bound(trace);
    }
    json_close(&json, ']');
    json_close(&json, '}');
    fputc('\n', file);
}

Status write_trace(const char *path, const Profile *profile)
{
    const size_t tracks =
        track_bound(profile->phases[0].trace) + track_bound(profile->phases[1].trace);
    Writer writer = {.profile = profile, .process = 1};
    TRY(ALLOCATE(writer.is_named, tracks));
    FileError error;
    const bool written = write_file(path, print_trace, &writer, &error);
    free(writer.is_named);
    return check_file(written, &error);
}
