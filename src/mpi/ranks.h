/* The solver's communicator, and how its ranks come to one status.
 *
 * A rank that fails must not leave the others waiting. So either it agrees on its status before
 * the next message, or it notes the failure and goes on with its messages until the next agreement.
 * Every function of this folder that is called collective returns an agreed status. */
#pragma once

#include <mpi.h>

#include "runtime/memory.h"

enum { ROOT = 0 };

/* The most that sds_all_gather takes from each rank, and that sds_compare compares. */
enum { GATHERED_BYTES = 128, MOST_COMPARED = 12 };

typedef struct {
    SDSStatus status;
    char message[MESSAGE_BYTES];
} Failure;

typedef struct {
    MPI_Comm comm;
    int rank, count;
    Pool pool;
    void *inbox;   /* of sds_all_gather */
    Failure noted; /* since the last agreement */
} Ranks;

/* Collective, once MPI is known to be running. Close them after a failure too. */
SDSStatus sds_ranks_open(Ranks *ranks, MPI_Comm comm);
void sds_ranks_close(Ranks *ranks);

/* Keeps the first failure for the next agreement. The second takes what an MPI call returns. */
void sds_note(Ranks *ranks, SDSStatus status);
void sds_note_mpi(Ranks *ranks, int code);

/* Gives every rank the status and the message of the first rank that has failed. In the same
 * reduction, each of the values becomes the largest of any rank. */
SDSStatus sds_confer(Ranks *ranks, SDSStatus status, int64_t *values, int32_t count);

/* The status alone. Static analysis can see here that a rank's own failure is never lost. */
static inline SDSStatus agree(Ranks *ranks, SDSStatus status)
{
    const SDSStatus first = sds_confer(ranks, status, NULL, 0);
    return first != SDS_OK ? first : status;
}

/* The status, and the first of the values that is not the same on all ranks, or -1. */
SDSStatus sds_compare(Ranks *ranks, SDSStatus status, const int64_t *values, int32_t count,
                      int32_t *unequal);

/* FNV-1a, so that texts can be compared too. Accepts NULL. */
static inline int64_t hash_of(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return (int64_t)hash;
}

static inline SDSStatus refuse_unequal(const char *name)
{
    return sds_fail(SDS_ERROR_ARGUMENT, "%s is not the same on all ranks", name);
}

/* For a verdict that the root has reached for all, so that its message names no rank. */
SDSStatus sds_status_of_root(Ranks *ranks, SDSStatus status);

void sds_reduce_integers(Ranks *ranks, MPI_Op operation, int64_t *values, int32_t count);

/* Every rank's struct in turn, until the next call. Sums of these have the same bits everywhere,
 * which MPI does not promise of its own reductions. */
const void *sds_all_gather(Ranks *ranks, const void *own, size_t bytes);

void sds_broadcast(Ranks *ranks, void *array, int64_t count, size_t element_bytes);

/* One message: `count` elements, of under 2^31 words in all. */
typedef struct {
    int rank, tag;
    int64_t count;
    size_t element_bytes;
} Envelope;

void sds_post_send(Ranks *ranks, Envelope envelope, const void *array, MPI_Request *request);
void sds_post_receive(Ranks *ranks, Envelope envelope, void *array, MPI_Request *request);
void sds_await(Ranks *ranks, MPI_Request *requests, int32_t count);

/* This rank's part of the processors that it shares with the others on its machine. */
int32_t sds_threads_of_rank(Ranks *ranks);
