/* A profile in Chrome's trace event format, which Perfetto opens.
 *
 * Each phase is a process. Its first thread shows the critical path, and the others its workers.
 * On CUDA a block has a thread for the tasks that it takes as a whole, and one for each warp. */
#include <inttypes.h>

#include "output/json.h"
#include "profile/views.h"

enum { CRITICAL_TRACK = 1, DEVICE_TRACK = 2, FIRST_WORKER_TRACK = 3 };

typedef struct {
    FILE *file;
    const Profile *profile;
    const SDSProfile *trace; /* of the phase that is being written */
    int32_t process; /* its threads' numbers follow this one, so that no two share a number */
    int64_t origin;  /* the phases follow one another */
    bool *is_named;  /* for each thread's number */
} Writer;

static int32_t track_bound(const SDSProfile *trace)
{
    return FIRST_WORKER_TRACK + 2 * trace->workers;
}

/* A comma precedes every event but the one that names process 1. No name needs an escape. */
static void open_event(const Writer *writer, char type, const char *name, int32_t track)
{
    fprintf(writer->file, "%s\n{\"ph\": \"%c\", \"name\": \"%s\", \"pid\": %d, \"tid\": %d",
            writer->process + track > 1 ? "," : "", type, name, writer->process,
            writer->process + track);
}

/* Track 0 is the process itself. */
static void name_track(const Writer *writer, int32_t track, const char *name)
{
    if (writer->is_named[writer->process + track])
        return;
    writer->is_named[writer->process + track] = true;
    open_event(writer, 'M', track == 0 ? "process_name" : "thread_name", track);
    fprintf(writer->file, ", \"args\": {\"name\": \"%s\"}}", name);
}

/* A chain is described by its last front. */
static void add_details(FILE *file, const SDSProfile *trace, int64_t index)
{
    const SDSTask *task = trace->tasks[index];
    fprintf(file, ", \"args\": {\"task\": %" PRId64, index);
    if (task->front_count > 0) {
        const int32_t last = task->fronts[task->front_count - 1];
        fprintf(file, ", \"fronts\": %d, \"front\": %d, \"rows\": %d, \"pivots\": %d",
                task->front_count, last, trace->fronts[last]->rows, trace->fronts[last]->pivots);
    }
    if (task->row > 0 || task->column > 0)
        fprintf(file, ", \"row\": %d, \"column\": %d", task->row, task->column);
    fprintf(file, ", \"flops\": %.17g", task->flops);
    if (task->critical > 0)
        fprintf(file, ", \"critical_us\": %.3f", 1e3 * ms_of(task->critical));
    fputc('}', file);
}

/* The work of a task, or waiting if `index` is -1. */
static void add_slice(const Writer *writer, int64_t index, const char *category, int32_t track,
                      Stretch time)
{
    const SDSProfile *trace = writer->trace;
    open_event(writer, 'X', index < 0 ? "waiting" : sds_task_kind_name(trace->tasks[index]->kind),
               track);
    fprintf(writer->file, ", \"cat\": \"%s\", \"ts\": %.3f, \"dur\": %.3f", category,
            1e3 * ms_of(writer->origin + time.start), 1e3 * ms_of(time.end - time.start));
    if (index >= 0)
        add_details(writer->file, trace, index);
    fputc('}', writer->file);
}

/* The brackets separate a name from the thread's number, which Perfetto prints after it. */
static int32_t find_track(const Writer *writer, const SDSTask *task, Words *name)
{
    const SDSProfile *trace = writer->trace;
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

/* A trace knows how long a task waited, but not when: the wait is shown at the task's start. */
static void add_task(const Writer *writer, int64_t index)
{
    const SDSTask *task = writer->trace->tasks[index];
    const int64_t begun = task->start + task->waiting;
    Words name;
    const int32_t track = find_track(writer, task, &name);
    name_track(writer, track, name.text);
    if (task->waiting > 0)
        add_slice(writer, -1, "wait", track, (Stretch){task->start, begun});
    add_slice(writer, index, task->critical > 0 ? "task,critical" : "task", track,
              (Stretch){begun, task->end});
}

static void add_phase(Writer *writer, const Phase *phase)
{
    const SDSProfile *trace = phase->trace;
    writer->trace = trace;
    name_track(writer, 0, phase->name);
    name_track(writer, CRITICAL_TRACK, "critical path");
    Stretch stretch = {0};
    for (int64_t k = 0; k < trace->critical_count; k++) {
        stretch = next_critical_stretch(stretch, trace->tasks[trace->critical_path[k]]);
        add_slice(writer, trace->critical_path[k], "path", CRITICAL_TRACK, stretch);
    }
    for (int64_t t = 0; t < trace->task_count; t++)
        add_task(writer, t);
    writer->origin += trace->elapsed;
    writer->process += track_bound(trace);
}

static Status print_trace(const char *path, Writer *writer)
{
    FileError error;
    Output output;
    TRY(check_file(open_output(path, &output, &error), &error));
    writer->file = output.file;
    Json json = json_start(output.file);
    json_text(&json, "displayTimeUnit", "ns");
    json_open(&json, "otherData", '{');
    json_text(&json, "matrix", writer->profile->report->path);
    json_text(&json, "device", writer->profile->report->device);
    json_text(&json, "sds", sds_version());
    json_close(&json, '}');
    json_open(&json, "traceEvents", '[');
    for (int k = 0; k < PHASE_COUNT; k++)
        add_phase(writer, &writer->profile->phases[k]);
    json_close(&json, ']');
    json_finish(&json);
    return check_file(close_output(&output), &error);
}

Status write_trace(const char *path, const Profile *profile)
{
    Writer writer = {.profile = profile, .process = 1};
    TRY(ALLOCATE(writer.is_named,
                 track_bound(profile->phases[0].trace) + track_bound(profile->phases[1].trace)));
    const Status status = print_trace(path, &writer);
    free(writer.is_named);
    return status;
}
