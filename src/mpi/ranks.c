#include "mpi/ranks.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>

#include "runtime/integers.h"
#include "runtime/threads.h"

SDSStatus sds_ranks_open(Ranks *ranks, MPI_Comm comm)
{
    int has_begun = 0, has_ended = 0, joins_groups = 0;
    *ranks = (Ranks){.comm = MPI_COMM_NULL};
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended)
        return sds_fail(SDS_ERROR_STATE,
                        "sds_mpi_create must come between MPI_Init and MPI_Finalize");
    if (comm != MPI_COMM_NULL)
        sds_note_mpi(ranks, MPI_Comm_test_inter(comm, &joins_groups));
    if (comm == MPI_COMM_NULL || joins_groups)
        return sds_fail(SDS_ERROR_ARGUMENT, "comm is %s",
                        joins_groups ? "an intercommunicator" : "MPI_COMM_NULL");
    sds_note_mpi(ranks, MPI_Comm_dup(comm, &ranks->comm));
    SDS_TRY(ranks->noted.status);
    sds_note_mpi(ranks, MPI_Comm_rank(ranks->comm, &ranks->rank));
    sds_note_mpi(ranks, MPI_Comm_size(ranks->comm, &ranks->count));
    ranks->inbox = sds_pool_array(&ranks->pool, ranks->count, GATHERED_BYTES);
    return agree(ranks, ranks->pool.status);
}

void sds_ranks_close(Ranks *ranks)
{
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (ranks->comm != MPI_COMM_NULL && !has_ended)
        MPI_Comm_free(&ranks->comm);
    sds_pool_free(&ranks->pool);
}

void sds_note(Ranks *ranks, SDSStatus status)
{
    if (status == SDS_OK || ranks->noted.status != SDS_OK)
        return;
    ranks->noted.status = status;
    (void)snprintf(ranks->noted.message, MESSAGE_BYTES, "%s", sds_error_message());
}

void sds_note_mpi(Ranks *ranks, int code)
{
    if (code == MPI_SUCCESS)
        return;
    char text[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(code, text, &(int){0});
    sds_note(ranks, sds_fail(SDS_ERROR_INTERNAL, "MPI failed: %s", text));
}

/* The message names its rank, unless all have the same one. */
SDSStatus sds_confer(Ranks *ranks, SDSStatus status, int64_t *values, int32_t count)
{
    enum { FROM_END, HASH, COMPLEMENT, VALUES };
    assert(count <= 2 * MOST_COMPARED);
    sds_note(ranks, status);
    const bool has_failed = ranks->noted.status != SDS_OK;
    const int64_t hash = hash_of(has_failed ? ranks->noted.message : NULL);
    int64_t largest[VALUES + 2 * MOST_COMPARED] = {has_failed ? ranks->count - ranks->rank : 0,
                                                   hash, ~hash};
    for (int32_t k = 0; k < count; k++)
        largest[VALUES + k] = values[k];
    sds_reduce_integers(ranks, MPI_MAX, largest, VALUES + count);
    for (int32_t k = 0; k < count; k++)
        values[k] = largest[VALUES + k];
    const int first = ranks->count - (int)largest[FROM_END];
    if (first < ranks->count)
        MPI_Bcast(&ranks->noted, sizeof ranks->noted, MPI_BYTE, first, ranks->comm);
    status = ranks->noted.status;
    if (first < ranks->count && largest[HASH] == ~largest[COMPLEMENT])
        sds_set_message("%s", ranks->noted.message);
    else if (first < ranks->count)
        sds_set_message("rank %d: %s", first, ranks->noted.message);
    ranks->noted.status = SDS_OK;
    return status;
}

SDSStatus sds_status_of_root(Ranks *ranks, SDSStatus status)
{
    sds_note(ranks, status);
    sds_broadcast(ranks, &ranks->noted, 1, sizeof ranks->noted);
    return agree(ranks, SDS_OK);
}

SDSStatus sds_compare(Ranks *ranks, SDSStatus status, const int64_t *values, int32_t count,
                      int32_t *unequal)
{
    assert(count <= MOST_COMPARED);
    int64_t largest[2 * MOST_COMPARED] = {0};
    for (int32_t k = 0; k < count; k++) {
        largest[k] = values[k];
        largest[count + k] = ~values[k];
    }
    status = sds_confer(ranks, status, largest, 2 * count);
    *unequal = -1;
    for (int32_t k = count - 1; k >= 0; k--)
        *unequal = largest[k] != ~largest[count + k] ? k : *unequal;
    return status;
}

void sds_reduce_integers(Ranks *ranks, MPI_Op operation, int64_t *values, int32_t count)
{
    sds_note_mpi(ranks,
                 MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, operation, ranks->comm));
}

const void *sds_all_gather(Ranks *ranks, const void *own, size_t bytes)
{
    assert(bytes <= GATHERED_BYTES);
    sds_note_mpi(ranks, MPI_Allgather(own, (int)bytes, MPI_BYTE, ranks->inbox, (int)bytes, MPI_BYTE,
                                      ranks->comm));
    return ranks->inbox;
}

void sds_broadcast(Ranks *ranks, void *array, int64_t count, size_t element_bytes)
{
    const int64_t bytes = count * (int64_t)element_bytes;
    for (int64_t done = 0; done < bytes; done += INT_MAX)
        sds_note_mpi(ranks, MPI_Bcast((char *)array + done, (int)lesser(bytes - done, INT_MAX),
                                      MPI_BYTE, ROOT, ranks->comm));
}

/* MPI counts in `int`, so an element goes in the widest words that divide it. */
static int words_in(Envelope envelope, MPI_Datatype *word)
{
    const size_t bytes = envelope.element_bytes;
    const size_t width = bytes % 8 == 0 ? 8 : bytes % 4 == 0 ? 4 : 1;
    *word = width == 8 ? MPI_UINT64_T : width == 4 ? MPI_UINT32_T : MPI_BYTE;
    assert(envelope.count * (int64_t)(bytes / width) <= INT_MAX);
    return (int)(envelope.count * (int64_t)(bytes / width));
}

void sds_post_send(Ranks *ranks, Envelope envelope, const void *array, MPI_Request *request)
{
    MPI_Datatype word = MPI_BYTE;
    const int words = words_in(envelope, &word);
    *request = MPI_REQUEST_NULL;
    sds_note_mpi(ranks,
                 MPI_Isend(array, words, word, envelope.rank, envelope.tag, ranks->comm, request));
}

void sds_post_receive(Ranks *ranks, Envelope envelope, void *array, MPI_Request *request)
{
    MPI_Datatype word = MPI_BYTE;
    const int words = words_in(envelope, &word);
    *request = MPI_REQUEST_NULL;
    sds_note_mpi(ranks,
                 MPI_Irecv(array, words, word, envelope.rank, envelope.tag, ranks->comm, request));
}

void sds_await(Ranks *ranks, MPI_Request *requests, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        sds_note_mpi(ranks, MPI_Wait(&requests[k], MPI_STATUS_IGNORE));
}

/* The launcher may have bound each rank to processors of its own, or to those of a socket. */
int32_t sds_threads_of_rank(Ranks *ranks)
{
    MPI_Comm machine = MPI_COMM_NULL;
    int neighbours = 1;
    cpu_set_t own = {0}, all = {0};
    (void)sched_getaffinity(0, sizeof own, &own);
    sds_note_mpi(
        ranks, MPI_Comm_split_type(ranks->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    sds_note_mpi(ranks, MPI_Comm_size(machine, &neighbours));
    sds_note_mpi(ranks, MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, machine));
    sds_note_mpi(ranks, MPI_Comm_free(&machine));
    const int64_t available = sds_available_threads();
    const int64_t fair = available * CPU_COUNT(&all) / greater(CPU_COUNT(&own), 1) / neighbours;
    return (int32_t)greater(lesser(fair, available), 1);
}
