#include "mpi/device.h"

#include <mpi.h>

#ifdef SDS_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

/* The library reports a device that is missing or unusable, or does without it. */
void select_device(void)
{
#ifdef SDS_WITH_CUDA
    MPI_Comm machine;
    int rank = 0, devices = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    if (cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0)
        cudaSetDevice(rank % devices);
    cudaGetLastError();
#endif
}
