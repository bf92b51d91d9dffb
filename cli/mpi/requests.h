/* Rank 0 asks for each collective call, and then all ranks make it, each on its own share. */
#pragma once

#include "system/calls.h"

typedef enum { CREATE, DESTROY, SET_PARAM, GET_PERM, EXECUTE, QUIT } RequestKind;

/* Every rank gets a copy, but the addresses in it are rank 0's, and no other rank follows them. */
typedef struct {
    RequestKind kind;
    union {
        struct {
            SDSMatrix pattern;
            SDSStructure structure;
            SDSBackend backend;
            SDSTuning tuning;
        } create;
        struct {
            char name[128];
            SDSType type;
            const void *values;
            int32_t count; /* for text, its bytes with the NUL */
        } set;
        struct {
            SDSPhase phase;
            const void *values; /* for a factorization */
            SDSVectors vectors; /* for a solve */
        } execute;
        int32_t *perm;
        Status exit_status;
    };
} Request;

typedef struct {
    SDSSolver *solver; /* rank 0's */
    Execution call;    /* the library's status; for EXECUTE, also the slowest rank's time */
} Reply;

/* For rank 0. It fails only if the call could not be made, and has then said why. */
Status ask(Request *request, Reply *reply);

/* For the other ranks, until QUIT. Returns its exit status. */
Status serve(void);
