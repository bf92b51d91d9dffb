#include "mpi/blocks.h"

int own_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

size_t size_of(MPI_Datatype type)
{
    int size = 0;
    MPI_Type_size(type, &size);
    return (size_t)size;
}

Status resize_everywhere(void **array, size_t count, size_t size)
{
    void *resized = reallocarray(*array, count + 1, size);
    if (resized)
        *array = resized;
    int failed = resized ? INT_MAX : own_rank();
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (resized && failed == INT_MAX)
        return STATUS_OK;
    if (own_rank() == 0)
        print_error("rank %d: out of memory", failed);
    return STATUS_OTHER;
}

static Status allocate_blocks(Blocks *blocks, int64_t length, int ranks)
{
    void *table = NULL;
    const Status status = resize_everywhere(&table, 2 * (size_t)ranks, sizeof(int));
    *blocks = (Blocks){(int)length, .firsts = table, .counts = table ? (int *)table + ranks : NULL};
    return status;
}

static void cut(const int32_t *starts, int ranks, Blocks *columns, Blocks *entries)
{
    for (int rank = 0, end = 0; rank < ranks; rank++) {
        const int first = end;
        const int64_t goal = (int64_t)entries->length * (rank + 1) / ranks;
        while (end < columns->length && (starts[end] < goal || rank == ranks - 1))
            end++;
        columns->firsts[rank] = first;
        columns->counts[rank] = end - first;
        entries->firsts[rank] = starts[first];
        entries->counts[rank] = starts[end] - starts[first];
    }
}

Status cut_columns(const SDSMatrix *whole, Blocks *columns, Blocks *entries)
{
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    TRY(allocate_blocks(columns, whole->n, ranks));
    TRY(allocate_blocks(entries, whole->nnz, ranks));
    if (own_rank() == 0)
        cut(whole->columns, ranks, columns, entries);
    MPI_Scatter(columns->counts, 1, MPI_INT, &columns->own, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Scatter(entries->counts, 1, MPI_INT, &entries->own, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return STATUS_OK;
}

void free_blocks(Blocks *blocks)
{
    free(blocks->firsts);
    *blocks = (Blocks){0};
}

void scatter(const Blocks *blocks, MPI_Datatype type, int64_t count, const void *whole, void *own)
{
    const size_t size = size_of(type);
    for (int64_t k = 0; k < count; k++)
        MPI_Scatterv((const char *)whole + k * blocks->length * size, blocks->counts,
                     blocks->firsts, type, (char *)own + k * blocks->own * size, blocks->own, type,
                     0, MPI_COMM_WORLD);
}

void gather(const Blocks *blocks, MPI_Datatype type, int64_t count, const void *own, void *whole)
{
    const size_t size = size_of(type);
    for (int64_t k = 0; k < count; k++)
        MPI_Gatherv((const char *)own + k * blocks->own * size, blocks->own, type,
                    (char *)whole + k * blocks->length * size, blocks->counts, blocks->firsts, type,
                    0, MPI_COMM_WORLD);
}
