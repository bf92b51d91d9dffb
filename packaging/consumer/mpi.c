/* The system of main.c on two ranks. Each gives one row of the lower triangle, and owns that row.
 */
#include <sds/mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int32_t rows[] = {rank, rank}, columns[] = {0, 1};
    const double values[] = {rank == 0 ? 4 : 1, -3};
    double x = rank == 0 ? 6 : -5, whole[2] = {0};
    const SDSMatrix entries = {
        .size = sizeof entries,
        .n = 2,
        .nnz = rank == 0 ? 1 : 2,
        .rows = rows,
        .columns = columns,
        .values = values,
        .format = SDS_TRIPLETS,
        .index_type = SDS_INT32,
        .value_type = SDS_FLOAT64,
    };
    SDSSolver *solver = NULL;
    const int failed = sds_mpi_create(MPI_COMM_WORLD, &entries, NULL, 1, SDS_INDEFINITE,
                                      SDS_BACKEND_AUTO, NULL, &solver) ||
                       sds_analyze(solver) || sds_factorize(solver) ||
                       sds_solve(solver, &x, &x, 1, 0, 0);
    if (!failed)
        MPI_Gather(&x, 1, MPI_DOUBLE, whole, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (rank == 0 && failed)
        fprintf(stderr, "%s\n", sds_error_message());
    else if (rank == 0)
        printf("x = (%g, %g)\n", whole[0], whole[1]);
    sds_destroy(solver);
    MPI_Finalize();
    return failed;
}
