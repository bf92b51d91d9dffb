/* The sds-mpi program. Rank 0 runs the command as sds does, and the other ranks serve it. */
#include <mpi.h>

#include "commands.h"
#include "mpi/blocks.h"
#include "mpi/requests.h"
#include "program.h"

static const Program sds_mpi = {
    .name = "sds-mpi",
    .summary = "over the ranks that mpirun starts",
    .commands =
        {[COMMAND_SOLVE] = run_solve, [COMMAND_ANALYZE] = run_analyze, [COMMAND_BENCH] = run_bench},
    .lacking_flag = "batch"};

static Status lead(int argc, char **argv)
{
    const Status status = run_program(&sds_mpi, argc, argv);
    ask(&(Request){QUIT, .exit_status = status}, &(Reply){0});
    return status;
}

int main(int argc, char **argv)
{
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    const Status status = own_rank() == 0 ? lead(argc, argv) : serve();
    MPI_Finalize();
    return (int)status;
}
