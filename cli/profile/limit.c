#include "profile/limit.h"

#include <math.h>

static const double half = 0.5;

#define LIMIT(name, ...) ((Limit){name, phrase(__VA_ARGS__)})

static int32_t busiest_kind(const Phase *phase)
{
    int32_t busiest = 0;
    for (int32_t kind = 1; kind < KIND_COUNT; kind++)
        if (phase->kinds[kind].work_ms > phase->kinds[busiest].work_ms)
            busiest = kind;
    return busiest;
}

static const Part *largest_part(const Phase *phase)
{
    const Part *largest = phase->parts;
    for (const Part *part = phase->parts; part < phase->parts + OTHER; part++)
        if (part->ms > largest->ms)
            largest = part;
    return largest;
}

Limit find_limit(const Profile *profile, const Phase *phase)
{
    const Part *part = largest_part(phase);
    if (phase->checked && (part != &phase->parts[KERNELS] || phase->all.count == 0))
        return LIMIT(part->name, "The %s: %s of the call, and its largest part.", part->name,
                     percent(part->share).text);

    const double call_ms = fmin(phase->untraced_ms, ms_of(phase->trace->call));
    const bool alone = phase->trace->workers == 1;
    const double in_tasks = share(alone ? phase->all.work_ms : phase->elapsed_ms, call_ms);
    if (!phase->checked && in_tasks < half)
        return LIMIT("call",
                     "The call itself: only %s of its time is in tasks, and the rest in "
                     "launches, scaling or copies.",
                     percent(in_tasks).text);

    /* Workers that are mostly idle are held back by no ceiling. */
    const bool busy = phase->busy >= half;
    const double arithmetic = share(phase->flop_rate, phase->ceilings.flop_rate);
    if (busy && arithmetic >= half)
        return LIMIT("arithmetic",
                     "Arithmetic: it runs at %s of the ceiling, so only fewer flops "
                     "or more processors would gain much.",
                     percent(arithmetic).text);

    const double memory = share(phase->byte_rate, phase->ceilings.byte_rate);
    if (busy && memory >= half && phase->all.bytes > phase->ceilings.cache_bytes)
        return LIMIT("memory", "Memory: it moves its data at %s of the ceiling.",
                     percent(memory).text);

    /* No schedule beats either the span or the work shared evenly, so the larger is the bound. */
    const double path = share(phase->all.critical_ms, phase->elapsed_ms);
    if (!alone && path >= half && path >= phase->busy)
        return LIMIT("critical_path",
                     "The critical path: it takes %s of the time, so more %ss "
                     "would not help, and a shallower tree would.",
                     percent(path).text, profile->worker);
    if (!alone && !busy)
        return LIMIT("schedule",
                     "The schedule: the %ss work for %s of the time, though the critical "
                     "path takes only %s.",
                     profile->worker, percent(phase->busy).text, percent(path).text);

    const int32_t kind = busiest_kind(phase);
    return LIMIT("tasks",
                 "The tasks' own speed: loads, index work and latency hold them to %s of the "
                 "ceiling for flops. %s of the work is in %ss.%s",
                 percent(arithmetic).text,
                 percent(share(phase->kinds[kind].work_ms, phase->all.work_ms)).text,
                 sds_task_kind_name(kind), memory >= half ? " The data fits in the cache." : "");
}
