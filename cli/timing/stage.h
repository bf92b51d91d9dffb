/* Where timed data lives, and the clock that times work on it: the host's, or a CUDA device's. */
#pragma once

#include "output/messages.h"

/* Device work goes on the default stream, as the solver's does. */
typedef struct {
    SDSMemory memory;
    Status (*allocate)(void **array, size_t bytes);
    void (*release)(void *array);
    /* Between the host and the stage, either way. Waits. */
    Status (*copy)(void *to, const void *from, size_t bytes);
    /* Runs one phase, and waits for its end. */
    Status (*time)(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors, double *ms);
} Stage;

extern const Stage host_stage, cuda_stage;
