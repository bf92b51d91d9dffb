#include "mpi/requests.h"

#include <sds/mpi.h>
#include <string.h>

#include "base/clock.h"
#include "mpi/blocks.h"
#include "mpi/device.h"

/* A rank has a block of the lower triangle's columns, and owns the rows with their numbers. */
typedef struct {
    SDSSolver *solver;
    Blocks columns, entries;
    MPI_Datatype real;
    void *values;  /* of its entries, where the solver reads them */
    void *scratch; /* for the length of one request */
} Holding;

static Holding holding;

static Status create(const Request *request, Execution *call)
{
    const SDSMatrix *whole = &request->create.pattern;
    holding.real = whole->value_type == SDS_FLOAT32 ? MPI_FLOAT : MPI_DOUBLE;
    TRY(cut_columns(whole, &holding.columns, &holding.entries));
    const int columns = holding.columns.own, entries = holding.entries.own;
    TRY(resize_everywhere(&holding.values, entries, size_of(holding.real)));
    TRY(resize_everywhere(&holding.scratch, (size_t)columns + 1 + entries, sizeof(int32_t)));

    int32_t *starts = holding.scratch, *rows = starts + columns + 1;
    scatter(&holding.columns, MPI_INT32_T, 1, whole->columns, starts);
    scatter(&holding.entries, MPI_INT32_T, 1, whole->rows, rows);
    for (int j = columns - 1; j >= 0; j--)
        starts[j] -= starts[0];
    starts[columns] = entries;

    SDSMatrix own = *whole;
    own.nnz = entries;
    own.columns = starts;
    own.rows = rows;
    own.values = holding.values;
    if (request->create.backend != SDS_BACKEND_CPU)
        select_device();
    call->status =
        sds_mpi_create(MPI_COMM_WORLD, &own, NULL, columns, request->create.structure,
                       request->create.backend, &request->create.tuning, &holding.solver);
    return STATUS_OK;
}

static Status destroy(void)
{
    sds_destroy(holding.solver);
    free_blocks(&holding.columns);
    free_blocks(&holding.entries);
    free(holding.values);
    free(holding.scratch);
    holding = (Holding){0};
    return STATUS_OK;
}

/* Each rank gets its own rows of `pivot_sign`, and the whole of any other setting. */
static Status set_param(const Request *request, Execution *call)
{
    const SDSType type = request->set.type;
    MPI_Datatype element = type == SDS_TEXT    ? MPI_CHAR
                           : type == SDS_INT32 ? MPI_INT32_T
                                               : MPI_DOUBLE;
    const bool by_rows = type == SDS_INT32 && strcmp(request->set.name, "pivot_sign") == 0;
    const int count = by_rows ? holding.columns.own : request->set.count;
    TRY(resize_everywhere(&holding.scratch, count, size_of(element)));
    if (by_rows) {
        scatter(&holding.columns, element, 1, request->set.values, holding.scratch);
    } else {
        if (own_rank() == 0)
            memcpy(holding.scratch, request->set.values, count * size_of(element));
        MPI_Bcast(holding.scratch, count, element, 0, MPI_COMM_WORLD);
    }
    call->status = sds_set_param(holding.solver, request->set.name, type, holding.scratch, count);
    return STATUS_OK;
}

static Status get_perm(const Request *request, Execution *call)
{
    const int n = holding.columns.length;
    TRY(resize_everywhere(&holding.scratch, n, sizeof(int32_t)));
    void *perm = own_rank() == 0 ? request->perm : holding.scratch;
    call->status = sds_get_param(holding.solver, "perm", SDS_INT32, perm, n);
    return STATUS_OK;
}

static Execution time_together(SDSPhase phase, const SDSVectors *vectors)
{
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = now_ms();
    const SDSStatus status = sds_execute(holding.solver, phase, vectors);
    double ms = now_ms() - start;
    MPI_Allreduce(MPI_IN_PLACE, &ms, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return (Execution){status, ms};
}

static Status solve(const SDSVectors *whole, Execution *call)
{
    const size_t length = (size_t)holding.columns.own * whole->count, size = size_of(holding.real);
    TRY(resize_everywhere(&holding.scratch, 2 * length, size));
    void *x = holding.scratch, *b = (char *)x + length * size;
    scatter(&holding.columns, holding.real, whole->count, whole->b, b);
    const SDSVectors own = {sizeof own, x, b, .count = whole->count};
    *call = time_together(SDS_PHASE_SOLVE, &own);
    gather(&holding.columns, holding.real, whole->count, x, whole->x);
    return STATUS_OK;
}

/* Rank 0 may change the values in place, so they travel before every factorization. */
static Status execute(const Request *request, Execution *call)
{
    const SDSPhase phase = request->execute.phase;
    if (phase == SDS_PHASE_SOLVE)
        return solve(&request->execute.vectors, call);
    if (phase == SDS_PHASE_FACTORIZATION || phase == SDS_PHASE_REFACTORIZATION)
        scatter(&holding.entries, holding.real, 1, request->execute.values, holding.values);
    *call = time_together(phase, NULL);
    return STATUS_OK;
}

/* Rank 0 sends *request, the others receive it, and all carry it out. */
static Status carry_out(Request *request, Execution *call)
{
    MPI_Bcast(request, sizeof *request, MPI_BYTE, 0, MPI_COMM_WORLD);
    switch (request->kind) {
    case CREATE:
        return create(request, call);
    case SET_PARAM:
        return set_param(request, call);
    case GET_PERM:
        return get_perm(request, call);
    case EXECUTE:
        return execute(request, call);
    case DESTROY:
    case QUIT:
        break;
    }
    return destroy();
}

Status ask(Request *request, Reply *reply)
{
    Execution call = {0};
    const Status status = carry_out(request, &call);
    *reply = (Reply){holding.solver, call};
    return status;
}

/* Rank 0 learns of every failure, and decides what follows. */
Status serve(void)
{
    Request request = {0};
    while (request.kind != QUIT)
        carry_out(&request, &(Execution){0});
    return request.exit_status;
}
