/* Matrices, vectors and orderings in files. docs/files.md describes the formats.
 *
 * An input may be compressed or in an archive, and its path may be "-" for standard input.
 * A call that fails returns false, fills *error and leaves nothing to free. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *name;   /* of the file */
    bool machine_fault; /* memory or disk space ran out; otherwise the file or its path is wrong */
    char message[1024]; /* the file's name, the line and the cause */
} FileError;

/* The lower triangle of a symmetric matrix by columns, from 0, sorted and without duplicates:
 * SDS_CSC, SDS_LOWER and SDS_INT32. */
typedef struct {
    int32_t n, nnz;
    int32_t *starts; /* n + 1 */
    int32_t *rows;   /* nnz */
    double *values;  /* nnz */
} SparseMatrix;

/* `count` vectors of n values, one after the other. */
typedef struct {
    int32_t n, count;
    double *values;
} Vectors;

/* In any of the formats. A slow read shows its progress on a terminal. */
bool read_matrix(const char *path, SparseMatrix *matrix, FileError *error);

/* The same, but a file without values is accepted too, and gives ones. */
bool read_pattern(const char *path, SparseMatrix *matrix, FileError *error);

/* Vectors of length n, or the right-hand sides that a file holds beside its matrix. */
bool read_vectors(const char *path, int32_t n, Vectors *vectors, FileError *error);

/* Reads n columns, from 0, in elimination order. Refuses the ordering of another pattern. */
bool read_ordering(const char *path, const SparseMatrix *matrix, int32_t *order, FileError *error);

/* These replace the file at `path` whole, or leave it as it was. */
bool write_vectors(const char *path, const Vectors *vectors, FileError *error);
bool write_ordering(const char *path, const SparseMatrix *matrix, const int32_t *order,
                    FileError *error);

/* A file that is being written. Only `file` is for the caller, who need not check its errors. */
typedef struct {
    FILE *file;
    FileError *error;
    char target[PATH_MAX]; /* empty for a pipe or a device */
} Output;

/* The file at `path` is replaced on closing, and only if all went well. A signal that ends the
 * program before then leaves no trace of the write. Only one output may be open at a time. */
bool open_output(const char *path, Output *output, FileError *error);
bool close_output(Output *output);

/* Where a write to `path` goes: the end of any links, whether or not a file is there yet.
 * On failure it sets errno. */
bool find_target(const char *path, char target[PATH_MAX]);

/* Says, before any work is done, whether a write could start. */
bool check_writable(const char *path, FileError *error);

/* Both accept a zeroed struct, and leave one. */
void free_matrix(SparseMatrix *matrix);
void free_vectors(Vectors *vectors);
