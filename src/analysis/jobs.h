/* Jobs that can fail. They run on a team, may add more jobs, and all stop at the first failure. */
#pragma once

#include "analysis/crew.h"

typedef struct Jobs Jobs;
typedef struct Job Job;
typedef SDSStatus JobFunction(Jobs *jobs, Job job);

struct Job {
    JobFunction *run;
    void *context;
    int32_t begin, end; /* what to work on; the waiting job with the longest range goes first */
};

/* Runs `first`, and every job that is added, on up to `workers` of the crew's team. Returns the
 * first failure, with its message. */
SDSStatus sds_jobs_run(const Crew *crew, int32_t workers, Job first);

SDSStatus sds_jobs_add(Jobs *jobs, Job job);

typedef SDSStatus ItemFunction(Jobs *jobs, void *context, int32_t item);

/* For a job: runs the items from 0 up to `count`, with the help of the workers that have no job,
 * and returns when they have ended. After any job's failure, which it returns, some are left
 * undone. */
SDSStatus sds_jobs_fork(Jobs *jobs, ItemFunction *run, void *context, int32_t count);

/* The same for the parts of a loop, as share_loop has them. They name no worker, and `job` cannot
 * ask may_continue. */
SDSStatus sds_jobs_share_loop(Jobs *jobs, int32_t count, PartJob *job, void *context);

/* Not SDS_OK once a job has failed or the caller has interrupted. Long jobs ask now and then. */
SDSStatus sds_jobs_check(Jobs *jobs);
