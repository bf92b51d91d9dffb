/* The CUDA runtime as the tests use it, so that they compile once for the toolkit, the emulator and
 * a build with neither. A call that fails ends the test. Streams and graphs are opaque pointers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* If this is false, call nothing else. */
bool device_exists(void);

void *device_allocate(size_t bytes);
void device_free(void *memory);

/* Copies in either direction, after all work on every stream, and waits. */
void device_copy(void *to, const void *from, size_t bytes);

/* Only the second kind synchronises with the default stream. */
void *stream_create(void);
void *blocking_stream_create(void);
void stream_copy(void *to, const void *from, size_t bytes, void *stream); /* does not wait */
void stream_wait(void *stream);
bool stream_is_idle(void *stream);
void stream_destroy(void *stream);

/* What is enqueued on the stream between these two calls becomes an executable graph. */
void capture_begin(void *stream);
void *capture_end(void *stream);
void graph_launch(void *graph, void *stream);
void graph_destroy(void *graph);
