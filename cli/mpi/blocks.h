/* Arrays that rank 0 has whole, and of which each rank has a consecutive block.
 *
 * Every rank makes these calls together, and gets the same status. Only rank 0 uses `whole`. */
#pragma once

#include <mpi.h>

#include "output/messages.h"

typedef struct {
    int length;           /* of the whole array */
    int own;              /* the length of this rank's block */
    int *firsts, *counts; /* of every rank's block; only rank 0 fills them in */
} Blocks;

/* These two are local. */
int own_rank(void);
size_t size_of(MPI_Datatype type);

/* As realloc, to any length. If it fails on a rank, rank 0 says so. Free *array in any case. */
Status resize_everywhere(void **array, size_t count, size_t size);

/* Cuts rank 0's pattern into blocks of columns with about equal numbers of entries. Call
 * free_blocks on both even if this fails. */
Status cut_columns(const SDSMatrix *whole, Blocks *columns, Blocks *entries);
void free_blocks(Blocks *blocks);

/* For `count` arrays, each after the last. */
void scatter(const Blocks *blocks, MPI_Datatype type, int64_t count, const void *whole, void *own);
void gather(const Blocks *blocks, MPI_Datatype type, int64_t count, const void *own, void *whole);
