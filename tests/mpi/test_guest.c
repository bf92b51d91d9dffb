/* The library leaves MPI, and the caller's communicators, as it found them. */
#include "mpi/spread.h"

static void solve_on(MPI_Comm comm, Random random)
{
    TestMatrix matrix = matrix_grid(10 + random_below(&random, 8), 12, 1);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    const Layout layout = {.setup.structure = SDS_INDEFINITE, .comm = comm};
    Spread spread = spread_analyze(&matrix, layout, &random);
    spread_factorize(&spread);
    spread_check(&spread, &random);
    cr_assert_eq(get_integer(spread.fixture.solver, "ranks"), size_of(comm));
    spread_destroy(&spread);
}

RANKS_TEST(guest, a_wildcard_receive_gets_none_of_the_library_s_messages, 3)
{
    const int rank = rank_in(MPI_COMM_WORLD);
    int received = -1, has_come = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    solve_on(MPI_COMM_WORLD, (Random){1});
    MPI_Request_get_status(request, &has_come, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % 3, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    cr_assert(!has_come && received == (rank + 2) % 3);

    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    cr_assert_eq(handler, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
}

RANKS_TEST(guest, groups_of_ranks_solve_their_own_systems, 5)
{
    const int rank = rank_in(MPI_COMM_WORLD);
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    solve_on(half, (Random){(uint64_t)rank % 2});
    MPI_Comm_free(&half);
    solve_on(MPI_COMM_SELF, (Random){(uint64_t)rank});
}

RANKS_TEST(guest, a_solver_outlives_its_communicator_and_its_indices, 3)
{
    Random random = {2};
    TestMatrix matrix = matrix_grid(12, 12, 1);
    matrix_fill(&matrix, SDS_SPD, &random);
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    Spread spread = spread_create(&matrix, (Layout){.comm = copy}, &random);
    MPI_Comm_free(&copy);
    spread.comm = MPI_COMM_WORLD;
    ((int32_t *)spread.described.rows)[0] = ((int32_t *)spread.described.columns)[0] = -1;
    ((int32_t *)spread.owned_rows)[0] = -1;
    ASSERT_OK(sds_analyze(spread.fixture.solver));
    spread_factorize(&spread);
    spread_check(&spread, &random);
    spread_destroy(&spread);
}

static SDSStatus create_on(MPI_Comm comm)
{
    const TestMatrix matrix = matrix_diagonal(2);
    const SDSMatrix described = matrix_describe(&matrix);
    SDSSolver *solver = NULL;
    const SDSStatus status =
        sds_mpi_create(comm, &described, NULL, 2, SDS_SPD, SDS_BACKEND_CPU, NULL, &solver);
    cr_assert_null(solver);
    return status;
}

RANKS_TEST(guest, the_null_communicator_is_an_error, 1)
{
    ASSERT_FAILS(create_on(MPI_COMM_NULL), SDS_ERROR_ARGUMENT, "");
}

Test(guest, creating_before_mpi_init_is_an_error)
{
    ASSERT_FAILS(create_on(MPI_COMM_WORLD), SDS_ERROR_STATE, "MPI");
    int is_initialized = 1;
    MPI_Initialized(&is_initialized);
    cr_assert_not(is_initialized);
}
