/* The bytes of an input, decompressed and taken out of its archive. */
#pragma once

#include <zlib.h>

#include "error.h"

enum { BLOCK_BYTES = 1 << 17 };

/* Of an archive, vectors are taken from NAME_b.mtx and the others from NAME.mtx. */
typedef enum { WANT_MATRIX, WANT_PATTERN, WANT_VECTORS } Want;

typedef struct {
    FileError *error;
    Want wanted;
    gzFile file;
    struct archive *archive;
    bool ended;
    int64_t file_size; /* 0 for a pipe */
    bool on_terminal, progress_shown;
    double next_progress_ms;
    char block[BLOCK_BYTES];
} Bytes;

/* Call bytes_close even if this fails. *bytes must not move. */
bool bytes_open(Bytes *bytes, const char *path, Want wanted, FileError *error);
void bytes_close(Bytes *bytes);

/* Fills `buffer`; fewer than `size` bytes mean the end, or a failure. By the end, every checksum
 * has been verified. */
size_t bytes_read(Bytes *bytes, char *buffer, size_t size);
