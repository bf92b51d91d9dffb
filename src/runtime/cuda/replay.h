/* Turns calls that come again with the same arguments into CUDA graphs. */
#pragma once

#include "runtime/device.h"

enum { REPLAY_SLOTS = 4, REPLAY_KEY_BYTES = 128 };

/* A zeroed Replay is empty. It remembers a few calls, since refinement takes turns among them. */
typedef struct {
    void *capture_stream;
    int32_t next_slot;
    struct ReplaySlot {
        bool used;
        unsigned char key[REPLAY_KEY_BYTES];
        void *graph;
    } slots[REPLAY_SLOTS];
} Replay;

/* A call that enqueues the same work whenever its key has the same bytes. */
typedef struct {
    SDSStatus (*enqueue)(const void *context, const void *key, void *stream);
    const void *context;
    const void *key;
    size_t key_bytes;
} ReplayCall;

/* Enqueues the call's work on `stream`: directly the first time, and as a graph from the second.
 * While the caller is capturing `stream`, always directly. */
SDSStatus sds_replay(Replay *replay, const ReplayCall *call, void *stream);

void sds_replay_free(Replay *replay);
