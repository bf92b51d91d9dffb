/* A solver's team of host threads. */
#pragma once

#include <sched.h>
#include <stdbool.h>

#include "runtime/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Team Team;

/* Under OMP_PROC_BIND, GNU OpenMP binds the main thread to its first place as it loads. This widens
 * such a mask to all its places, which lie within what `taskset` or a cpuset gave the process. */
void sds_widen_openmp_mask(cpu_set_t *mask);

/* The processors that this thread's affinity mask, so widened, and its control group allow. */
int32_t sds_available_threads(void);

/* Of `wanted` workers, those that `ulimit -v` has room for, if they `allocate` or not. */
int32_t sds_affordable_workers(int32_t wanted, bool allocate);

/* A team of up to `size` workers: the calling thread, and threads that sleep once they have been
 * idle for `idle_us`. The threads start when they are first needed, and take no signals. */
SDSStatus sds_team_create(int32_t size, int32_t idle_us, Team **team);

/* Accepts NULL. */
void sds_team_destroy(Team *team);

int32_t sds_team_size(const Team *team);

/* Whether it is what sds_team_create would make now. Accepts NULL. */
bool sds_team_suits(const Team *team, int32_t size, int32_t idle_us);

/* Starts the threads that a run on `workers` workers needs. If the system refuses one, runs go on
 * with fewer. */
void sds_team_start(Team *team, int32_t workers);

/* Calls job(context, worker) on up to `workers` workers at once, the caller as worker 0, and
 * returns when those calls have. A worker that wakes after worker 0 has finished may be left out,
 * so a job must hand out its work by ticket. The team's threads compute in the default
 * floating-point mode, which the caller must be in too. Runs do not nest.
 * Allocates nothing after sds_team_start for as many workers. */
void sds_team_run(Team *team, int32_t workers, void (*job)(void *context, int32_t worker),
                  void *context);

#ifdef __cplusplus
}
#endif
