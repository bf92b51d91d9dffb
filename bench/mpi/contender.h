/* One way to solve the system on some ranks. A failure ends all ranks. */
#pragma once

#include <mpi.h>

#include "output/messages.h"

/* BLOCKS gives the ranks consecutive columns with about equal entries, and those rows of b. DEALT
 * has the same rows of b, but deals out the entries in turn. CENTRAL gives rank 0 everything. */
typedef enum { BLOCKS, DEALT, CENTRAL } Layout;

typedef struct Contender Contender;

struct Contender {
    const char *name;
    void (*analyze)(Contender *self, SDSStructure structure);
    MPI_Comm comm; /* MPI_COMM_SELF runs on rank 0 alone */
    int option;    /* for `analyze` */
    Layout layout;

    /* This rank's share. Indices count from 1. */
    int32_t n, nnz, owned_count;
    int32_t *rows, *columns, *owned_rows;
    double *values, *b;
    int32_t x_count, *x_rows; /* the owned rows, unless a step changes them; room for n */
    double *x;

    /* The analysis sets these. */
    void *solver;
    void (*step)(Contender *self); /* a refactorization, and one solve without refinement */
    void (*destroy)(Contender *self);
    double stated_bytes; /* on the largest rank, or 0 if the solver does not say */
};

static inline void require(Status status)
{
    if (status != STATUS_OK) {
        MPI_Abort(MPI_COMM_WORLD, status);
        exit(status);
    }
}

enum { WITH_MPI, WITHOUT_MPI };
void analyze_sds(Contender *self, SDSStructure structure);

/* The values of MUMPS's ICNTL(7). SDS_ORDER gives it the order that libsds_mpi chooses. */
enum { AMD = 0, SDS_ORDER = 1, AMF = 2, PORD = 4 };
void analyze_mumps(Contender *self, SDSStructure structure);
void print_mumps_version(void);
