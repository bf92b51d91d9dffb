/* The bytes of an input, decompressed and taken out of its archive. */
#pragma once

#include "error.h"

typedef struct Bytes Bytes;

/* Of an archive, vectors are taken from NAME_b.mtx and the others from NAME.mtx. */
typedef enum { WANT_MATRIX, WANT_PATTERN, WANT_VECTORS } Want;

/* NULL on failure. `error` must outlive the result. */
Bytes *bytes_open(const char *path, Want wanted, FileError *error);

/* Fills `buffer`; fewer than `size` bytes mean the end, or a failure. By the end, every checksum
 * has been verified. */
size_t bytes_read(Bytes *bytes, char *buffer, size_t size);

/* Accepts NULL. */
void bytes_close(Bytes *bytes);
