#include "profile/from_trace.h"

#include "profile/builder.h"
#include "runtime/integers.h"

typedef struct {
    SDSProfile profile; /* first, so that the caller's pointer is also this struct's */
    Pool pool;          /* holds this struct */
} OwnedProfile;

/* Moves the clock's zero to the first start. */
static void sum_times(ProfileBuilder *builder)
{
    SDSProfile *profile = builder->profile;
    SDSTask *tasks = builder->tasks;
    int64_t origin = INT64_MAX;
    for (int64_t t = 0; t < profile->task_count; t++)
        origin = lesser(origin, tasks[t].start);
    for (SDSTask *task = tasks; task < tasks + profile->task_count; task++) {
        task->start -= origin;
        task->end -= origin;
        profile->elapsed = greater(profile->elapsed, task->end);
        profile->work += busy_time(task) * task->worker_count;
    }
}

static SDSStatus build(ProfileBuilder *builder, const Pattern *pattern)
{
    SDS_TRY(sds_profile_fronts(builder, pattern));
    SDS_TRY(sds_profile_tasks(builder));
    sum_times(builder);
    return sds_profile_span(builder);
}

SDSStatus sds_profile_build(const Trace *trace, const Pattern *pattern, SDSProfile **profile)
{
    Pool pool = {0};
    OwnedProfile *owned = POOL_ARRAY(&pool, OwnedProfile, 1);
    SDS_TRY(pool.status);
    *owned = (OwnedProfile){
        {.workers = trace->workers, .block_workers = trace->block_workers, .lanes = trace->lanes},
        pool};

    ProfileBuilder builder = {.trace = trace, .kept = &owned->pool, .profile = &owned->profile};
    const SDSStatus status = build(&builder, pattern);
    sds_pool_free(&builder.scratch);
    if (status == SDS_OK)
        *profile = &owned->profile;
    else
        sds_destroy_profile(&owned->profile);
    return status;
}

void sds_destroy_profile(SDSProfile *profile)
{
    if (profile)
        sds_pool_free_with_owner(((OwnedProfile *)profile)->pool);
}

const char *sds_task_kind_name(int32_t kind)
{
    static const char *const names[] = {
        [SDS_TASK_CHAIN] = "chain",
        [SDS_TASK_SINGLE_TILE] = "single tile",
        [SDS_TASK_DIAGONAL_TILE] = "diagonal tile",
        [SDS_TASK_PANEL_TILE] = "panel tile",
        [SDS_TASK_UPDATE_TILE] = "update tile",
        [SDS_TASK_LIBRARY_FRONT] = "library front",
        [SDS_TASK_FORWARD_CHAIN] = "forward chain",
        [SDS_TASK_FORWARD_BLOCK] = "forward block",
        [SDS_TASK_BACKWARD_CHAIN] = "backward chain",
        [SDS_TASK_BACKWARD_BLOCK] = "backward block",
        [SDS_TASK_PERMUTATION] = "permutation",
    };
    return kind >= 0 && (size_t)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}
