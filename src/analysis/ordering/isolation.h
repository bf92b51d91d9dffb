/* Calls METIS so that the host program cannot notice. */
#pragma once

#include <metis.h>

#include "analysis/jobs.h"

typedef struct {
    __typeof__(METIS_SetDefaultOptions) *set_default_options;
    __typeof__(METIS_NodeND) *node_nd;
    __typeof__(METIS_ComputeVertexSeparator) *vertex_separator;
} Metis;

/* Returns what METIS returned. It may be left at any point, so it must hold no resource. */
typedef int MetisTask(const Metis *metis, void *context);

/* Runs the task, and stops it early if `jobs` have stopped. Any thread may call it at any time. */
SDSStatus sds_metis_call(Jobs *jobs, MetisTask *task, void *context);
