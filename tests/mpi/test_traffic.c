/* What travels, as MPI's profiling interface sees the library's calls. */
#include "mpi/spread.h"

enum { MOST_RANKS = 8, AGREEMENT_BYTES = 512 };

/* In bytes, from this rank. */
typedef struct {
    int64_t sent[MOST_RANKS], collective;
} Traffic;

static Traffic traffic;

static int64_t bytes_of(int count, MPI_Datatype type)
{
    int size = 0;
    MPI_Type_size(type, &size);
    return (int64_t)count * size;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    traffic.sent[dest] += dest != rank_in(comm) ? bytes_of(count, datatype) : 0;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    traffic.collective += bytes_of(count, datatype);
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    traffic.collective += bytes_of(count, datatype);
    return PMPI_Bcast(buffer, count, datatype, root, comm);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    traffic.collective += bytes_of(recvcount, recvtype);
    return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                  MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
                  MPI_Datatype recvtype, MPI_Comm comm)
{
    for (int rank = 0; rank < size_of(comm); rank++)
        traffic.collective += bytes_of(sendcounts[rank], sendtype);
    return PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                          recvtype, comm);
}

enum { SIDE = 12, COUNT = 2 };

/* Of a product with new values, for a mesh whose entries are each given `copies` times. */
static Traffic product_traffic(int32_t copies)
{
    Random random = {1};
    TestMatrix matrix = matrix_grid(SIDE, SIDE, 3 * size_of(MPI_COMM_WORLD));
    for (int32_t k = 0, more = (copies - 1) * matrix.nnz; k < more; k++)
        matrix_add(&matrix, matrix.rows[k], matrix.columns[k], 0);
    Spread spread = spread_create(&matrix, (Layout){.dealing = IN_TURN}, &random);
    const double *whole = random_values((int64_t)COUNT * matrix.n, &random);
    const Columns x = spread_columns(&spread, whole, COUNT, 0);
    const Columns y = spread_columns(&spread, whole, COUNT, 0);
    for (int32_t turn = 0; turn < 2; turn++) {
        matrix_fill(&matrix, SDS_SPD, &random);
        spread_write_values(&spread);
        traffic = (Traffic){0};
        ASSERT_OK(sds_multiply(spread.fixture.solver, y.data, 1, x.data, COUNT, 0, 0));
    }
    const Traffic seen = traffic;
    spread_destroy(&spread);
    return seen;
}

/* Each rank owns a slab of the mesh, and its entries reach one plane into the slab before. So that
 * plane of X comes, and a sum for each of its rows goes back, however many entries there are. */
RANKS_TEST(traffic, a_product_sends_only_shared_rows_and_only_to_neighbours, 3, 8)
{
    const int rank = rank_in(MPI_COMM_WORLD);
    const int64_t plane = sizeof(double[COUNT][SIDE][SIDE]);
    const Traffic seen = product_traffic(1), with_more_entries = product_traffic(4);
    for (int other = 0; other < size_of(MPI_COMM_WORLD); other++) {
        const int64_t sent = seen.sent[other];
        cr_assert(other == rank - 1 ? sent >= plane : sent == (other == rank + 1) * plane,
                  "rank %d sent %d bytes to rank %d", rank, (int)sent, other);
        cr_assert_eq(with_more_entries.sent[other], sent);
    }
    cr_assert_leq(with_more_entries.collective, AGREEMENT_BYTES, "%d bytes went to all ranks",
                  (int)with_more_entries.collective);
}

/* The entries come from anywhere, so most of each rank's share must travel, but only once. */
RANKS_TEST(traffic, a_refactorization_brings_each_rank_only_its_share, 4)
{
    Random random = {2};
    TestMatrix matrix = matrix_fronts(24, 60, 8);
    matrix_fill(&matrix, SDS_SPD, &random);
    Spread spread = spread_analyze(&matrix, (Layout){0}, &random);
    spread_factorize(&spread);
    traffic = (Traffic){0};
    spread_factorize(&spread);
    Traffic all = traffic;
    cr_assert_leq(all.collective, 4L * AGREEMENT_BYTES, "%d bytes went to all ranks",
                  (int)all.collective);

    MPI_Allreduce(MPI_IN_PLACE, all.sent, MOST_RANKS, MPI_INT64_T, MPI_SUM, spread.comm);
    const double share = (double)all.sent[rank_in(spread.comm)] / sizeof(double) /
                         get_real(spread.fixture.solver, "nnz");
    cr_assert(share > 0.1 && share < 0.3, "a rank received %g of the values", share);
    spread_destroy(&spread);
}
