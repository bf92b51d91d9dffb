/* What sds profile names as the limit, for phases whose figures are made up. */
#include <criterion/criterion.h>
#include <string.h>

#include "profile/limit.h"
#include "support/fixture.h"

/* The times and the rates are shares: of the call, and of the ceilings. */
typedef struct {
    const char *name, *words;
    int32_t workers;
    double elapsed, busy, span, arithmetic, memory, bytes_over_cache;
} Case;

static Limit limit_of(const Case *c)
{
    SDSProfile trace = {.call = 1000000, .workers = c->workers};
    const double work = c->busy * c->elapsed * c->workers;
    const Phase phase = {
        .untraced_ms = 1,
        .trace = &trace,
        .ceilings = {.flop_rate = 1, .byte_rate = 1, .cache_bytes = 1},
        .elapsed_ms = c->elapsed,
        .all = {.work_ms = work, .critical_ms = c->span, .bytes = c->bytes_over_cache},
        .kinds = {[SDS_TASK_CHAIN] = {.work_ms = work / 4},
                  [SDS_TASK_PANEL_TILE] = {.work_ms = 3 * work / 4}},
        .busy = c->busy,
        .flop_rate = c->arithmetic,
        .byte_rate = c->memory};
    return find_limit(&(Profile){.worker = "thread"}, &phase);
}

Test(limits, a_checked_call_names_its_largest_part)
{
    SDSProfile trace = {.call = 1000000, .workers = 1};
    Phase phase = {.untraced_ms = 1,
                   .checked = true,
                   .trace = &trace,
                   .parts = {[KERNELS] = {"kernels", 0.4, 0.4}, [CHECKS] = {"checks", 0.3, 0.3}}};
    const Profile profile = {.worker = "thread"};
    cr_assert_str_eq(find_limit(&profile, &phase).name, "kernels");
    phase.all.count = 1;
    cr_assert_str_eq(find_limit(&profile, &phase).name, "tasks");
    phase.parts[CHECKS].ms = 0.5;
    cr_assert_str_eq(find_limit(&profile, &phase).name, "checks");
}

Test(limits, each_cause_is_named)
{
    static const Case cases[] = {
        {"call", "only 30% of its time", 4, 0.3, 1, 0.1, 0.1, 0.1, 2},
        {"call", "only 20% of its time", 1, 1, 0.2, 0.2, 0.1, 0.1, 2},
        {"arithmetic", "80% of the ceiling", 4, 1, 1, 0.1, 0.8, 0.6, 2},
        {"memory", "60% of the ceiling", 4, 1, 1, 0.1, 0.1, 0.6, 2},
        {"tasks", "fits in the cache.", 4, 1, 1, 0.1, 0.1, 0.6, 0.5},
        {"critical_path", "takes 90% of the time", 4, 1, 0.3, 0.9, 0.1, 0.1, 2},
        {"schedule", "work for 30% of the time", 4, 1, 0.3, 0.2, 0.1, 0.1, 2},
        {"schedule", "work for 2.0% of the time", 100, 1, 0.02, 0.1, 0.9, 0.9, 2},
        {"tasks", "75% of the work is in panel tiles", 2, 1, 0.95, 0.6, 0.1, 0.1, 2},
        {"tasks", "10% of the ceiling for flops", 1, 1, 1, 1, 0.1, 0.1, 2},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const Limit limit = limit_of(&cases[k]);
        cr_assert(strcmp(limit.name, cases[k].name) == 0 &&
                      strstr(limit.sentence.text, cases[k].words),
                  "case %d is %s: %s", k, limit.name, limit.sentence.text);
    }
}
