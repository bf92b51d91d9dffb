/* The search for a faster tuning: one field at a time, each change proved in a comparison. */
#pragma once

#include "tune/comparison.h"

typedef enum { ENDED_CONVERGED, ENDED_BUDGET, ENDED_INTERRUPTED, ENDED_ERROR } Ending;

typedef struct {
    SDSBackend backend;
    SDSTuning defaults, start, best; /* no knob is automatic in any of them */
    double ratio;                    /* of the best's time to the start's */
    int32_t candidates, dropped;     /* tried; and of those, the ones that failed or were wrong */
    Ending ending;
    double seconds;
} Findings;

/* A signal to stop, or an error on the way, ends it early, with the best so far. */
Status search_tunings(const Workload *workload, Cost cost, Findings *findings);
