#include "profile/summary.h"

#include "profile/limit.h"

enum { SMALLEST_CLASS_ROWS = 8 };

int32_t fewest_rows(int32_t size)
{
    return size == 0 ? 1 : (SMALLEST_CLASS_ROWS << (size - 1)) + 1;
}

int32_t size_class(int32_t rows)
{
    int32_t size = 0;
    while (size + 1 < SIZE_CLASSES && rows >= fewest_rows(size + 1))
        size++;
    return size;
}

Words size_range(int32_t size)
{
    if (size + 1 == SIZE_CLASSES)
        return phrase("over %d", fewest_rows(size) - 1);
    return phrase("%d to %d", fewest_rows(size), fewest_rows(size + 1) - 1);
}

Stretch next_critical_stretch(Stretch previous, const SDSTask *task)
{
    const int64_t earliest = task->end - task->critical;
    const int64_t start = earliest > previous.end ? earliest : previous.end;
    return (Stretch){start, start + task->critical};
}

static void add_front(FrontSum *sum, const SDSFront *front)
{
    sum->count++;
    sum->zeros += front->zeros;
    for (int64_t length = front->rows; length > front->rows - front->pivots; length--) {
        sum->entries += length;
        sum->flops += (double)(length * length);
    }
}

static void add_task(TaskSum *sum, const SDSTask *task)
{
    sum->count++;
    sum->work_ms += ms_of(task->end - task->start - task->waiting) * task->worker_count;
    sum->waiting_ms += ms_of(task->waiting) * task->worker_count;
    sum->critical_ms += ms_of(task->critical);
    sum->flops += task->flops;
    sum->bytes += task->bytes;
    sum->lanes.operations += task->lanes->operations;
    sum->lanes.useful += task->lanes->useful;
    sum->lanes.zeros += task->lanes->zeros;
    sum->lanes.gathers += task->lanes->gathers;
    sum->lanes.gathered += task->lanes->gathered;
}

static void divide_call(const SDSProfile *trace, Part *parts)
{
    static const char *const names[PART_COUNT] = {"scaling",    "kernels",  "checks",
                                                  "refinement", "pivoting", "other"};
    int64_t ns[PART_COUNT] = {trace->scaling,    trace->kernels,  trace->checks,
                              trace->refinement, trace->pivoting, trace->call};
    for (int part = 0; part < OTHER; part++)
        ns[OTHER] -= ns[part];
    for (int part = 0; part < PART_COUNT; part++)
        parts[part] =
            (Part){names[part], ms_of(ns[part]), share((double)ns[part], (double)trace->call)};
}

static Status summarize_phase(Phase *phase)
{
    const SDSProfile *trace = phase->trace;
    divide_call(trace, phase->parts);
    for (int64_t t = 0; t < trace->task_count; t++) {
        const SDSTask *task = trace->tasks[t];
        if ((int)task->kind >= KIND_COUNT)
            return complain(STATUS_OTHER,
                            "the library, version %s, is newer than this program and "
                            "has tasks of another kind",
                            sds_version());
        add_task(&phase->all, task);
        add_task(&phase->kinds[task->kind], task);
    }
    phase->elapsed_ms = ms_of(trace->elapsed);
    phase->busy = share(phase->all.work_ms, phase->elapsed_ms * trace->workers);
    phase->waiting = share(phase->all.waiting_ms, phase->elapsed_ms * trace->workers);
    const double ms = phase->checked ? phase->elapsed_ms : phase->untraced_ms;
    phase->flop_rate = 1e3 * share(phase->all.flops, ms);
    phase->byte_rate = 1e3 * share(phase->all.bytes, ms);
    return STATUS_OK;
}

Status summarize(Profile *profile)
{
    const SDSProfile *trace = profile->phases[0].trace;
    for (int64_t f = 0; f < trace->front_count; f++) {
        add_front(&profile->fronts, trace->fronts[f]);
        add_front(&profile->sizes[size_class(trace->fronts[f]->rows)], trace->fronts[f]);
    }
    for (Phase *phase = profile->phases; phase < profile->phases + PHASE_COUNT; phase++) {
        phase->checked = profile->report->answer.checked;
        TRY(summarize_phase(phase));
        phase->limit = find_limit(profile, phase);
    }
    return STATUS_OK;
}
