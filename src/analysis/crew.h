/* The threads that share the loops of an analysis. No result depends on how many they are. */
#pragma once

#include "runtime/integers.h"
#include "runtime/threads.h"

typedef struct {
    Team *team;
    int32_t workers;
    /* Asked now and then, on the calling thread; nonzero stops the work. May be NULL. */
    int (*interrupted)(void *context);
    void *interrupt_context;
} Crew;

typedef struct Loop Loop;

/* The items from `first` up to `end`, and who has them. */
typedef struct {
    Loop *loop;
    int32_t index, worker;
    int32_t first, end;
} LoopPart;

typedef void PartJob(void *context, LoopPart part);

/* As many of the team as loops over so many entries of a pattern can use. */
Crew sds_crew(Team *team, const SDSTuning *tuning, int64_t entries);

/* Runs the job on [0, count), in parts of `size` items. After an interrupt, which it returns,
 * some of that is left undone. Each worker starts on a stretch of its own, so that it finds its
 * items in its cache from loop to loop, and does not fault on the same pages as another. */
SDSStatus sds_run_parts(const Crew *crew, int32_t count, int32_t size, PartJob *job, void *context);

/* The same, but the parts start in their order. */
SDSStatus sds_run_parts_in_order(const Crew *crew, int32_t count, int32_t size, PartJob *job,
                                 void *context);

/* SDS_ERROR_INTERRUPTED if the callback says so. Only for the calling thread. */
SDSStatus sds_check_interrupt(const Crew *crew);

bool sds_poll_loop(Loop *loop, int32_t worker);

/* For a job's own loop, before an item with so many entries: false once it should give up. */
static inline bool may_continue(LoopPart part, int32_t item, int64_t entries)
{
    enum { SELDOM = 1024 };
    return (item % SELDOM != 0 && entries < SELDOM) || sds_poll_loop(part.loop, part.worker);
}

enum { MOST_PARTS = 1024 };

/* A size that leaves each worker many parts, since their costs and the cores' speeds differ. */
static inline int32_t part_size(const Crew *crew, int32_t count)
{
    enum { PARTS_PER_WORKER = 64, LEAST_SIZE = 256 };
    const int64_t parts =
        crew->workers > 1 ? lesser((int64_t)PARTS_PER_WORKER * crew->workers, MOST_PARTS) : 1;
    return (int32_t)greater((count + parts - 1) / parts, LEAST_SIZE);
}

static inline int32_t part_count(const Crew *crew, int32_t count)
{
    const int64_t size = part_size(crew, count);
    return (int32_t)((count + size - 1) / size);
}

static inline SDSStatus share_loop(const Crew *crew, int32_t count, PartJob *job, void *context)
{
    return sds_run_parts(crew, count, part_size(crew, count), job, context);
}

/* `measure` returns the size of a part's items. `place` puts them one after another
 * from `start`, and returns their end. */
typedef struct {
    int64_t (*measure)(void *context, LoopPart part);
    int64_t (*place)(void *context, LoopPart part, int64_t start);
    void *context;
} PrefixSum;

SDSStatus sds_share_prefix_sum(const Crew *crew, int32_t count, PrefixSum sum, int64_t *total);
