/* The bytes of an input, decompressed and taken out of its archive. */
#pragma once

#include "error.h"

typedef struct Bytes Bytes;

/* Which member to take, should the input be an archive: NAME.mtx or NAME_b.mtx. */
typedef enum { MEMBER_MATRIX, MEMBER_VECTORS } Member;

/* NULL on failure. `error` must outlive the result. */
Bytes *bytes_open(const char *path, Member wanted, FileError *error);

/* Fills `buffer`; fewer than `size` bytes mean the end, or a failure. By the end, every checksum
 * has been verified. */
size_t bytes_read(Bytes *bytes, char *buffer, size_t size);

/* Accepts NULL. */
void bytes_close(Bytes *bytes);
