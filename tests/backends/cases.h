/* What the tests of the two backends share. */
#pragma once

#include "support/fixture.h"
#include "support/random_tuning.h"

/* Tunings under which a small matrix meets each kind of task. None amalgamates fronts. */
typedef enum {
    DEFAULT_TASKS,   /* the default sizes of whole fronts and of tiles */
    SMALL_TILES,     /* the smallest tiles and blocks, above whole fronts of a few rows */
    ALL_SPLIT,       /* no front is whole */
    SHORT_CHAINS,    /* a chain for nearly every whole front, and little room on the stacks */
    ONE_WORKER,      /* one thread or block, and nothing on the stacks */
    PORTABLE_PACKED, /* on the CPU, the packed kernels in plain C for every front */
    AVX2_KERNELS,
    TASK_MIX_COUNT
} TaskMix;

/* The mixes below this number differ from each other on the back end. */
int32_t task_mixes_on(SDSBackend backend);

SDSTuning tuning_for(TaskMix mix);

/* Turns 0 to 3 take each pair of a structure and a value type, and so do the next four. */
Setup setup_in_turn(SDSBackend backend, int32_t turn, const SDSTuning *tuning);

/* Names a case, with its structure, value type and tuning, for the message of a failure. */
void label_setup(Setup *setup, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Gives the matrix new values, factors them and checks the results against the reference. */
void check_new_values(const Fixture *fixture, Random *random);

/* Analyses, does the above `rounds` times, and destroys the solver. */
void check_pattern(TestMatrix matrix, Setup setup, int32_t rounds, Random *random);
