/* A profile as JSON. Its keys are a contract: docs/profiling.md lists them. */
#include "output/report_json.h"
#include "profile/views.h"

static void add_fronts(Json *json, const Profile *profile)
{
    json_open(json, "fronts", '[');
    for (int32_t size = 0; size < SIZE_CLASSES; size++) {
        const FrontSum *sum = &profile->sizes[size];
        if (sum->count == 0)
            continue;
        json_open(json, NULL, '{');
        json_integer(json, "min_rows", fewest_rows(size));
        if (size + 1 < SIZE_CLASSES)
            json_integer(json, "max_rows", fewest_rows(size + 1) - 1);
        json_integer(json, "count", sum->count);
        json_integer(json, "lu_nnz", sum->entries);
        json_integer(json, "zeros", sum->zeros);
        json_number(json, "flops", sum->flops);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_tasks(Json *json, const TaskSum *sum)
{
    json_integer(json, "tasks", sum->count);
    json_number(json, "work_ms", sum->work_ms);
    json_number(json, "waiting_ms", sum->waiting_ms);
    json_number(json, "span_ms", sum->critical_ms);
    json_number(json, "flops", sum->flops);
    json_number(json, "bytes", sum->bytes);
    json_open(json, "lanes", '{');
    json_number(json, "intensity", sum->lanes.useful / sum->lanes.operations);
    json_number(json, "operations", sum->lanes.operations);
    json_number(json, "useful", sum->lanes.useful);
    json_number(json, "zeros", sum->lanes.zeros);
    json_number(json, "gathers", sum->lanes.gathers);
    json_number(json, "gathered", sum->lanes.gathered);
    json_close(json, '}');
}

/* As diagonal_tile. */
static Words key_of(int32_t kind)
{
    Words key = phrase("%s", sds_task_kind_name(kind));
    for (char *letter = key.text; *letter; letter++)
        if (*letter == ' ')
            *letter = '_';
    return key;
}

static void add_parts(Json *json, const Phase *phase)
{
    json_number(json, "call_ms", ms_of(phase->trace->call));
    json_open(json, "parts", '{');
    for (const Part *part = phase->parts; part < phase->parts + PART_COUNT; part++) {
        json_open(json, part->name, '{');
        json_number(json, "time_ms", part->ms);
        json_number(json, "share", part->share);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void add_phase(Json *json, const Phase *phase)
{
    json_open(json, phase->name, '{');
    json_text(json, "limit", phase->limit.name);
    add_parts(json, phase);
    json_integer(json, "workers", phase->trace->workers);
    json_integer(json, "ideal_lanes", phase->trace->lanes);
    json_number(json, "elapsed_ms", phase->elapsed_ms);
    json_integer(json, "critical_tasks", phase->trace->critical_count);
    add_tasks(json, &phase->all);
    json_number(json, "flops_per_s", phase->flop_rate);
    json_number(json, "bytes_per_s", phase->byte_rate);
    json_open(json, "ceilings", '{');
    json_text(json, "source", phase->ceilings.source);
    json_number(json, "flops_per_s", phase->ceilings.flop_rate);
    json_number(json, "bytes_per_s", phase->ceilings.byte_rate);
    json_close(json, '}');
    json_open(json, "kinds", '{');
    for (int32_t kind = 0; kind < KIND_COUNT; kind++)
        if (phase->kinds[kind].count > 0) {
            json_open(json, key_of(kind).text, '{');
            add_tasks(json, &phase->kinds[kind]);
            json_close(json, '}');
        }
    json_close(json, '}');
    json_close(json, '}');
}

void print_profile_json(const Profile *profile)
{
    Json json = json_start(stdout);
    add_report(&json, profile->report);
    json_text(&json, "kernels", profile->kernels);
    add_fronts(&json, profile);
    json_open(&json, "phases", '{');
    for (int k = 0; k < PHASE_COUNT; k++)
        add_phase(&json, &profile->phases[k]);
    json_close(&json, '}');
    json_finish(&json);
}
