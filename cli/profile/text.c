/* A profile for people: tables that fit 80 columns. */
#include <math.h>

#include "output/report.h"
#include "profile/views.h"

enum { BAR_COLUMNS = 12 };

/* A label and up to six cells. */
#define PRINT_CELLS(label, ...) print_cells(label, (const char *const[]){__VA_ARGS__, NULL})

static void print_cells(const char *label, const char *const *cells)
{
    printf("  %-16s", label);
    for (; *cells; cells++)
        printf("%10s", *cells);
    putchar('\n');
}

static void print_limits(const Profile *profile)
{
    puts("\nWhat limits it");
    for (int k = 0; k < PHASE_COUNT; k++)
        print_paragraph(profile->phases[k].name, profile->phases[k].limit.sentence.text);
}

static Words bar(double part)
{
    const int length = (int)lround(part * BAR_COLUMNS);
    return phrase("%6s%.*s", percent(part).text, length > 0 ? 1 + length : 0, " ############");
}

static void print_parts(const Profile *profile)
{
    for (const Phase *phase = profile->phases; phase < profile->phases + PHASE_COUNT; phase++) {
        printf("\nThe %s, by parts: %s\n", phase->name, duration(ms_of(phase->trace->call)).text);
        for (const Part *part = phase->parts; part < phase->parts + PART_COUNT; part++)
            if (part->ms > 0)
                printf("  %-16s%10s  %s\n", part->name, duration(part->ms).text,
                       bar(part->share).text);
    }
}

static void print_fronts(const Profile *profile)
{
    const FrontSum *all = &profile->fronts;
    printf("\n%-18s%10s    %-21s%s\n", "Fronts, by rows", "count", "share of L", "share of flops");
    for (int32_t size = 0; size < SIZE_CLASSES; size++) {
        const FrontSum *sum = &profile->sizes[size];
        if (sum->count > 0)
            printf("  %-16s%10s  %-21s%s\n", size_range(size).text, grouped(sum->count).text,
                   bar(share((double)sum->entries, (double)all->entries)).text,
                   bar(share(sum->flops, all->flops)).text);
    }
    printf("  Zeros from amalgamation are %s of L.\n",
           percent(share((double)all->zeros, (double)all->entries)).text);
}

static void print_schedule(const Profile *profile, const Phase *phase)
{
    const SDSProfile *trace = phase->trace;
    const TaskSum *all = &phase->all;
    printf("\nThe %s, traced: %s on %s in %s\n", phase->name, counted(all->count, "task").text,
           counted(trace->workers, profile->worker).text, duration(phase->elapsed_ms).text);
    if (trace->pivoting > 0)
        puts("  These tasks made the last factor without pivoting, which failed its check.");
    print_row("work", "%s; a %s works %s of the time and waits %s\n", duration(all->work_ms).text,
              profile->worker, percent(phase->busy).text, percent(phase->waiting).text);
    print_row("span", "%s through %s; work / span is %.1f\n", duration(all->critical_ms).text,
              counted(trace->critical_count, "task").text, share(all->work_ms, all->critical_ms));
}

static void print_rate(const char *label, double total, double rate, double ceiling,
                       const char *unit, const char *source)
{
    print_row(label, "%s at %s/s: ", amount(total, unit).text, amount(rate, unit).text);
    if (isnan(ceiling))
        puts("no room to measure the ceiling");
    else
        printf("%s of %s/s, %s\n", percent(share(rate, ceiling)).text, amount(ceiling, unit).text,
               source);
}

static void print_rates(const Phase *phase)
{
    const Ceilings *most = &phase->ceilings;
    print_rate("arithmetic", phase->all.flops, phase->flop_rate, most->flop_rate, "flop",
               most->source);
    print_rate("memory", phase->all.bytes, phase->byte_rate, most->byte_rate, "B", most->source);
}

static void print_kinds(const Phase *phase)
{
    const TaskSum *all = &phase->all;
    putchar('\n');
    PRINT_CELLS("", "tasks", "work", "of work", "of waits", "of span", "of flops");
    for (int32_t kind = 0; kind < KIND_COUNT; kind++) {
        const TaskSum *sum = &phase->kinds[kind];
        if (sum->count > 0)
            PRINT_CELLS(sds_task_kind_name(kind), grouped(sum->count).text,
                        duration(sum->work_ms).text,
                        percent(share(sum->work_ms, all->work_ms)).text,
                        percent(share(sum->waiting_ms, all->waiting_ms)).text,
                        percent(share(sum->critical_ms, all->critical_ms)).text,
                        percent(share(sum->flops, all->flops)).text);
    }
}

static Words lanes_each(double lanes, double operations)
{
    return operations > 0 ? phrase("%.1f", lanes / operations) : phrase("-");
}

static void print_lanes(const char *label, const SDSLanes *sum, int32_t width)
{
    if (sum->operations == 0 && sum->gathers == 0)
        return;
    const double idle = fmax(0, width * sum->operations - sum->useful - sum->zeros);
    PRINT_CELLS(
        label, amount(sum->operations, "").text, lanes_each(sum->useful, sum->operations).text,
        lanes_each(sum->zeros, sum->operations).text, lanes_each(idle, sum->operations).text,
        amount(sum->gathers, "").text, lanes_each(sum->gathered, sum->gathers).text);
}

static void print_vectorization(const Profile *profile)
{
    printf("\nLanes in each operation, of %d (%s)\n", profile->phases[0].trace->lanes,
           profile->kernels);
    PRINT_CELLS("", "operations", "useful", "on zeros", "idle", "gathers", "in each");
    for (const Phase *phase = profile->phases; phase < profile->phases + PHASE_COUNT; phase++) {
        print_lanes(phase->name, &phase->all.lanes, phase->trace->lanes);
        for (int32_t kind = 0; kind < KIND_COUNT; kind++)
            if (phase->kinds[kind].count < phase->all.count)
                print_lanes(phrase(" %s", sds_task_kind_name(kind)).text, &phase->kinds[kind].lanes,
                            phase->trace->lanes);
    }
    puts("  These are counted from the fronts' shapes. They cannot tell of loads, index\n"
         "  work or stalls, so full lanes do not prove that a task is fast.");
}

void print_profile(const Profile *profile)
{
    print_report(profile->report, false);
    if (profile->fronts.count == 0)
        return;
    print_limits(profile);
    if (profile->report->answer.scaling)
        print_parts(profile);
    print_fronts(profile);
    for (const Phase *phase = profile->phases; phase < profile->phases + PHASE_COUNT; phase++) {
        if (phase->all.count == 0)
            continue;
        print_schedule(profile, phase);
        print_rates(phase);
        print_kinds(phase);
    }
    print_vectorization(profile);
}
