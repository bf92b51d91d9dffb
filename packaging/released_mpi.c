/* As released.c, for libsds_mpi. */
#include <sds/mpi.h>

SDSStatus sds_mpi_create(MPI_Comm comm, const SDSMatrix *entries, const void *owned_rows,
                         int64_t owned_count, SDSStructure structure, SDSBackend backend,
                         const SDSTuning *tuning, SDSSolver **solver);
