/* The environment variable SDS_IPOPT_DUMP names a folder that receives every system, in the files
 * that `sds solve` reads. Each analysis makes a new sub-folder run_NNN, with K_NNNN.mtx for each
 * matrix, b_NNNN.mtx for its first right-hand sides, and signs.mtx.
 * The functions do nothing if the variable is unset. They report a failure, and return false. */
#pragma once

#include <stdbool.h>

#include "split.h"

typedef struct {
    char *folder; /* NULL if nothing is to be written */
    int matrices;
    int primal_rows; /* as far as the matrices have shown */
    bool awaits_rhs;
} Dump;

bool dump_open(Dump *dump);
void dump_close(Dump *dump);

bool dump_matrix(Dump *dump, const Triangle *matrix);
bool dump_rhs(Dump *dump, int n, int count, const double *b, int ldb);
